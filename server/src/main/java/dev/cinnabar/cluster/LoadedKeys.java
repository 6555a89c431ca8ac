package dev.cinnabar.cluster;

import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.cluster.moves.Moves;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Databases;
import java.util.BitSet;

/** Squares the keys that a node starts with and the slots that it owns. */
final class LoadedKeys {
    private final Cluster cluster;
    private final Server server;
    private boolean checked;

    LoadedKeys(Cluster cluster) {
        this.cluster = cluster;
        server = cluster.server;
    }

    /** Called by the bus's thread on each tick. */
    void checkOnce() {
        if (!checked && !server.store().isLoading()) {
            checked = true;
            server.roam(this::check);
        }
    }

    /** Keys from a file make a free slot this node's. Those of another's slot are what an interrupted move left behind. */
    private void check(Workspace workspace) {
        Databases keys = new Databases(workspace.keys());
        BitSet free = new BitSet();
        BitSet stray = new BitSet();
        cluster.order(workspace, node -> {
            Topology topology = node.topology();
            for (int slot = 0; slot < SlotSet.SLOTS && !topology.myself().isReplica(); slot++) {
                Member owner = topology.owner(slot);
                if (!topology.isMe(owner) && !topology.importingFrom().containsKey(slot) && keys.sizeOfSlot(slot) > 0) {
                    (owner == null ? free : stray).set(slot);
                }
            }
            if (!free.isEmpty()) {
                server.log().log(
                        System.Logger.Level.INFO, "Taking the free slots that I have keys for: " + SlotSet.of(free));
                node.orders().addSlots(SlotSet.of(free));
            }
        });
        if (!stray.isEmpty()) {
            server.log().log(
                    System.Logger.Level.WARNING, "Deleting my keys of other nodes' slots: " + SlotSet.of(stray));
            Moves.of(server).trimForeign(workspace, SlotSet.of(stray));
        }
    }
}
