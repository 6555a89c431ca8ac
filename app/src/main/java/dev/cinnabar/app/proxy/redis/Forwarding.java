package dev.cinnabar.app.proxy.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Lane;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** Sends one client's commands to the shards that they concern. */
final class Forwarding {
    /** A cursor of the pool is a server's cursor times this, plus that server's place. */
    private static final BigInteger CURSOR_BASE = BigInteger.valueOf(1024);

    private static final int LONGEST_CURSOR = 30;
    private static final String NO_SERVER = "no server is available";

    private final RedisProtocol protocol;
    private final Lane lane;
    private final CommonShard commonShard;

    Forwarding(RedisProtocol protocol, Lane lane) {
        this.protocol = protocol;
        this.lane = lane;
        commonShard = new CommonShard(lane);
    }

    int shardOf(Command command, Arguments args) {
        return commonShard.of(command, args);
    }

    int shardOf(List<Slice> keys) {
        return commonShard.of(keys);
    }

    /** Takes any result of {@link #shardOf}. */
    void send(Request request, int shard) {
        if (shard >= 0) {
            request.dispatch(shard);
        } else if (shard == CommonShard.SEVERAL) {
            Resp.error(request.reply(), CommonShard.ERROR);
            request.finish();
        } else {
            sendTo(request, 0);
        }
    }

    /** The arguments may be the request's own bytes. */
    void split(Request whole, Command command, Arguments args) {
        int step = wordsForEachKey(command);
        Router router = lane.router();
        for (int index = 1; index < args.count(); index += step) {
            whole.partFor(router.shardOf(args.get(index)));
        }
        List<Request> parts = whole.parts();
        for (int i = 0; i < parts.size(); i++) {
            Resp.bulk(
                    Resp.header(
                            parts.get(i).bytes(),
                            '*',
                            1 + (long) step * parts.get(i).keyCount()),
                    args.get(0));
        }
        for (int index = 1; index < args.count(); index++) {
            Resp.bulk(parts.get(whole.partOfKey((index - 1) / step)).bytes(), args.get(index));
        }
        whole.then(protocol.mergeOf(command)).dispatchParts();
    }

    static int wordsForEachKey(Command splittable) {
        return ((KeySpec.Range) splittable.keySpecs().getFirst().extent()).step();
    }

    void broadcast(Request whole, Command command, Arguments args) {
        List<Backend> primaries = lane.router().primaries();
        if (primaries.isEmpty()) {
            whole.fail(NO_SERVER);
            return;
        }
        if (command.name().equals("flushall")) {
            args.get(0).wrap(Slice.of("FLUSHDB")); // A pool is one database; the servers' others may be other pools'.
        }
        primaries.forEach(backend -> Resp.request(whole.partFor(backend).bytes(), args));
        whole.then(protocol.mergeOf(command)).dispatchParts();
    }

    /** Walks the servers one after another. */
    void scan(Client client, Arguments args) {
        String cursor = args.text(1, LONGEST_CURSOR + 1);
        if (!cursor.matches("[0-9]{1," + LONGEST_CURSOR + "}")) {
            throw new CommandException("ERR invalid cursor");
        }
        int servers = lane.router().primaries().size();
        BigInteger base = CURSOR_BASE.max(BigInteger.valueOf(servers));
        BigInteger[] innerAndPlace = new BigInteger(cursor).divideAndRemainder(base);
        int place = innerAndPlace[1].intValue();
        if (place > 0 && place >= servers) {
            throw new CommandException("ERR invalid cursor");
        }
        args.get(1).wrap(Slice.of(innerAndPlace[0].toString()));
        Request request = client.newRequest();
        Resp.request(request.bytes(), args);
        sendTo(request.then(done -> widenCursor(done, base, place, servers)), place);
    }

    private void sendTo(Request request, int place) {
        List<Backend> primaries = lane.router().primaries();
        if (place < primaries.size()) {
            request.dispatch(primaries.get(place));
        } else {
            request.fail(NO_SERVER);
        }
    }

    private static void widenCursor(Request done, BigInteger base, int place, int servers) {
        Buffer reply = done.reply();
        if (Resp.isError(reply)) {
            return;
        }
        int start = Resp.afterLine(reply, Resp.afterLine(reply, 0));
        int end = Resp.afterLine(reply, start);
        String inner = new String(reply.array(), start, end - start, ISO_8859_1).strip();
        if (!Resp.startsWith(reply, "*2\r\n$") || !inner.matches("[0-9]{1,20}")) {
            Merges.unexpected(done);
            return;
        }
        BigInteger next = inner.equals("0")
                ? BigInteger.valueOf((place + 1) % servers)
                : new BigInteger(inner).multiply(base).add(BigInteger.valueOf(place));
        byte[] keys = Arrays.copyOfRange(reply.array(), end, reply.size());
        Resp.bulk(Resp.header(reply.clear(), '*', 2), Slice.of(next.toString())).add(keys);
    }
}
