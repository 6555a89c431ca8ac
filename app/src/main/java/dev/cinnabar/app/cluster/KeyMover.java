package dev.cinnabar.app.cluster;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Move;
import dev.cinnabar.app.cluster.plan.Slots;
import dev.cinnabar.cluster.bus.SlotSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** Moves keys with MIGRATE. Each step is taken for a batch of slots in one round trip. */
final class KeyMover {
    /** Commands with several keys may be told to try again while their slot is open, so few are open at once. */
    private static final int BATCH_SLOTS = 64;

    private final Nodes nodes;
    private final Layout layout;
    private final MoveOptions options;

    KeyMover(Nodes nodes, Layout layout, MoveOptions options) {
        options.check();
        this.nodes = nodes;
        this.layout = layout;
        this.options = options;
    }

    /** Also finishes a move that was interrupted at any point. Reports the slots of each batch. */
    void moveSlots(Move move, IntConsumer moved) {
        for (Move batch : move.split(BATCH_SLOTS)) {
            nodes.of(move.target()).callAll(Nodes.setSlots(batch.slots(), "IMPORTING", move.source()));
            nodes.of(move.source()).callAll(Nodes.setSlots(batch.slots(), "MIGRATING", move.target()));
            drain(batch);
            handOver(batch);
            moved.accept(batch.slots().size());
        }
    }

    /** From a node that does not own their slots. It accepts MIGRATE for them only while they are open. */
    void returnKeys(Move move) {
        for (Move batch : move.split(BATCH_SLOTS)) {
            nodes.of(move.source()).callAll(Nodes.setSlots(batch.slots(), "IMPORTING", move.target()));
            drain(batch);
            close(move.source(), batch.slots());
        }
    }

    void close(Member node, SlotSet slots) {
        nodes.of(node).callAll(Nodes.forEach(slots, slot -> List.of("CLUSTER", "SETSLOT", slot, "STABLE")));
    }

    /** One MIGRATE for each list of keys. */
    void migrate(Connection source, Address target, List<List<Reply>> keyLists, boolean copying) {
        List<Object> start =
                new ArrayList<>(List.of("MIGRATE", target.host(), target.port(), "", 0, options.timeoutMillis));
        if (copying) {
            start.add("COPY");
        }
        if (options.replaces) {
            start.add("REPLACE");
        }
        start.addAll(nodes.dialer().login().forMigrate());
        start.add("KEYS");
        List<List<Object>> commands = new ArrayList<>();
        for (List<Reply> keys : keyLists) {
            commands.add(new ArrayList<>(start));
            commands.getLast().addAll(keys);
        }
        source.setPatience(Duration.ZERO); // A huge key may take any time. The source itself notices a stall.
        for (Reply reply : source.attemptAll(commands)) {
            if (reply.text().contains("BUSYKEY")) {
                throw new ToolException(source.address() + " and " + target + " both have one of the keys;"
                        + " with --cluster-replace, the copy on the second is overwritten");
            }
            source.accept("MIGRATE", reply);
        }
    }

    /** No new key can appear in an open slot, so one that has been seen empty stays so. */
    private void drain(Move move) {
        Connection source = nodes.of(move.source());
        Address target = layout.viewFrom(move.source()).addressOf(move.target());
        List<Integer> slots = Slots.list(move.slots());
        while (!slots.isEmpty()) {
            List<Reply> listings = source.callAll(slots.stream()
                    .map(slot -> List.of("CLUSTER", "GETKEYSINSLOT", slot, options.keysAtOnce))
                    .toList());
            List<Integer> occupied = new ArrayList<>();
            List<List<Reply>> keyLists = new ArrayList<>();
            for (int index = 0; index < slots.size(); index++) {
                if (!listings.get(index).items().isEmpty()) {
                    occupied.add(slots.get(index));
                    keyLists.add(listings.get(index).items());
                }
            }
            migrate(source, target, keyLists, false);
            slots = occupied;
        }
    }

    /** The target hears first, so that the slots are never without a node that claims them. It tells the others. */
    private void handOver(Move move) {
        List<List<?>> commands = Nodes.setSlots(move.slots(), "NODE", move.target());
        nodes.of(move.target()).callAll(commands);
        Connection source = nodes.of(move.source());
        for (Reply reply : source.attemptAll(commands)) {
            // A source that has lost its last slot may have become a replica already.
            if (!reply.text().contains("SETSLOT only with masters")) {
                source.accept("CLUSTER SETSLOT", reply);
            }
        }
    }
}
