package dev.cinnabar.net;

/** A thread with sockets that runs no commands, so that neither a giant key nor a long script delays them. */
public interface SocketThread {
    /** Any thread may call it. Tasks run in order. */
    void execute(Runnable task);

    void executeAfter(long millis, Runnable task);

    /** For this thread only. */
    Dialer dialer();
}
