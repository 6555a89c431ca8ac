package dev.cinnabar.cluster;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.cluster.bus.Contact;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.cluster.moves.Moves;
import dev.cinnabar.cluster.moves.Standing;
import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.pubsub.ClusterChannels;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.net.Address;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.replication.Replication;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings a server in line with what its node has learnt: its role, the slots that it serves, and the clients and keys of
 * those that it has lost. All of that changes at once, while no command runs.
 */
final class Alignment {
    private final Cluster cluster;
    private final Server server;
    private final AtomicBoolean requested = new AtomicBoolean();
    private @Nullable Routing routing;
    private boolean checkedLoadedKeys;

    Alignment(Cluster cluster) {
        this.cluster = cluster;
        server = cluster.server;
    }

    /** Any thread may call it. */
    void request() {
        if (requested.compareAndSet(false, true)) {
            later(workspace -> {
                if (requested.get()) {
                    run(workspace);
                }
            });
        }
    }

    /** Runs a roaming task, after all that were asked for before it. Any thread may call it. */
    void later(Consumer<Workspace> task) {
        Workspace first = server.workspaces().getFirst();
        first.loop().execute(() -> first.loop().roam(() -> task.accept(first)));
    }

    /** For a roaming command or task. */
    void run(Workspace workspace) {
        workspace.keys().guard().requireAll();
        requested.set(false);
        Routing before = requireNonNull(routing);
        Routing now = cluster.ask(node -> new Routing(node.topology(), node.isUp()));
        Router router = route(now);
        workspace
                .blocking()
                .unblockIf((client, key, writes) ->
                        router.refusalForWaiter(client, server.store().stripes().of(key), writes));
        Replication replication = Replication.of(server);
        if (!now.isReplica) {
            replication.lead(workspace);
        } else if (now.primary != null && !now.primary.ip().isEmpty()) {
            replication.follow(workspace, addressOf(now.primary));
        }
        SlotSet lost = before.shardSlots.minus(now.shardSlots);
        SlotUsage.of(server).reset(lost);
        if (!lost.isEmpty()) {
            ClusterChannels.close(
                    workspace, channel -> lost.contains(server.store().stripes().of(channel)));
        }
        Moves moves = Moves.of(server);
        if (!lost.isEmpty()) {
            moves.trimForeign(workspace, lost);
        }
        moves.review(workspace, new Standing(now.isReplica, now.shardSlots));
    }

    Router route(Routing next) {
        routing = next;
        Router router = new Router(next, server.config(), server.workspaces());
        server.admission().set(Admission.Stage.CLUSTER, router);
        return router;
    }

    Address addressOf(Contact contact) {
        return new Address(contact.ip(), contact.port(server.config().get(Settings.TLS.replication)));
    }

    /** Called by the bus's thread on each tick. */
    void checkLoadedKeysOnce() {
        if (!checkedLoadedKeys && !Loading.of(server).isActive()) {
            checkedLoadedKeys = true;
            later(this::checkLoadedKeys);
        }
    }

    /** Keys from a file make a free slot this node's. Those of another's slot are what an interrupted move left behind. */
    private void checkLoadedKeys(Workspace workspace) {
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
