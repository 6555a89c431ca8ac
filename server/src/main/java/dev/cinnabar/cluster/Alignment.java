package dev.cinnabar.cluster;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Contact;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.pubsub.ClusterChannels;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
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
        lost.forEach(slot -> {
            if (!now.isReplica && now.owner(slot) != null) {
                dropKeys(workspace.keys(), slot);
            }
        });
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
            later(workspace -> cluster.order(workspace, node -> adoptStrayKeys(node, new Databases(workspace.keys()))));
        }
    }

    /** Keys from a file are never dropped or hidden: their slot is taken if it is free, and else opened for a repair. */
    private void adoptStrayKeys(ClusterNode node, Databases keys) {
        Member me = node.topology().myself();
        BitSet free = new BitSet();
        for (int slot = 0; slot < SlotSet.SLOTS && !me.isReplica(); slot++) {
            Member owner = node.topology().owner(slot);
            if (!me.equals(owner) && !node.topology().importingFrom().containsKey(slot) && keys.sizeOfSlot(slot) > 0) {
                server.log().log(System.Logger.Level.INFO, "I have keys for slot " + slot + ", which is not mine");
                if (owner == null) {
                    free.set(slot);
                } else {
                    node.orders().importFrom(slot, owner);
                }
            }
        }
        if (!free.isEmpty()) {
            node.orders().addSlots(SlotSet.of(free));
        }
    }

    private static void dropKeys(Keyspace keys, int slot) {
        for (Slice key : new Databases(keys).keysOfSlot(slot, Long.MAX_VALUE)) {
            Entry entry = keys.findEvenIfDead(key);
            if (entry != null) {
                keys.drop(key, entry, Event.DEL);
            }
        }
    }
}
