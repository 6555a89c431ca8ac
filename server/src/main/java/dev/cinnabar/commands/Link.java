package dev.cinnabar.commands;

import java.util.concurrent.CompletableFuture;

/** A client's connection, as commands see it. Any thread may call the methods that do not say otherwise. */
public interface Link {
    /** As CLIENT LIST shows it: {@code host:port}, or a Unix socket's path and {@code :0}. */
    String remoteAddress();

    String localAddress();

    boolean isUnixSocket();

    default boolean isTls() {
        return false;
    }

    /** Whether the peer is on a loopback address or a Unix socket. */
    boolean isLocal();

    /** The number of the loop that owns it. */
    int loopIndex();

    /** Received and not yet run. Approximate on other threads. */
    long queryBytes();

    /** The same without requests that only wait for their turn, which might as well be in the socket still. */
    default long stuckQueryBytes() {
        return queryBytes();
    }

    /** The part of {@link #queryBytes} that has been parsed of an incomplete request. */
    default long parsedQueryBytes() {
        return 0;
    }

    /** Written and not yet taken by the socket. */
    long outputBytes();

    /** The part of the output that is read from stored values, and so takes no memory of its own. */
    default long lentOutputBytes() {
        return 0;
    }

    /** Runs no further request until {@link #resume}. Only for the client's own command, which then writes no reply. */
    void suspend();

    boolean isSuspended();

    /** Sends the reply that the suspended command owes, and goes on with the next request. */
    void resume(byte[] reply);

    /** Sends nothing until the work is over. Only for the client's own command, which may be in a transaction or script. */
    default void holdRepliesUntil(CompletableFuture<?> work) {}

    /** Has the client's loop collect its {@link Inbox}. */
    void noticeInbox();

    /** Runs no further request, and closes once all replies are out. Only for the client's own command. */
    void closeAfterReply();

    /** Drops whatever is unsent or not yet run. */
    void close();
}
