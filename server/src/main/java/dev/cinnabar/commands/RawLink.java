package dev.cinnabar.commands;

/** What replication needs of a connection beyond its {@link Link}. Only the connection's own loop may use it. */
public interface RawLink extends Link {
    /** Sends bytes that are no reply. No limit applies, so the caller waits with {@link #whenSent} before it sends more. */
    void send(byte[] bytes, int length);

    /** Runs the action once all output so far has gone to the socket, or that has closed. */
    void whenSent(Runnable action);

    /** Lets the system hold small packets back. */
    void allowDelay();

    /** Its {@link Upstream} has more to read. */
    void noticeInput();
}
