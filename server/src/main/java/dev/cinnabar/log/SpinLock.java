package dev.cinnabar.log;

import java.util.concurrent.atomic.AtomicBoolean;

/** For a few nanoseconds of work at a time, where putting a thread to sleep would cost a thousand times as much. */
final class SpinLock {
    private static final int SPINS_BEFORE_YIELDING = 256;

    private final AtomicBoolean taken = new AtomicBoolean();

    @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this core.
    void lock() {
        for (int spins = 0; taken.getOpaque() || taken.getAndSet(true); spins++) {
            if (spins < SPINS_BEFORE_YIELDING) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    void unlock() {
        taken.setRelease(false);
    }
}
