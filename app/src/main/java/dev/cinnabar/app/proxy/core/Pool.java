package dev.cinnabar.app.proxy.core;

import static java.lang.System.Logger.Level.ERROR;

import dev.cinnabar.tls.Tls;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One address for clients, and the servers behind it. Any thread may call it, but a loop must not listen or close. */
public final class Pool implements AutoCloseable {
    /** Named as in twemproxy's statistics. The connections are a level; the rest only grow. */
    public enum Count {
        CLIENT_EOF,
        CLIENT_ERR,
        CLIENT_CONNECTIONS,
        CLIENTS_ACCEPTED,
        SERVER_EJECTS,
        FORWARD_ERROR,
        FRAGMENTS
    }

    private record Identity(String name, SocketAddress address) {}

    private final Proxy proxy;
    private final String name;
    private final Protocol protocol;
    private final List<Lane> lanes;
    private final Tally<Count> counts = new Tally<>(Count.class);
    private final Map<Identity, Backend> known = new HashMap<>();
    private final AtomicInteger clients = new AtomicInteger();
    private volatile PoolOptions options;
    private @Nullable Entrance entrance;

    /** Only the first loop, which accepts, uses it. */
    private int nextLane;

    Pool(Proxy proxy, String name, Protocol protocol, PoolOptions options) {
        this.proxy = proxy;
        this.name = name;
        this.protocol = protocol;
        this.options = options;
        lanes = proxy.loops().stream().map(loop -> new Lane(this, loop)).toList();
    }

    public String name() {
        return name;
    }

    public Protocol protocol() {
        return protocol;
    }

    public PoolOptions options() {
        return options;
    }

    public Tally<Count> counts() {
        return counts;
    }

    public List<Lane> lanes() {
        return lanes;
    }

    /** The servers of the present router. */
    public List<Backend> backends() {
        return lanes.getFirst().backends();
    }

    /** The same server each time, so that its connections and statistics outlast a change of router. */
    public Backend backend(String serverName, SocketAddress address) {
        synchronized (known) {
            return known.computeIfAbsent(
                    new Identity(serverName, address), _ -> new Backend(known.size(), serverName, address));
        }
    }

    /**
     * Gives each lane a new router, which is made on that lane's loop. A client's later requests wait until its earlier ones
     * have been answered. The result completes when that holds for all of them.
     */
    public synchronized CompletableFuture<Void> route(Function<Lane, Router> routers) {
        List<CompletableFuture<Void>> handovers = new ArrayList<>();
        for (Lane lane : lanes) {
            CompletableFuture<Void> handover = new CompletableFuture<>();
            handovers.add(handover);
            lane.execute(() -> lane.route(routers.apply(lane), handover));
        }
        return CompletableFuture.allOf(handovers.toArray(CompletableFuture<?>[]::new));
    }

    /** Clients stay connected and logged in. Links that were opened under other options give way to new ones. */
    public void configure(PoolOptions next) {
        options = next;
        lanes.forEach(lane -> lane.execute(lane::followOptions));
    }

    /**
     * Starts to accept clients, after {@link #route}, and stops at any earlier address.
     *
     * @return the address, with the port that the system picked for 0
     * @throws ConfigException with the cause
     */
    public SocketAddress listen(PoolOptions.Door door) {
        Entrance opened = new Entrance(this, proxy.transport(), door);
        replaceEntrance(opened);
        return opened.address();
    }

    /** Its clients stay. */
    public void stopListening() {
        replaceEntrance(null);
    }

    public void log(System.Logger.Level level, String message) {
        proxy.log().log(level, "Pool " + name + ": " + message);
    }

    /** Closes its clients and links. */
    @Override
    public void close() {
        replaceEntrance(null);
        lanes.forEach(lane -> lane.execute(lane::close));
        proxy.forget(this);
    }

    void logIfUnexpected(Throwable cause) {
        if (!(cause instanceof IOException || cause.getCause() instanceof IOException)) {
            proxy.log().log(ERROR, "Pool " + name + ": a connection failed", cause);
        }
    }

    /** Deals new clients out to the loops in turn. */
    void receive(Channel channel) {
        PoolOptions.Clients terms = options.clients();
        if (terms.most() > 0 && clients.get() >= terms.most()) {
            counts.add(Count.CLIENT_ERR, 1);
            channel.unsafe().closeForcibly();
            return;
        }
        clients.incrementAndGet();
        counts.add(Count.CLIENTS_ACCEPTED, 1);
        counts.add(Count.CLIENT_CONNECTIONS, 1);
        Lane lane = lanes.get(nextLane);
        nextLane = (nextLane + 1) % lanes.size();
        lane.loop().takeOver(channel, terms.tls() != null, registered -> {
            if (registered.isSuccess()) {
                admit(lane, channel, terms);
            } else {
                clientLeft(Count.CLIENT_ERR);
            }
        });
    }

    void clientLeft(Count reason) {
        clients.decrementAndGet();
        counts.add(Count.CLIENT_CONNECTIONS, -1);
        counts.add(reason, 1);
    }

    private void admit(Lane lane, Channel channel, PoolOptions.Clients terms) {
        Tls tls = terms.tls();
        if (tls != null) {
            channel.pipeline().addLast(tls.acceptingClient(proxy.helpers()));
        }
        lane.admit(channel);
        proxy.transport().allowHalfClosure(channel);
        if (terms.keepAlive() && channel.isOpen() && channel.localAddress() instanceof InetSocketAddress) {
            proxy.transport().keepAlive(channel, Loop.KEEPALIVE_SECONDS);
        }
        channel.config().setAutoRead(true);
    }

    private void replaceEntrance(@Nullable Entrance next) {
        Entrance previous;
        synchronized (this) {
            previous = entrance;
            entrance = next;
        }
        if (previous != null) {
            previous.close();
        }
    }
}
