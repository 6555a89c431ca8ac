package dev.cinnabar.cluster;

import dev.cinnabar.net.Dialer;

/** The thread that carries the bus. It runs no commands, so neither a giant key nor a long script delays a heartbeat. */
public interface BusThread {
    /** Any thread may call it. Tasks run in order. */
    void execute(Runnable task);

    void executeAfter(long millis, Runnable task);

    /** For this thread only. */
    Dialer dialer();
}
