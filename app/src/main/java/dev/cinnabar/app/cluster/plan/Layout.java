package dev.cinnabar.app.cluster.plan;

import static dev.cinnabar.app.client.ToolException.require;
import static java.util.Comparator.comparingInt;

import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.cluster.bus.SlotSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A whole cluster at one moment. A node that answered is taken at its own word about its role and its slots.
 *
 * @param views of the nodes that answered
 * @param absent the other nodes, as the first view has them
 */
public record Layout(List<View> views, List<Member> absent) {
    public List<Member> members() {
        return views.stream().map(View::self).toList();
    }

    /** In the order of their slots. */
    public List<Member> primaries() {
        return members().stream()
                .filter(Member::isPrimary)
                .sorted(comparingInt(node ->
                        node.slots().isEmpty() ? SlotSet.SLOTS : node.slots().first(0)))
                .toList();
    }

    public List<Member> replicasOf(Member primary) {
        return members().stream()
                .filter(node -> node.primaryId().equals(primary.id()))
                .toList();
    }

    /** The primary that most needs another replica. One with slots comes before one without. */
    public Member neediest(List<Member> candidates) {
        return candidates.stream()
                .min(comparingInt((Member node) -> node.slots().isEmpty() ? 1 : 0)
                        .thenComparingInt(node -> replicasOf(node).size()))
                .orElseThrow(() -> new ToolException("there is no primary to replicate"));
    }

    public View viewFrom(Member node) {
        return views.stream().filter(view -> view.self().is(node)).findAny().orElseThrow();
    }

    /** By its address, its id or the start of that. It may be absent. */
    public Member find(String name) {
        List<Member> found = Stream.concat(members().stream(), absent.stream())
                .filter(node -> node.toString().equals(name)
                        || (!name.isEmpty() && node.id().startsWith(name)))
                .toList();
        require(!found.isEmpty(), "the cluster has no node '" + name + "'");
        require(found.size() == 1, "'" + name + "' could be any of " + found);
        return found.getFirst();
    }

    public Member findPrimary(String name) {
        Member node = find(name);
        require(!absent.contains(node), node + " cannot be reached");
        require(node.isPrimary(), node + " is a replica, not a primary");
        return node;
    }

    Optional<Member> primaryWithId(String id) {
        return primaries().stream().filter(node -> node.id().equals(id)).findAny();
    }

    /** Whether an absent node has slots, or was being sent some. */
    public boolean isNeeded(Member node) {
        return !node.slots().isEmpty()
                || members().stream().anyMatch(other -> other.migrating().containsValue(node.id()));
    }

    /** The slots that no node which answered claims. */
    public SlotSet uncovered() {
        return SlotSet.ALL.minus(Slots.ofAll(primaries(), Member::slots));
    }

    /** The nodes that take this one for the slot's owner. */
    long countBelievers(Member node, int slot) {
        return views.stream()
                .flatMap(view -> view.of(node).stream())
                .filter(seen -> seen.slots().contains(slot))
                .count();
    }

    SlotSet contested() {
        SlotSet seen = SlotSet.NONE;
        SlotSet twice = SlotSet.NONE;
        for (Member primary : primaries()) {
            twice = twice.plus(seen.within(primary.slots()));
            seen = seen.plus(primary.slots());
        }
        return twice;
    }

    public boolean agreesOnSlots() {
        return dissenters().isEmpty();
    }

    /** Whether every node knows every other, in its true role. */
    public boolean agreesOnRoles() {
        List<Member> members = members();
        return views.stream()
                .allMatch(view -> members.stream()
                        .allMatch(node -> view.of(node)
                                .filter(seen -> seen.primaryId().equals(node.primaryId()))
                                .isPresent()));
    }

    /** A sentence for each; none if the cluster is sound. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        if (!agreesOnSlots()) {
            problems.add(views.getFirst().self() + " and " + dissenters() + " disagree about who owns which slots");
        }
        for (Member node : members()) {
            if (!node.openSlots().isEmpty()) {
                problems.add(node + " has an unfinished move of " + Slots.describe(node.openSlots()));
            }
        }
        if (!contested().isEmpty()) {
            problems.add("several nodes claim " + Slots.describe(contested()));
        }
        if (!uncovered().isEmpty()) {
            problems.add("no reachable node serves " + Slots.describe(uncovered()));
        }
        return problems;
    }

    private List<Member> dissenters() {
        Map<String, SlotSet> owners = views.getFirst().owners();
        return views.stream()
                .filter(view -> !view.owners().equals(owners))
                .map(View::self)
                .toList();
    }
}
