package dev.cinnabar.app.client;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets a program tidy up after Ctrl-C or SIGTERM. The process lives until this is closed, for a minute at most. */
public final class StopSignal implements AutoCloseable {
    private static final Duration GRACE = Duration.ofMinutes(1);

    private final CountDownLatch raised = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook = new Thread(() -> {
        raised.countDown();
        await(closed, GRACE);
    });

    public StopSignal() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    public boolean isRaised() {
        return raised.getCount() == 0;
    }

    /** Throws if it has been raised. */
    public void check() {
        ToolException.require(!isRaised(), "interrupted");
    }

    /** Ends early if it is raised. */
    public void sleep(Duration time) {
        await(raised, time);
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook has run.
        }
    }

    private static void await(CountDownLatch latch, Duration longest) {
        try {
            var _ = latch.await(longest.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
