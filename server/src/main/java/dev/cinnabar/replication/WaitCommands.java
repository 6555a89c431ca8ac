package dev.cinnabar.replication;

import static dev.cinnabar.commands.CommandFlag.BLOCKING;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Wait;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.persistence.aof.AppendOnly;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** WAIT and WAITAOF, which block until a client's last write has got far enough. */
final class WaitCommands {
    private final Workspace workspace;
    private final Server server;
    private final Replication replication;
    private final AppendOnly appendOnly;
    private boolean asking;

    private WaitCommands(Workspace workspace) {
        this.workspace = workspace;
        server = workspace.server();
        replication = Replication.of(server);
        appendOnly = AppendOnly.of(server);
    }

    static void declare(Declarations all) {
        Family<WaitCommands> family = all.family("generic", WaitCommands::new, Category.CONNECTION);
        waiting(family.add("wait", 3, WaitCommands::waitForReplicas))
                .since("3.0.0")
                .syntax("numreplicas:int timeout:int")
                .summary("Waits until so many replicas have this client's writes.");
        waiting(family.add("waitaof", 4, WaitCommands::waitForFiles))
                .since("7.2.0")
                .syntax("numlocal:int numreplicas:int timeout:int")
                .summary("Waits until this client's writes are synced to the append-only file, here and on replicas.");
    }

    private static Declaration waiting(Declaration command) {
        return command.flags(BLOCKING).roaming().tips("request_policy:all_shards", "response_policy:agg_min");
    }

    private void waitForReplicas(Call call) {
        if (server.store().isReplica()) {
            throw new CommandException("ERR WAIT cannot be used with replica instances. Please also note that since"
                    + " Redis 4.0 if a replica is configured to be writable (which is not the default) writes to"
                    + " replicas are just local and are not propagated.");
        }
        Client client = call.client();
        long wanted = call.args().integer(1);
        answerWhen(
                call,
                () -> replicasWithWritesOf(client, Downlink::acknowledged) >= wanted,
                reply -> reply.integer(replicasWithWritesOf(client, Downlink::acknowledged)),
                wanted);
    }

    private void waitForFiles(Call call) {
        Arguments args = call.args();
        Client client = call.client();
        boolean local = args.integer(1, 0, 1) == 1;
        long wanted = args.nonNegative(2);
        timeout(call);
        if (server.store().isReplica()) {
            throw new CommandException("ERR WAITAOF cannot be used with replica instances. Please also note that writes"
                    + " to replicas are just local and are not propagated.");
        }
        if (local && !appendOnly.isOn()) {
            throw new CommandException("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.");
        }
        answerWhen(
                call,
                () -> (local && !appendOnly.isOn())
                        || ((!local || isSynced(client)) && replicasWithWritesOf(client, Downlink::synced) >= wanted),
                reply -> {
                    reply.array(2);
                    reply.flag(isSynced(client));
                    reply.integer(replicasWithWritesOf(client, Downlink::synced));
                },
                wanted);
    }

    private void answerWhen(Call call, BooleanSupplier ready, Consumer<ReplyWriter> answer, long replicas) {
        long timeout = timeout(call);
        if (ready.getAsBoolean() || !call.mayWait()) {
            answer.accept(call.reply());
            return;
        }
        call.await(Wait.until(ready, timeout, answer));
        if (replicas > 0 && !asking) {
            asking = true;
            workspace.loop().execute(this::askReplicas);
        }
    }

    /** One question serves all the clients that began to wait in this turn. A pause keeps the offset still. */
    private void askReplicas() {
        asking = false;
        if (!server.pause().isActive()) {
            replication.turn(replication.dataset::askForAcknowledgements);
        }
    }

    private boolean isSynced(Client client) {
        return appendOnly.syncedPosition() >= client.filePosition();
    }

    /** A client's offset lies beyond the end if a full sync has replaced the stream since it wrote. */
    private int replicasWithWritesOf(Client client, ToLongFunction<Downlink> progress) {
        return replication.ask(() -> {
            long offset = Math.min(client.replicationOffset(), replication.dataset.offset());
            return replication.replicator.downlinks.countOnline(replica -> progress.applyAsLong(replica) >= offset);
        });
    }

    private static long timeout(Call call) {
        Arguments args = call.args();
        long millis = args.integer(
                args.count() - 1, Long.MIN_VALUE, Long.MAX_VALUE, "ERR timeout is not an integer or out of range");
        return Wait.checkMillis(millis, call.keys().now());
    }
}
