package dev.cinnabar.app.proxy.core;

import java.net.SocketAddress;
import java.util.concurrent.atomic.AtomicInteger;

/** One server of one pool, as all loops share it. {@link Pool#backend} gives the same one for the same name and address. */
public final class Backend {
    /** Named as in twemproxy's statistics. The connections and queues are levels; the rest only grow. */
    public enum Count {
        SERVER_EOF,
        SERVER_ERR,
        SERVER_TIMEDOUT,
        SERVER_CONNECTIONS,
        REQUESTS,
        REQUEST_BYTES,
        RESPONSES,
        RESPONSE_BYTES,
        /** Requests that wait for a connection to open. */
        IN_QUEUE,
        IN_QUEUE_BYTES,
        /** Requests that wait for their replies. */
        OUT_QUEUE,
        OUT_QUEUE_BYTES
    }

    /** Its number in its pool. */
    final int index;

    final AtomicInteger failuresInARow = new AtomicInteger();
    volatile long ejectedAtMillis;

    private final String name;
    private final SocketAddress address;
    private final Tally<Count> counts = new Tally<>(Count.class);

    Backend(int index, String name, SocketAddress address) {
        this.index = index;
        this.name = name;
        this.address = address;
    }

    public String name() {
        return name;
    }

    /** An {@code InetSocketAddress}, which is resolved for each connection if it is not yet, or a Unix socket's. */
    public SocketAddress address() {
        return address;
    }

    public Tally<Count> counts() {
        return counts;
    }

    /** When it was last ejected, since 1970, or 0. */
    public long ejectedAtMillis() {
        return ejectedAtMillis;
    }

    @Override
    public String toString() {
        return name;
    }
}
