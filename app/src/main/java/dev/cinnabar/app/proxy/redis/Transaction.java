package dev.cinnabar.app.proxy.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Link;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.net.Requests;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client's MULTI and WATCH. Commands are queued here, and go to their shard as one request at EXEC, so they need no link
 * of their own. A watch lives on a link of the client's own; if that is lost, or its keys have moved, it counts as tripped.
 */
final class Transaction {
    private static final long MOST_QUEUED_BYTES = 512L << 20;
    private static final long BYTES_FOR_EACH_KEY = 48;
    private static final String ABORTED_BECAUSE = "EXECABORT Transaction discarded because of: ";
    private static final String NOT_ATOMIC =
            "ERR proxy: the server refused MULTI, so the commands may have run one by one: ";
    private static final byte[] OK = Requests.raw("+OK\r\n");
    private static final byte[] QUEUED = Requests.raw("+QUEUED\r\n");
    private static final byte[] MULTI = Requests.of("MULTI");
    private static final byte[] EXEC = Requests.of("EXEC");
    private static final byte[] UNWATCH = Requests.of("UNWATCH");
    private static final byte[] ABORTED =
            Requests.raw("-EXECABORT Transaction discarded because of previous errors.\r\n");

    private final Client client;
    private final Forwarding forwarding;

    /** Those of the queued commands, after the watched ones. */
    private final List<Slice> keys = new ArrayList<>();

    private @Nullable Buffer queue;
    private int queued;
    private boolean spoiled;
    private int watchedKeys;
    private @Nullable Link watchLink;

    Transaction(Client client, Forwarding forwarding) {
        this.client = client;
        this.forwarding = forwarding;
    }

    boolean isOpen() {
        return queue != null;
    }

    boolean isWatching() {
        return watchLink != null;
    }

    long heldBytes() {
        return (queue == null ? 0 : queue.size())
                + keys.stream()
                        .mapToLong(key -> BYTES_FOR_EACH_KEY + key.length())
                        .sum();
    }

    /** A command was refused, so that EXEC must be. */
    void spoil() {
        spoiled = isOpen();
    }

    /** An EXEC ends the transaction even if it is malformed. Returns its error. */
    CommandException abortForArity() {
        discard();
        return new CommandException(ABORTED_BECAUSE + "wrong number of arguments for 'exec' command");
    }

    boolean runsAlone(Command command) {
        return command.name().equals("watch") || (isWatching() && command.name().equals("exec"));
    }

    /** Those that the request depends on. It runs alone, so they cannot have changed since. */
    List<Slice> watchedKeysOf(Request request) {
        return request.path() == Request.Path.DEDICATED && request.replies() > 1
                ? keys.subList(0, watchedKeys)
                : List.of();
    }

    void run(Command command, Arguments args) {
        switch (command.name()) {
            case "multi" -> multi();
            case "exec" -> exec();
            case "watch" -> watch(command, args);
            default -> {
                if (command.name().equals("discard") && !isOpen()) {
                    throw new CommandException("ERR DISCARD without MULTI");
                }
                discard();
                client.reply(OK);
            }
        }
    }

    void queue(Command command, Handling handling, Arguments args) {
        Buffer commands = requireNonNull(queue);
        if (!fitsOnOneShard(command, handling)) {
            throw new CommandException(
                    "ERR '" + command.name() + "' cannot be part of a transaction through the proxy");
        }
        if (commands.size() + args.wireBytes() > MOST_QUEUED_BYTES) {
            throw new CommandException("ERR a transaction through the proxy may hold at most 512 MB");
        }
        keys.addAll(onSameShard(CommonShard.copyKeys(command, args)));
        Resp.request(commands, args);
        queued++;
        client.reply(QUEUED);
    }

    void discard() {
        if (watchLink != null && watchLink.isOpen()) {
            watchLink.call(UNWATCH, _ -> {});
        }
        if (queue != null) {
            queue.clear();
        }
        queue = null;
        queued = 0;
        spoiled = false;
        watchLink = null;
        watchedKeys = 0;
        keys.clear();
    }

    private static boolean fitsOnOneShard(Command command, Handling handling) {
        return switch (handling) {
            case KEYED, BLOCKING, SPLIT, ANYWHERE, PUBLISH -> true;
            default -> List.of("ping", "echo", "unwatch").contains(command.name());
        };
    }

    private List<Slice> onSameShard(List<Slice> further) {
        List<Slice> sample =
                Stream.concat(keys.stream().limit(1), further.stream()).toList();
        if (forwarding.shardOf(sample) == CommonShard.SEVERAL) {
            throw new CommandException(CommonShard.ERROR);
        }
        return further;
    }

    private void multi() {
        if (isOpen()) {
            client.reply(Requests.raw("-ERR MULTI calls can not be nested\r\n"));
        } else {
            queue = new Buffer(client.lane().arrays()).add(MULTI);
            client.reply(OK);
        }
    }

    private void exec() {
        if (queue == null) {
            throw new CommandException("ERR EXEC without MULTI");
        }
        if (spoiled) {
            discard();
            client.reply(ABORTED);
            return;
        }
        Request request = client.newRequest().expecting(queued + 2);
        request.bytes().add(queue).add(EXEC);
        int shard = forwarding.shardOf(keys);
        if (watchLink == null) {
            discard();
            request.then(Transaction::keepLastReply);
        } else {
            request.onlyBy(watchLink).then(this::finishWatchedExec);
        }
        forwarding.send(request, shard);
    }

    private void finishWatchedExec(Request exec) {
        if (exec.failure() != null && !exec.wasSent()) {
            exec.reply()
                    .clear()
                    .add(client.dialect() == RedisProtocol.RESP3 ? "_" : "*-1")
                    .endLine();
        } else {
            keepLastReply(exec);
        }
        discard();
    }

    /** The client has been told QUEUED already, so the server's reason for refusing a command goes with EXEC's error. */
    private static void keepLastReply(Request exec) {
        Buffer reply = exec.reply();
        String verdict = Resp.isError(reply) ? NOT_ATOMIC : ABORTED_BECAUSE;
        String refusal = null;
        RespFramer framer = new RespFramer();
        int at = 0;
        for (int end; (end = framer.endOf(reply, at)) < reply.size(); at = end) {
            if (refusal == null && reply.array()[at] == '-') {
                refusal = new String(reply.array(), at + 1, end - at - 1, ISO_8859_1);
            }
        }
        reply.drop(at);
        if (refusal != null && Resp.isError(reply)) {
            reply.clear().add('-').add(verdict).add(refusal);
        }
    }

    private void watch(Command command, Arguments args) {
        if (isOpen()) {
            client.reply(Requests.raw("-ERR WATCH inside MULTI is not allowed\r\n"));
            return;
        }
        List<Slice> further = onSameShard(CommonShard.copyKeys(command, args));
        Request request = client.newRequest().by(Request.Path.DEDICATED);
        Resp.request(request.bytes(), args);
        if (watchLink != null) {
            request.onlyBy(watchLink);
        }
        forwarding.send(request.then(done -> finishWatch(done, further)), forwarding.shardOf(further));
    }

    private void finishWatch(Request watch, List<Slice> further) {
        if (watchLink != null && watch.failure() != null) {
            watchLink.close();
            watch.reply().clear().add(OK); // The earlier watch has tripped, which EXEC will tell.
        } else if (!Resp.isError(watch.reply())) {
            watchLink = watch.link();
            keys.addAll(further);
            watchedKeys = keys.size();
        }
    }
}
