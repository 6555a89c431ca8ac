package dev.cinnabar.app.proxy.core;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.engine.ArrayPool;
import io.netty.channel.Channel;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pool's clients, links and router on one loop. Only {@link #execute} may be called from other threads. */
public final class Lane {
    private static final int DIALECTS = 2;
    private static final int MOST_SPARE_REQUESTS = 4096;
    private static final long INSPECTION_MILLIS = 100;
    private static final long ABANDON_MILLIS = 2000;

    /** Scratch for the request that is being split. */
    final IntObjectMap<Request> partsByShard = new IntObjectHashMap<>();

    private final Pool pool;
    private final Loop loop;
    private final Set<Client> clients = new HashSet<>();
    private final Set<Client> inspected = new HashSet<>();
    private final Set<Link> links = new HashSet<>();
    private final Deque<Request> spares = new ArrayDeque<>();
    private final List<CompletableFuture<Void>> handovers = new ArrayList<>();

    /** By server, then dialect, then connection. */
    private @Nullable Link[] shared = {};

    private int connections = 1;
    private volatile @Nullable Router published;
    private @Nullable Router router;
    private int epoch;
    private int clientsSeen;
    private boolean inspecting;
    private boolean closed;

    Lane(Pool pool, Loop loop) {
        this.pool = pool;
        this.loop = loop;
    }

    public Pool pool() {
        return pool;
    }

    public Router router() {
        return requireNonNull(router);
    }

    public ArrayPool arrays() {
        return loop.arrays();
    }

    /** Runs the task on the lane's loop. Once that has stopped, it does nothing. */
    public void execute(Runnable task) {
        loop.execute(task);
    }

    public Future<?> after(long millis, Runnable task) {
        return loop.after(millis, task);
    }

    /** Sends a request of the proxy's own by a shared link. The router does not see it. */
    public void call(Backend backend, byte[] command, Consumer<Request> then) {
        ownRequest(command, then).sendTo(backend);
    }

    /** Those that are open or opening, shared or not. */
    public List<Link> links() {
        return List.copyOf(links);
    }

    /** A primary that was replaced may never answer, and its clients would wait for it before they used the new one. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void abandonUnusedServersSoon() {
        List<Link> present = links();
        after(ABANDON_MILLIS, () -> {
            Set<Backend> used = Set.copyOf(router().backends());
            present.stream().filter(link -> !used.contains(link.backend())).forEach(Link::close);
        });
    }

    Loop loop() {
        return loop;
    }

    /** How often its router or its links have been replaced. */
    int epoch() {
        return epoch;
    }

    List<Backend> backends() {
        Router current = published;
        return current == null ? List.of() : current.backends();
    }

    Request newRequest() {
        Request spare = spares.pollLast();
        return spare == null ? new Request(this) : spare;
    }

    Request ownRequest(byte[] command, Consumer<Request> then) {
        Request request = newRequest().then(then);
        request.bytes().add(command);
        return request;
    }

    void takeBack(Request request) {
        if (spares.size() < MOST_SPARE_REQUESTS) {
            spares.add(request);
        }
    }

    /** A client always gets the same one, which keeps its requests in order. */
    Link link(Backend backend, int dialect, int clientNumber) {
        int index = (backend.index * DIALECTS + dialect) * connections
                + (connections == 1 ? 0 : clientNumber % connections);
        if (index >= shared.length) {
            shared = Arrays.copyOf(shared, 2 * index + 1);
        }
        Link link = shared[index];
        if (link == null || !link.isOpen()) {
            link = open(backend, dialect, false);
            shared[index] = link;
        }
        return link;
    }

    Link open(Backend backend, int dialect, boolean dedicated) {
        Link link = new Link(this, backend, dialect, dedicated);
        links.add(link);
        pool.protocol().greet(link, link.options());
        router().greet(link);
        link.open();
        return link;
    }

    void keepInspecting(Client client) {
        inspected.add(client);
        inspectSoon();
    }

    void forget(Link link) {
        links.remove(link);
    }

    void forget(Client client) {
        clients.remove(client);
        inspected.remove(client);
    }

    void admit(Channel channel) {
        clientsSeen = (clientsSeen + 1) & Integer.MAX_VALUE;
        Client client = new Client(this, channel, clientsSeen);
        clients.add(client);
        channel.pipeline().addLast(client);
        if (closed) {
            client.close(Pool.Count.CLIENT_EOF);
        }
    }

    /** The handover is complete when all that earlier routers dispatched has been answered. */
    void route(Router next, CompletableFuture<Void> handover) {
        Router previous = router;
        router = next;
        published = next;
        epoch++;
        followOptions();
        handovers.add(handover);
        if (previous != null) {
            previous.replaced();
        }
        inspect();
    }

    /** Subscriptions keep their links, as they know no database, and would miss messages meanwhile. */
    void followOptions() {
        PoolOptions.Servers options = pool.options().servers();
        List<Link> outdated = links.stream()
                .filter(link -> !link.isListening() && !link.options().equals(options))
                .toList();
        epoch += outdated.isEmpty() ? 0 : 1;
        outdated.forEach(Link::retire);
        if (connections != options.connections()) {
            connections = options.connections();
            Arrays.stream(shared).filter(Objects::nonNull).forEach(Link::retire);
            Arrays.fill(shared, null);
        }
        if (options.preconnect() && router != null && !closed) {
            for (Backend backend : router().primaries()) {
                IntStream.range(0, connections).forEach(number -> link(backend, 0, number));
            }
        }
    }

    void close() {
        closed = true;
        if (router != null) {
            router.replaced();
        }
        List.copyOf(clients).forEach(client -> client.close(Pool.Count.CLIENT_EOF));
        links().forEach(Link::close);
        handovers.forEach(handover -> handover.complete(null));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void inspectSoon() {
        if (!inspecting && !closed) {
            inspecting = true;
            after(handovers.isEmpty() ? INSPECTION_MILLIS : INSPECTION_MILLIS / 10, () -> {
                inspecting = false;
                inspect();
            });
        }
    }

    private void inspect() {
        List.copyOf(inspected).forEach(client -> client.session().inspect());
        if (!handovers.isEmpty() && clients.stream().allMatch(client -> client.isIdle() || client.epoch == epoch)) {
            completeHandovers();
        }
        if (!inspected.isEmpty() || !handovers.isEmpty()) {
            inspectSoon();
        }
    }

    private void completeHandovers() {
        Set<Backend> used = Set.copyOf(router().backends());
        links().stream().filter(link -> !used.contains(link.backend())).forEach(Link::retire);
        List<CompletableFuture<Void>> done = List.copyOf(handovers);
        handovers.clear();
        done.forEach(handover -> handover.complete(null));
    }
}
