package dev.cinnabar.app.proxy.redis;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Input;
import dev.cinnabar.app.proxy.core.Lane;
import dev.cinnabar.app.proxy.core.Parts;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.app.proxy.reshard.Ledger;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.resp.Arguments;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends one client's commands to the shards that they concern. */
final class Forwarding {
    static final String NO_SERVER = "no server is available";

    /** These would miss a key that is between two servers. */
    private static final Set<String> NEED_STILL_KEYS = Set.of("keys", "flushdb", "flushall");

    private final RedisProtocol protocol;
    private final Lane lane;
    private final Input input;
    private final CommonShard commonShard;
    private final Slice words = new Slice();

    Forwarding(RedisProtocol protocol, Client client) {
        this.protocol = protocol;
        lane = client.lane();
        input = client.input();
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
            sendToAny(request);
        }
    }

    /** The arguments must point into a well-formed request, in the client's input or in the whole's own bytes. */
    void split(Request whole, Command command, Arguments args) {
        int step = wordsForEachKey(command);
        Router router = lane.router();
        Parts parts = whole.parts();
        for (int index = 1; index < args.count(); index += step) {
            parts.forKey(router.shardOf(args.get(index)));
        }
        for (int i = 0; i < parts.size(); i++) {
            Request part = parts.get(i);
            Resp.header(part.bytes(), '*', 1 + (long) step * part.keyCount());
            Resp.bulk(part.bytes(), args.get(0));
        }
        for (int index = 1; index < args.count(); index += step) {
            int from = Resp.endOf(args.get(index - 1));
            words.wrap(args.get(index).array(), from, Resp.endOf(args.get(index + step - 1)) - from);
            input.copy(words, parts.get(parts.indexOfKey((index - 1) / step)).bytes());
        }
        words.clear();
        whole.then(protocol.mergeOf(command)).parts().dispatch();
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
        String objection = objectionTo(command, args);
        if (objection != null) {
            Resp.error(whole.reply(), objection);
            whole.finish();
            return;
        }
        if (command.name().equals("flushall")) {
            args.get(0).wrap(Slice.of("FLUSHDB")); // A pool is one database; the servers' others may be other pools'.
        }
        primaries.forEach(
                backend -> Resp.request(whole.parts().forServer(backend).bytes(), args));
        whole.then(protocol.mergeOf(command)).parts().dispatch();
    }

    /** A server's libraries are common to its databases, so even a pool with no plans could erase another's. */
    private @Nullable String objectionTo(Command command, Arguments args) {
        String name = command.name();
        if (name.equals("function|flush")
                || name.equals("function|restore")
                || (name.equals("function|delete") && Ledger.isPlan(args.text(2)))) {
            return "ERR '" + name + "' could change the plans that place a resharded pool's keys;"
                    + " load or delete your own libraries one by one";
        }
        return lane.router().movesKeys() && NEED_STILL_KEYS.contains(name)
                ? "TRYAGAIN '" + name + "' is not available while the pool is resharded"
                : null;
    }

    private void sendToAny(Request request) {
        List<Backend> primaries = lane.router().primaries();
        if (primaries.isEmpty()) {
            request.fail(NO_SERVER);
        } else {
            request.dispatch(primaries.getFirst());
        }
    }
}
