package dev.cinnabar.log;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongConsumer;

/**
 * The position up to which the log is safe. Nothing is sent to a client before the writes that it may reveal are safe.
 * Whoever stores the log reports here, from any thread.
 */
public final class Durability {
    private final Queue<Runnable> waiters = new ConcurrentLinkedQueue<>();
    private volatile long safePosition;
    private volatile boolean failing;
    private volatile LongConsumer hastener = _ -> {};

    /** The task may make a position safe on the thread that needs it, which spares two hand-overs between threads. */
    public void hastenWith(LongConsumer task) {
        hastener = task;
    }

    /** May wait for the disk. The caller holds no lock that a write needs. */
    public void hasten(long position) {
        if (position > safePosition && !failing) {
            hastener.accept(position);
        }
    }

    /** Also ends a failure. */
    public void advanceTo(long position) {
        safePosition = position;
        failing = false;
        wakeWaiters();
    }

    /** The log cannot be stored for now. Only those who wrote its unsafe part go on waiting, so that reads continue. */
    public void failAt(long position) {
        safePosition = position;
        failing = true;
        wakeWaiters();
    }

    /**
     * Whether bytes may go out.
     *
     * @param seen where the log stood when they were complete
     * @param written the end of the receiver's own last write
     */
    public boolean allows(long seen, long written) {
        return (failing ? written : seen) <= safePosition;
    }

    /** Runs the task once, on the reporting thread, at the next report. Ask {@link #allows} again after this call. */
    public void whenReported(Runnable task) {
        waiters.add(task);
    }

    private void wakeWaiters() {
        for (int left = waiters.size(); left > 0; left--) { // A woken loop may come back at once.
            Runnable waiter = waiters.poll();
            if (waiter != null) {
                waiter.run();
            }
        }
    }
}
