package dev.cinnabar.app.proxy.discovery;

import dev.cinnabar.app.client.ToolException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Repeats a blocking look at some servers, on a virtual thread of its own: once in a period, and sooner when it is
 * hurried. A run of failures is logged once. Closing interrupts the thread, which also ends a wait on a socket.
 */
public final class Lookout implements AutoCloseable {
    private static final Duration SHORTEST_GAP = Duration.ofMillis(20);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

    private final Semaphore reasons = new Semaphore(0);
    private final CountDownLatch firstLook = new CountDownLatch(1);
    private final Duration period;
    private final Logger log;
    private final Runnable look;
    private final Thread thread;
    private boolean failing;

    /** The subject opens the log's line about a failure, which the look reports with a {@link ToolException}. */
    public Lookout(String subject, Duration period, Logger log, Runnable look) {
        this.period = period;
        this.log = log;
        this.look = look;
        thread = Thread.ofVirtual().name(subject).unstarted(this::run);
    }

    public void start() {
        thread.start();
    }

    /** From any thread. A look that is under way is followed by another. */
    public void hurry() {
        if (reasons.availablePermits() == 0) {
            reasons.release();
        }
    }

    /** Whether it succeeds or not. */
    public void awaitFirstLook() {
        try {
            firstLook.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() {
        try {
            while (!thread.isInterrupted()) {
                lookOnce();
                Thread.sleep(SHORTEST_GAP);
                if (reasons.tryAcquire((failing ? AFTER_FAILURE : period).toMillis(), TimeUnit.MILLISECONDS)) {
                    reasons.drainPermits();
                }
            }
        } catch (InterruptedException closed) {
            // Its pool is gone.
        }
    }

    private void lookOnce() {
        try {
            look.run();
            failing = false;
        } catch (RuntimeException e) {
            // A reply of the wrong shape throws all kinds of things, and the next one may be right.
            if (!failing && !thread.isInterrupted()) {
                log.log(Level.WARNING, thread.getName() + ": " + (e instanceof ToolException ? e.getMessage() : e));
            }
            failing = true;
        } finally {
            firstLook.countDown();
        }
    }
}
