package dev.cinnabar.stats;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A coarse clock that costs one load to read. A thread publishes {@link System#nanoTime} at each beat, and exists only
 * while somebody keeps asking for it. Thread-safe.
 */
public final class Pulse implements AutoCloseable {
    /** Beating faster would cost more than reading the real clock. */
    private static final long SHORTEST_PERIOD_NANOS = MILLISECONDS.toNanos(1);

    private static final long LEASE_NANOS = SECONDS.toNanos(1);
    private static final long STOPPED = Long.MAX_VALUE;

    private final LongSupplier periodNanos;
    private volatile long beatNanos = STOPPED;
    private long leaseEndNanos;
    private boolean running;
    private volatile @Nullable Thread thread;

    /** After the period has shrunk, call {@link #stop}. */
    public Pulse(LongSupplier periodNanos) {
        this.periodNanos = periodNanos;
    }

    /** False only if less than about a period has passed since this reading of {@link System#nanoTime}. */
    public boolean mayBeLate(long nanos) {
        return beatNanos > nanos;
    }

    /** Beats for another second, unless the period is too short. */
    public synchronized void keepBeating() {
        if (periodNanos.getAsLong() >= SHORTEST_PERIOD_NANOS) {
            leaseEndNanos = System.nanoTime() + LEASE_NANOS;
            if (!running) {
                thread = Thread.ofPlatform().name("cinnabar-pulse").daemon().start(this::run);
                running = true;
            }
        }
    }

    /** From now on every reading may be late, until the next {@link #keepBeating}. */
    public synchronized void stop() {
        leaseEndNanos = System.nanoTime();
        beatNanos = STOPPED;
    }

    /** Stops, and waits for the thread's last beat unless the caller is interrupted. */
    @Override
    public void close() {
        stop();
        Thread last = thread;
        try {
            if (last != null) {
                last.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (beat()) {
            LockSupport.parkNanos(periodNanos.getAsLong());
        }
    }

    private synchronized boolean beat() {
        long now = System.nanoTime();
        running = now - leaseEndNanos < 0;
        beatNanos = running ? now : STOPPED;
        return running;
    }
}
