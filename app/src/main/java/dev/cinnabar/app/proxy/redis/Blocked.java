package dev.cinnabar.app.proxy.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Link;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.net.Requests;
import dev.cinnabar.resp.Arguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One client's blocking command. If its keys move to another server, the old one is told to let go, and it starts again on the
 * new one. Just closing the link could lose an element that was popped at that moment.
 */
final class Blocked {
    /** A server that has not let go after this long is given up. */
    private static final long PATIENCE_NANOS = SECONDS.toNanos(2);

    private static final byte[] CLIENT_ID = Requests.of("CLIENT", "ID");

    private final Client client;
    private final Forwarding forwarding;

    /** By server, how it knows the client's own link. */
    private final Map<Backend, Long> ids = new HashMap<>();

    private @Nullable Request request;
    private List<Slice> keys = List.of();
    private @Nullable Backend firstOwner;
    private long settledAtNanos;
    private boolean unblocking;

    Blocked(Client client, Forwarding forwarding) {
        this.client = client;
        this.forwarding = forwarding;
    }

    /** The reads of streams block only if they say so. A group or a consumer may be called BLOCK too. */
    static boolean mayBlock(Command command, Arguments args) {
        if (!command.name().startsWith("xread")) {
            return true;
        }
        int index = 1;
        while (index < args.count() && !args.is(index, "STREAMS") && !args.is(index, "BLOCK")) {
            index += args.is(index, "GROUP") ? 3 : 1;
        }
        return args.is(index, "BLOCK");
    }

    void send(Request blocking, List<Slice> itsKeys) {
        request = blocking;
        keys = itsKeys;
        firstOwner = owner();
        settledAtNanos = System.nanoTime();
        forwarding.send(blocking.by(Request.Path.BLOCKING), forwarding.shardOf(keys));
    }

    void identify(Link link) {
        ids.remove(link.backend());
        link.call(CLIENT_ID, answered -> {
            if (!Resp.isError(answered.reply())) {
                ids.put(link.backend(), Resp.number(answered.reply(), 0));
            }
        });
    }

    /** A server also lets go when it stops being a primary. */
    boolean takesBack(Request ended) {
        request = null;
        boolean again = client.isOpen() && Resp.startsWith(ended.reply(), "-UNBLOCKED");
        if (again) {
            ended.reroute();
        }
        return again;
    }

    void inspect() {
        if (request == null || !request.wasSent() || request.reply().size() > 0) {
            return;
        }
        Backend owner = owner();
        Backend present = request.backend();
        if (present.equals(owner) || (owner != null && owner.equals(firstOwner))) {
            client.settle();
            settledAtNanos = System.nanoTime();
        } else if (System.nanoTime() - settledAtNanos > PATIENCE_NANOS) {
            request.link().close();
        } else if (!unblocking && ids.containsKey(present)) {
            unblocking = true;
            byte[] unblock = Requests.of("CLIENT", "UNBLOCK", String.valueOf(ids.get(present)), "ERROR");
            client.lane().call(present, unblock, _ -> unblocking = false);
        }
    }

    private @Nullable Backend owner() {
        int shard = forwarding.shardOf(keys);
        return shard < 0 ? null : client.lane().router().backendOf(shard);
    }
}
