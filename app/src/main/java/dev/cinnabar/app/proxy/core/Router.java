package dev.cinnabar.app.proxy.core;

import dev.cinnabar.bytes.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides where one pool's requests go, on one loop, which is the only thread that calls it.
 *
 * <p>A shard is a number that is the same for keys that may share a request: a server's place in a list, or a slot.
 */
public interface Router {
    int shardOf(Slice key);

    /** The server that takes the shard's writes, or null if there is none. */
    @Nullable
    Backend backendOf(int shard);

    /** The servers that together hold all keys. */
    List<Backend> primaries();

    /** The servers as SCAN walks them, some perhaps twice. An ejected one keeps its place, as cursors count places. */
    default List<Backend> scanOrder() {
        return primaries();
    }

    /** A number that changes when keys may have moved between servers. */
    default int era() {
        return 0;
    }

    default boolean movesKeys() {
        return false;
    }

    /** All servers that it may use. Connections to others are closed when idle. Any thread may call this one. */
    default List<Backend> backends() {
        return primaries();
    }

    /** Whether the servers pass published messages on to each other, as a cluster's do. */
    default boolean spreadsMessages() {
        return false;
    }

    /** Sends the request, now or later, there or elsewhere, or fails it. It keeps each client's requests for a key in order. */
    default void dispatch(Request request, Backend backend) {
        request.sendTo(backend);
    }

    /**
     * Sees each request that it dispatched, once it has been answered or has failed. Returning true takes it back, to be sent
     * again or {@linkplain Request#finish finished} later. A write that failed after it {@linkplain Request#wasSent was sent}
     * must never be sent again.
     */
    default boolean takesBack(Request request) {
        return false;
    }

    /** May add to what a new connection says first, with {@link Link#greet}. */
    default void greet(Link link) {}

    /** A connection could not be opened, or was lost while replies were due. */
    default void failed(Backend backend) {}

    /** Another router has taken over, or the pool has closed. This one still sees the requests that it dispatched. */
    default void replaced() {}
}
