package dev.cinnabar.app.proxy.core;

import dev.cinnabar.resp.ProtocolException;

/** What the core needs to know of a wire protocol. One instance serves all loops. */
public interface Protocol {
    /** Writes requests and finds where their replies end, on one connection to a server. */
    interface Framer {
        int INCOMPLETE = -1;

        /**
         * Returns the end of the reply that starts at {@code from}. After {@link #INCOMPLETE} it is called again with more of
         * the same reply, which may have moved.
         */
        int frame(byte[] bytes, int from, int to) throws ProtocolException;

        /** If the incomplete reply ends in a value that it will not read, its length with all of that and a line's end. Else 0. */
        long neededBytes();

        /** Gives its request the reply that has just been framed. */
        default void copyReply(Input input, int from, int end, Buffer reply) {
            input.copy(from, end - from, reply);
        }

        /** The request stays as it is until it has its reply. */
        default void write(Buffer request, Sender to) {
            to.add(request);
        }

        /** What has been written is about to be sent. */
        default void endWrites(Sender to) {}
    }

    Session newSession(Client client);

    Framer newFramer();

    /** Queues what a new connection says first, with {@link Link#greet}. */
    default void greet(Link link, PoolOptions.Servers options) {}

    /** A harmless request with one reply, which shows that an ejected server is back. */
    byte[] probe();

    /** Whether this answer to the probe means that the server can serve. */
    default boolean showsHealth(Buffer reply) {
        return true;
    }

    /** Writes the error for a request that the proxy could not get an answer to. */
    void writeFailure(Buffer reply, String cause);
}
