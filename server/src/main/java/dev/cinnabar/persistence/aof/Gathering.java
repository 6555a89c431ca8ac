package dev.cinnabar.persistence.aof;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets one sync serve all clients under {@code appendfsync always}. Those that a sync has released soon write again. If
 * the next began at once they would just miss it, and clients would settle into two groups that each wait for two syncs.
 *
 * <p>So the next sync waits until as many writes are there as were waiting when the last one ended, but no longer than that
 * one took. A lone client never waits.
 */
final class Gathering {
    private static final long LONGEST_WAIT_NANOS = 2_000_000;

    private volatile long writes;
    private volatile long awaitedWrites;
    private volatile @Nullable Thread sleeper;

    // The syncing thread's own.
    private long syncedWrites;
    private long writesAtStart;
    private long startNanos;
    private long deadlineNanos;

    /** From any thread: how many writes the file has had in all. */
    void noteWrites(long total) {
        writes = total;
        if (total >= awaitedWrites) {
            LockSupport.unpark(sleeper);
        }
    }

    /** Returns when the sync should start. */
    void await() {
        sleeper = Thread.currentThread();
        for (long left; writes < awaitedWrites && (left = deadlineNanos - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(left);
        }
        sleeper = null;
        syncedWrites = writesAtStart;
        writesAtStart = writes;
        startNanos = System.nanoTime();
    }

    /** Call it before the clients are released. Returns how long the sync took. */
    long syncEnded() {
        long now = System.nanoTime();
        deadlineNanos = now + Math.min(now - startNanos, LONGEST_WAIT_NANOS);
        awaitedWrites = writesAtStart + (writes - syncedWrites);
        return now - startNanos;
    }
}
