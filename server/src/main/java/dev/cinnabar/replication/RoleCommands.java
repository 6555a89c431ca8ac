package dev.cinnabar.replication;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.NO_ASYNC_LOADING;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.net.Address;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.List;

/** The commands that tell and change whether a server is a primary or a replica. */
final class RoleCommands {
    private final Replication replication;
    private final Replicator replicator;

    private RoleCommands(Workspace workspace) {
        replication = Replication.of(workspace.server());
        replicator = replication.replicator;
    }

    static void declare(Declarations all) {
        Family<RoleCommands> family = all.family("server", RoleCommands::new);
        following(family, "replicaof").since("5.0.0").summary("Makes the server a replica of another, or a primary.");
        following(family, "slaveof")
                .since("1.0.0")
                .deprecated("5.0.0", "REPLICAOF")
                .summary("The older name of REPLICAOF.");
        family.add("role", 1, (commands, call) -> commands.replication.turn(() -> commands.role(call.reply())))
                .flags(NOSCRIPT, LOADING, STALE, FAST)
                .categories(Category.ADMIN, Category.DANGEROUS)
                .since("2.8.12")
                .summary("Tells the server's part in replication, and how far that has got.");
        family.add("failover", -1, RoleCommands::failover)
                .flags(ADMIN, NOSCRIPT, STALE)
                .roaming()
                .since("6.2.0")
                .syntax("[TO host port:int [FORCE]] [ABORT] [TIMEOUT milliseconds:int]")
                .summary("Swaps roles with a replica, without losing a write.");
    }

    private static Declaration following(Family<RoleCommands> family, String name) {
        return family.add(
                        name,
                        3,
                        (commands, call) ->
                                commands.replication.exclusively(call.workspace(), () -> commands.replicaOf(call)))
                .flags(ADMIN, NOSCRIPT, STALE, NO_ASYNC_LOADING)
                .roaming()
                .syntax("<host port:int | NO ONE>");
    }

    private void replicaOf(Call call) {
        Arguments args = call.args();
        call.server().refuseInCluster("ERR REPLICAOF not allowed in cluster mode.");
        if (replicator.failover.isUnderWay()) {
            throw new CommandException("ERR REPLICAOF not allowed while failing over.");
        }
        String asker = " (user request from " + call.client().link().remoteAddress() + ")";
        if (args.is(1, "NO") && args.is(2, "ONE")) {
            if (replicator.isReplica()) {
                replicator.promote();
                replicator.host.notice("MASTER MODE enabled" + asker);
            }
            call.reply().ok();
            return;
        }
        if (call.client().isReplica()) {
            throw new CommandException("ERR Command is not valid when client is a replica.");
        }
        Address primary =
                new Address(SyncCommands.host(args, 1), (int) args.integer(2, 0, 65535, "ERR Invalid master port"));
        Uplink uplink = replicator.uplink();
        if (uplink != null && uplink.primary().isSameAs(primary)) {
            call.reply().status("OK Already connected to specified master");
            return;
        }
        boolean wasRecording = replication.dataset.isRecording();
        replicator.follow(primary);
        if (wasRecording && !call.mayWait()) {
            replication.dataset.recordRestOfTransaction();
        }
        replicator.host.notice("REPLICAOF " + primary + " enabled" + asker);
        call.reply().ok();
    }

    private void role(ReplyWriter reply) {
        Uplink uplink = replicator.uplink();
        if (uplink != null) {
            reply.array(5);
            reply.bulk("slave");
            reply.bulk(uplink.primary().host());
            reply.integer(uplink.primary().port());
            reply.bulk(stateOf(uplink));
            reply.integer(uplink.isUp() ? replicator.history.offset() : -1);
            return;
        }
        List<Downlink> online =
                replicator.downlinks.all().stream().filter(Downlink::isOnline).toList();
        reply.array(3);
        reply.bulk("master");
        reply.integer(replication.dataset.offset());
        reply.array(online.size());
        for (Downlink replica : online) {
            reply.array(3);
            reply.bulk(replica.address().host());
            reply.bulk(replica.address().port());
            reply.bulk(Math.max(0, replica.acknowledged()));
        }
    }

    private static String stateOf(Uplink uplink) {
        Attempt attempt = uplink.attempt();
        return switch (attempt == null ? Attempt.State.ENDED : attempt.state()) {
            case CONNECTING -> "connecting";
            case HANDSHAKE -> "handshake";
            case TRANSFER, LOADING -> "sync";
            case STREAMING, ENDED -> uplink.isUp() ? "connected" : "connect";
        };
    }

    private void failover(Call call) {
        call.server()
                .refuseInCluster("ERR FAILOVER not allowed in cluster mode. Use CLUSTER FAILOVER command instead.");
        if (call.args().count() == 2 && call.args().is(1, "ABORT")) {
            replication.exclusively(call.workspace(), () -> replicator.failover.abort("Failover manually aborted"));
        } else {
            Failover.Request request = parseFailover(call.args());
            replication.exclusively(call.workspace(), () -> replicator.failover.start(request));
        }
        call.reply().ok();
    }

    private static Failover.Request parseFailover(Arguments args) {
        Address target = null;
        long timeout = Failover.NO_TIMEOUT;
        boolean force = false;
        for (int index = 1; index < args.count(); index++) {
            int following = args.count() - index - 1;
            if (args.is(index, "TIMEOUT") && following >= 1 && timeout == Failover.NO_TIMEOUT) {
                timeout = args.integer(++index);
                if (timeout <= 0) {
                    throw new CommandException("ERR FAILOVER timeout must be greater than 0");
                }
            } else if (args.is(index, "TO") && following >= 2 && target == null) {
                target = new Address(args.text(++index), Math.clamp(args.integer(++index), -1, Integer.MAX_VALUE));
            } else if (args.is(index, "FORCE") && !force) {
                force = true;
            } else {
                throw CommandException.syntax();
            }
        }
        return new Failover.Request(target, timeout, force);
    }
}
