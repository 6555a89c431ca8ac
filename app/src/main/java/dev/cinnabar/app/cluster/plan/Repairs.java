package dev.cinnabar.app.cluster.plan;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.cluster.bus.SlotSet;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Plans how each troubled slot comes to have one owner, which holds all its keys.
 *
 * <p>The keeper is the node that claims the slot. If several do, or none, it is the one with the most keys in it, then
 * the one that most nodes take for its owner, then the one with the fewest slots. (Redis 8.8 counts no keys in a slot that
 * it neither owns nor imports.) A move that the keeper has begun is finished rather than undone, as clients may be writing
 * to its target.
 */
public final class Repairs {
    /** In the order in which they must be done. */
    public enum Action {
        /** The node stops claiming the slots, in favour of the other. */
        RELEASE,
        /** The node claims the slots under a new epoch. */
        CLAIM,
        /** The node hands the slots over to the other. */
        FINISH,
        /** The node forgets that it was moving the slots. */
        CLOSE,
        /** The node sends the keys that it has in the slots to the other, their owner. */
        RETURN_KEYS
    }

    /** An action that takes one node has it as the other too. */
    public record Step(Action action, Member node, Member other, SlotSet slots) {
        public Move move() {
            return new Move(node, other, slots);
        }

        @Override
        public String toString() {
            String which = Slots.describe(slots);
            return switch (action) {
                case RELEASE -> node + " leaves " + which + " to " + other;
                case CLAIM -> node + " takes " + which;
                case FINISH -> "finish moving " + move();
                case CLOSE -> node + " abandons its move of " + which;
                case RETURN_KEYS -> "return the stray keys of " + move();
            };
        }
    }

    public interface KeyCounts {
        long of(Member node, int slot);
    }

    private record Task(Action action, int node, int other) {}

    private final Layout layout;
    private final List<Member> primaries;
    private final KeyCounts keys;
    private final Map<Task, BitSet> tasks = new LinkedHashMap<>();

    private Repairs(Layout layout, KeyCounts keys) {
        this.layout = layout;
        this.keys = keys;
        primaries = layout.primaries();
    }

    /** The slots that need repair whatever keys they hold. */
    public static SlotSet troubled(Layout layout) {
        return Slots.ofAll(layout.primaries(), Member::openSlots)
                .plus(layout.uncovered())
                .plus(layout.contested());
    }

    /** Keys are counted only in the given slots. A slot that is sound gets no step. */
    public static List<Step> plan(Layout layout, SlotSet slots, KeyCounts keys) {
        Repairs repairs = new Repairs(layout, keys);
        slots.forEach(repairs::repair);
        return repairs.tasks.entrySet().stream()
                .map(task -> repairs.step(task.getKey(), task.getValue()))
                .sorted(comparing(Step::action))
                .toList();
    }

    private void repair(int slot) {
        List<Member> claimants =
                primaries.stream().filter(node -> node.slots().contains(slot)).toList();
        Member keeper = (claimants.isEmpty() ? primaries : claimants)
                .stream()
                        .max(comparingLong((Member node) -> keys.of(node, slot))
                                .thenComparingLong(node -> layout.countBelievers(node, slot))
                                .thenComparingInt(node -> -node.slots().size()))
                        .orElseThrow(() -> new ToolException("no primary can be reached"));
        Member owner = keeper;
        if (claimants.size() != 1) {
            claimants.stream()
                    .filter(node -> !node.is(keeper))
                    .forEach(node -> add(Action.RELEASE, node, keeper, slot));
            add(Action.CLAIM, keeper, keeper, slot);
        } else if (keeper.migrating().containsKey(slot)) {
            owner = layout.primaryWithId(keeper.migrating().get(slot)).orElse(keeper);
        }
        boolean finishing = !owner.is(keeper);
        for (Member node : primaries) {
            if (finishing && node.is(keeper)) {
                add(Action.FINISH, keeper, owner, slot);
            } else if (!node.is(owner) && keys.of(node, slot) > 0) {
                add(Action.RETURN_KEYS, node, owner, slot);
            }
            if (node.migrating().containsKey(slot) || node.importing().containsKey(slot)) {
                if (!finishing || !(node.is(keeper) || node.is(owner))) {
                    add(Action.CLOSE, node, node, slot);
                }
            }
        }
    }

    private void add(Action action, Member node, Member other, int slot) {
        Task task = new Task(action, primaries.indexOf(node), primaries.indexOf(other));
        tasks.computeIfAbsent(task, _ -> new BitSet()).set(slot);
    }

    private Step step(Task task, BitSet slots) {
        return new Step(task.action(), primaries.get(task.node()), primaries.get(task.other()), SlotSet.of(slots));
    }
}
