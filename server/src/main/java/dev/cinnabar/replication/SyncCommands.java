package dev.cinnabar.replication;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.ALLOW_BUSY;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.NO_ASYNC_LOADING;
import static dev.cinnabar.commands.CommandFlag.NO_MULTI;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.RawLink;
import dev.cinnabar.commands.Wait;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.Locale;

/** The commands that primaries and replicas send each other. */
final class SyncCommands {
    private static final int LONGEST_HOST = 255;
    private static final int LONGEST_QUOTED = 128;

    private static final long CATCH_UP_STEP_MILLIS = 10;
    private static final int MOST_CATCH_UP_STEPS = 100;

    private final Replication replication;

    private SyncCommands(Workspace workspace) {
        replication = Replication.of(workspace.server());
    }

    static void declare(Declarations all) {
        Family<SyncCommands> family = all.family("server", SyncCommands::new);
        family.add("psync", -3, SyncCommands::sync)
                .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, NO_MULTI)
                .roaming()
                .since("2.8.0")
                .syntax("replicationid offset:int")
                .summary("Sent by a replica: asks for the stream from an offset, or else for a snapshot first.");
        family.add("sync", 1, SyncCommands::sync)
                .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, NO_MULTI)
                .roaming()
                .since("1.0.0")
                .summary("Asks for a snapshot, and for the stream of writes after it.");
        family.add("replconf", -1, SyncCommands::replconf)
                .flags(ADMIN, NOSCRIPT, LOADING, STALE, ALLOW_BUSY)
                .since("3.0.0")
                .internal()
                .summary("Sent between primary and replica: options of their link, and acknowledgements.");
    }

    /** A host goes into INFO and the log as it is, so it must not be able to break their lines. */
    static String host(Arguments args, int index) {
        String host = args.text(index, LONGEST_HOST + 1);
        if (host.length() > LONGEST_HOST || host.chars().anyMatch(c -> c <= ' ' || c == ',')) {
            throw new CommandException(
                    "ERR Invalid host: it is too long, or holds a blank, a comma or a control character");
        }
        return host;
    }

    private void sync(Call call) {
        if (call.client().isReplica()) {
            return;
        }
        Arguments args = call.args();
        boolean psync = args.count() > 1;
        String id = psync ? args.text(1, LONGEST_QUOTED) : "?";
        long next = psync ? args.integer(2) : 0;
        ReplicaClient replica = replicaClient(call);
        replica.traits.usesPsync = psync;
        long offset = Math.max(next, 0) - 1;
        boolean takingOver = args.count() > 3 && args.is(3, "FAILOVER");
        if (takingOver && call.mayWait() && isCatchingUpTo(id, offset) && replica.waits++ < MOST_CATCH_UP_STEPS) {
            call.await(Wait.until(() -> false, Wait.FOR_EVER, _ -> {}).orRetryIn(CATCH_UP_STEP_MILLIS));
            return;
        }
        replication.exclusively(call.workspace(), () -> {
            if (takingOver) {
                replication.replicator.takeOverFrom(id);
            }
            replica.serve(id, offset);
        });
    }

    /** In a forced failover, the request may overtake the primary's last writes, which another loop applies. */
    private boolean isCatchingUpTo(String id, long offset) {
        History history = replication.replicator.history;
        return !replication.server.pause().isActive()
                && replication.ask(() -> replication.replicator.isLinkUp()
                        && id.equalsIgnoreCase(history.id())
                        && history.offset() < offset);
    }

    private void replconf(Call call) {
        Arguments args = call.args();
        if (args.count() % 2 == 0) {
            throw CommandException.syntax();
        }
        for (int index = 1; index < args.count(); index += 2) {
            if (args.is(index, "ACK")) {
                acknowledge(call, index);
                return;
            } else if (args.is(index, "GETACK")) {
                PrimaryClient primary = call.client().state(PrimaryClient.class);
                if (primary != null) {
                    primary.acknowledgeSoon();
                }
                return;
            }
            Downlink.Traits traits = replicaClient(call).traits;
            int option = index;
            replication.turn(() -> setOption(traits, args, option));
        }
        call.reply().ok();
    }

    private void acknowledge(Call call, int index) {
        Arguments args = call.args();
        ReplicaClient replica = call.client().state(ReplicaClient.class);
        if (replica != null && call.client().isReplica()) {
            boolean synced = args.count() > index + 3 && args.is(index + 2, "FACK");
            replica.acknowledge(args.integer(index + 1), synced ? args.integer(index + 3) : -1);
        }
    }

    private static void setOption(Downlink.Traits traits, Arguments args, int index) {
        String name = args.text(index, LONGEST_QUOTED);
        int value = index + 1;
        switch (name.toLowerCase(Locale.ROOT)) {
            case "listening-port" -> traits.port = (int) args.integer(value);
            case "ip-address" -> traits.host = host(args, value);
            case "rdb-only" -> traits.wantsSnapshotOnly = args.integer(value, 0, 1) == 1;
            case "capa" -> {
                traits.readsMarks |= args.is(value, "EOF");
                traits.takesNewIds |= args.is(value, "PSYNC2");
            }
            case "rdb-no-compress", "rdb-no-checksum" -> args.integer(value, 0, 1); // Wishes, which need not be met.
            case "rdb-filter-only" ->
                throw new CommandException(
                        "ERR Unsupported rdb-filter-only option: " + args.text(value, LONGEST_QUOTED));
            default -> throw new CommandException("ERR Unrecognized REPLCONF option: " + name);
        }
    }

    private ReplicaClient replicaClient(Call call) {
        if (call.client().isReplaying() || !(call.client().link() instanceof RawLink)) {
            throw new CommandException("ERR Only a connected client can be a replica");
        }
        return ReplicaClient.of(replication, call);
    }
}
