package dev.cinnabar.app.proxy.routing;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Link;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.app.proxy.discovery.SlotMap;
import dev.cinnabar.app.proxy.settings.Endpoint;
import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Requests;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Routes by one map of a Cluster's slots, and follows redirections. It is immutable, and shared by all loops.
 *
 * <p>A MOVED does not change the map, but asks for a new one. Until that comes, every request for the slot takes the
 * same detour, so none overtakes another.
 */
final class ClusterRouter implements Router {
    private static final byte[] ASKING = Requests.of("ASKING");
    private static final byte[] READONLY = Requests.of("READONLY");

    /** Of one request. With the pauses, they allow for a slot that is in doubt for five seconds. */
    private static final int MOST_DETOURS = 250;

    private static final int DETOURS_WITHOUT_PAUSE = 3;
    private static final long PAUSE_MILLIS = 20;

    private final @Nullable Backend[] owners = new Backend[HashSlots.COUNT];
    private final List<Backend> primaries;
    private final List<Backend> nodes;
    private final Replicas replicas = new Replicas();
    private final boolean readsReplicas;
    private final Function<Endpoint, Backend> backends;
    private final Runnable doubt;

    /** The last is called when the map seems out of date. */
    ClusterRouter(SlotMap map, boolean readsReplicas, Function<Endpoint, Backend> backends, Runnable doubt) {
        this.readsReplicas = readsReplicas;
        this.backends = backends;
        this.doubt = doubt;
        primaries = map.primaries().stream().map(backends).toList();
        nodes = readsReplicas ? map.nodes().stream().map(backends).toList() : primaries;
        for (SlotMap.Range range : map.ranges()) {
            Backend primary = backends.apply(range.primary());
            Arrays.fill(owners, range.first(), range.last() + 1, primary);
            if (readsReplicas) {
                replicas.put(primary, range.replicas().stream().map(backends).toList());
            }
        }
    }

    @Override
    public int shardOf(Slice key) {
        return HashSlots.of(key);
    }

    @Override
    public @Nullable Backend backendOf(int shard) {
        return owners[shard];
    }

    @Override
    public List<Backend> primaries() {
        return primaries;
    }

    @Override
    public List<Backend> backends() {
        return nodes;
    }

    @Override
    public boolean spreadsMessages() {
        return true;
    }

    @Override
    public void dispatch(Request request, Backend backend) {
        request.sendTo(replicas.choose(request, backend));
    }

    @Override
    public void greet(Link link) {
        if (readsReplicas) {
            link.greet(READONLY, _ -> {});
        }
    }

    @Override
    public void failed(Backend backend) {
        doubt.run();
    }

    @Override
    public boolean takesBack(Request request) {
        String error = Errors.of(request);
        return error != null
                && request.shard() != Request.NO_SHARD
                && (replicas.fallsBack(request, error) || follows(request, error));
    }

    private boolean follows(Request request, String error) {
        int detours = request.detour();
        if (detours > MOST_DETOURS) {
            return false;
        }
        boolean moved = error.startsWith("MOVED " + request.shard() + " ");
        if (moved || error.startsWith("ASK " + request.shard() + " ")) {
            if (moved) {
                doubt.run();
            }
            Backend target = target(error, request.backend());
            Runnable resend = () -> request.sendTo(target, moved ? null : ASKING);
            if (detours <= DETOURS_WITHOUT_PAUSE) {
                resend.run();
                return true;
            }
            return retriesLater(request, resend);
        }
        return error.startsWith("TRYAGAIN") && retriesLater(request, request::reroute);
    }

    /** Only a client's last request can wait, or the later ones would run before it. Any other keeps its error. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static boolean retriesLater(Request request, Runnable retry) {
        Client client = Objects.requireNonNull(request.client());
        if (!client.isOpen() || !request.isClientsLast()) {
            return false;
        }
        client.waitUntilIdle();
        request.lane().after(PAUSE_MILLIS, retry);
        return true;
    }

    private Backend target(String redirection, Backend sender) {
        int colon = redirection.lastIndexOf(':');
        return backends.apply(SlotMap.endpoint(
                redirection.substring(redirection.lastIndexOf(' ') + 1, colon),
                Integer.parseInt(redirection.substring(colon + 1)),
                sender.address() instanceof InetSocketAddress address ? address.getHostString() : "localhost"));
    }
}
