package dev.cinnabar.app.proxy.core;

import dev.cinnabar.bytes.Slice;
import java.util.List;

/** The protocol's side of one client's connection. It belongs to the client's loop. */
public interface Session {
    /** The request has not arrived whole. */
    int INCOMPLETE = -1;

    /** The request must be offered again when all earlier ones have been answered. Only for a client that is not idle. */
    int WHEN_IDLE = -2;

    /**
     * Takes the request that starts at {@code from}, and returns its end. The bytes are those of the client's {@link Input}, and
     * valid only during the call. After {@link #INCOMPLETE} it is called again with more of the same request, which may have moved.
     */
    int serve(byte[] bytes, int from, int to);

    /** If the incomplete request ends in a word that parsing passes over, its length with all of that and a line's end. Else 0. */
    long neededBytes();

    /** Drops every pointer into the input, so that an idle client keeps no long array alive. */
    default void forgetInput() {}

    /** What it keeps from one request to the next. */
    default long heldBytes() {
        return 0;
    }

    /** Copies of the keys of a request or part that this session has dispatched. */
    default List<Slice> keysOf(Request request) {
        throw new UnsupportedOperationException("this protocol's requests cannot be inspected");
    }

    default boolean runsScript(Request request) {
        return false;
    }

    /** Dispatches a request or part again, splitting it if its keys have come apart. */
    default void reroute(Request request) {
        request.fail("the pool's servers have changed");
    }

    /** Sees a blocking request that is about to finish. Returning true takes it back, to be dispatched again. */
    default boolean takesBack(Request request) {
        return false;
    }

    /** A link that is the client's alone has been made, and carries nothing yet. */
    default void dedicated(Link link) {}

    /** Called at least ten times a second, once the client has had a link of its own. */
    default void inspect() {}

    default void closed() {}
}
