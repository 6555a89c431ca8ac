package dev.cinnabar.app.proxy.core;

import io.netty.channel.Channel;

/**
 * Decides when one client's requests must wait, and when its socket is read. Reading pauses while the servers catch up. It never
 * waits for the client, as many send a whole pipeline before they read.
 */
final class Throttle {
    private static final int MOST_LEAD_BYTES = 1 << 20;
    private static final long MOST_BACKLOG_BYTES = 16L << 20;

    private enum Stall {
        NONE,
        /** Until some of its requests have been answered. */
        WINDOW,
        /** Until all have. */
        IDLE,
        /** Until it has read its replies. */
        BACKLOG
    }

    private final Channel channel;
    private final Window window;
    private final Sender sender;
    private final Runnable whenResumed;
    private Stall stall = Stall.NONE;
    private boolean paused;
    private boolean awaitsDrain;

    Throttle(Channel channel, Window window, Sender sender, Runnable whenResumed) {
        this.channel = channel;
        this.window = window;
        this.sender = sender;
        this.whenResumed = whenResumed;
    }

    boolean isStalled() {
        return stall != Stall.NONE;
    }

    void stallUntilIdle() {
        if (!window.isEmpty()) {
            stall = Stall.IDLE;
        }
    }

    void stallIfBackedUp() {
        if (isStalled() || sender.backlogBytes() <= MOST_BACKLOG_BYTES) {
            return;
        }
        stall = Stall.BACKLOG;
        if (!awaitsDrain) {
            awaitsDrain = true;
            sender.whenDrained(() -> {
                awaitsDrain = false;
                if (stall == Stall.BACKLOG) {
                    resume();
                }
            });
        }
    }

    /** A request of this length has been taken. */
    void took(int bytes) {
        if (window.isEmpty()) {
            stallIfBackedUp(); // The proxy's own replies count too.
            return;
        }
        window.charge(bytes);
        if (!isStalled() && window.isFull()) {
            stall = Stall.WINDOW;
        }
    }

    /** Some requests have left the window. */
    void progressed() {
        if ((stall == Stall.WINDOW && window.hasRoom()) || (stall == Stall.IDLE && window.isEmpty())) {
            resume();
        }
    }

    /** A blocked client is still read, or nobody would see it leave. */
    void paceReading(int waitingBytes) {
        boolean pause =
                waitingBytes > MOST_LEAD_BYTES && (stall == Stall.WINDOW || stall == Stall.IDLE) && !window.isBlocked();
        if (pause != paused) {
            paused = pause;
            channel.config().setAutoRead(!pause);
        }
    }

    private void resume() {
        stall = Stall.NONE;
        whenResumed.run();
    }
}
