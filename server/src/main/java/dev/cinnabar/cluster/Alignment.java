package dev.cinnabar.cluster;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Contact;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.moves.Moves;
import dev.cinnabar.cluster.moves.Standing;
import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Intent;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.pubsub.ClusterChannels;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.net.Address;
import dev.cinnabar.replication.Replication;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings a server in line with what its node has learnt: its role, the slots that it serves, and the clients and keys of
 * those that it has lost. All of that changes at once, while no command that it concerns runs.
 */
final class Alignment {
    private final Cluster cluster;
    private final Server server;

    private RequestKeys[] toolByLoop = {};

    // The cluster's turn guards the next four.
    private boolean ordering;
    private boolean requested;
    private boolean awaitsRedirection;
    private @Nullable Routing routing;

    Alignment(Cluster cluster) {
        this.cluster = cluster;
        server = cluster.server;
    }

    /** Once the server has its loops. */
    void begin(Routing first) {
        toolByLoop = server.workspaces().stream().map(RequestKeys::new).toArray(RequestKeys[]::new);
        routing = first;
        server.admission().set(Admission.Stage.CLUSTER, routerFor(first));
    }

    /** In the cluster's turn. Returns whether the caller must see to a {@link #redirectMeanwhile}. */
    boolean request() {
        if (ordering) {
            return false; // The command that gave the order sees to it, and wakes no other thread.
        }
        if (!requested) {
            requested = true;
            server.roam(workspace -> {
                if (cluster.ask(_ -> requested)) {
                    run(workspace);
                }
            });
        }
        boolean first = !awaitsRedirection;
        awaitsRedirection = true;
        return first;
    }

    /**
     * A long script holds the alignment up, while other loops would go on taking writes that it is about to drop. So their
     * clients are turned away already. What has begun, as that script has, ends under the routing that it began with.
     */
    void redirectMeanwhile() {
        cluster.turn(node -> {
            awaitsRedirection = false;
            if (requested) {
                route(node, requireNonNull(routing));
            }
        });
    }

    /** For a roaming command or task. */
    void run(Workspace workspace) {
        runAfter(_ -> {}, workspace);
    }

    /** An order that throws must not have changed anything. */
    void runAfter(Consumer<ClusterNode> order, Workspace workspace) {
        Routing before = requireNonNull(routing);
        Routing now = cluster.ask(node -> {
            ordering = true;
            try {
                order.accept(node);
            } finally {
                ordering = false;
            }
            requested = false;
            return new Routing(node.topology(), node.isUp());
        });
        Guard guard = workspace.keys().guard();
        Moves moves = Moves.of(server);
        if (before.isReplica || now.isReplica || before.isUp != now.isUp || !moves.isIdle()) {
            guard.requireAll();
        } else {
            now.slotsServedOtherwiseThan(before).forEach(guard::require);
        }
        Router router = cluster.ask(node -> route(node, now));
        if (server.waiters().count() > 0) {
            guard.requireAll();
            workspace
                    .blocking()
                    .unblockIf((client, key, writes) -> router.refusalForWaiter(
                            client, server.store().stripes().of(key), writes));
        }
        if (before.isReplica && !now.isReplica) {
            Replication.of(server).lead(workspace);
        } else if (now.primary != null && !now.primary.ip().isEmpty()) {
            Replication.of(server).follow(workspace, addressOf(now.primary));
        }
        letGo(workspace, before.shardSlots.minus(now.shardSlots));
        moves.review(workspace, new Standing(now.isReplica, now.shardSlots));
    }

    private void letGo(Workspace workspace, SlotSet lost) {
        SlotUsage.of(server).reset(lost);
        if (lost.isEmpty()) {
            return;
        }
        ClusterChannels.close(
                workspace, channel -> lost.contains(server.store().stripes().of(channel)));
        Databases keys = new Databases(workspace.keys());
        if (lost.anyMatch(slot -> keys.sizeOfSlot(slot) > 0)) {
            Moves.of(server).trimForeign(workspace, lost);
        }
    }

    /** The node may have learnt more while the stripes were being taken. Clients are then turned away for that too. */
    private Router route(ClusterNode node, Routing aligned) {
        routing = aligned;
        Router router = routerFor(aligned);
        Admission.Gate gate =
                requested ? new Interim(router, routerFor(new Routing(node.topology(), node.isUp()))) : router;
        server.admission().set(Admission.Stage.CLUSTER, gate);
        return router;
    }

    private Router routerFor(Routing some) {
        return new Router(some, server.config(), toolByLoop);
    }

    Address addressOf(Contact contact) {
        return new Address(contact.ip(), contact.port(server.config().get(Settings.TLS.replication)));
    }

    /** Lets a request through only if both routings do. */
    private record Interim(Router old, Router next) implements Admission.Gate {
        @Override
        public @Nullable String refusal(Intent intent) {
            String refusal = intent.origin() == Intent.Origin.CLIENT ? next.refusal(intent) : null;
            return refusal == null ? old.refusal(intent) : refusal;
        }

        @Override
        public boolean looksAtKeys() {
            return old.looksAtKeys();
        }

        @Override
        public @Nullable String refusalUnderLocks(Intent intent) {
            return old.refusalUnderLocks(intent);
        }
    }
}
