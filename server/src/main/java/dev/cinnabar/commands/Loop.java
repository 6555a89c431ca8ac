package dev.cinnabar.commands;

import dev.cinnabar.net.Dialer;
import dev.cinnabar.net.Wire;
import java.util.concurrent.Future;

/** An event loop, as commands see it. */
public interface Loop {
    int index();

    /** Whether this is the loop's own thread. */
    boolean isCurrent();

    /** Runs the task on this loop, between commands and with no lock. Any thread may call it. */
    void execute(Runnable task);

    /** Runs the task on this loop as if it were a roaming command. Only the loop itself may call it. */
    void roam(Runnable task);

    /** Answers the loop's other clients from inside a command that has made the server busy, and keeps its locks. */
    void serveWhileBusy();

    /** {@link #roam}, after a delay. Any thread may cancel it. */
    Future<?> roamAfter(long millis, Runnable task);

    /** {@link #execute}, after a delay. Any thread may cancel it. */
    Future<?> executeAfter(long millis, Runnable task);

    /** Opens connections to other servers. Only the loop itself may use it. Listeners run like {@link #execute}. */
    Dialer dialer();

    /** Makes a client that runs a primary's requests. The wire is this loop's, and closes with the client. */
    Client attend(Wire wire, Upstream upstream);
}
