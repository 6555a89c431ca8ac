package dev.cinnabar.commands.limits;

/** Times the spells during which some condition holds. Thread-safe. */
final class Spells {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private volatile boolean underWay;
    private long startNanos;
    private long endedNanos;

    boolean isUnderWay() {
        return underWay;
    }

    /** Tells whether the condition holds now. Without a change, this takes no lock. */
    void set(boolean holds) {
        if (holds != underWay) {
            change(holds);
        }
    }

    synchronized long presentMillis() {
        return presentNanos() / NANOS_PER_MILLI;
    }

    synchronized long totalMillis() {
        return (endedNanos + presentNanos()) / NANOS_PER_MILLI;
    }

    synchronized void reset() {
        endedNanos = 0;
        startNanos = System.nanoTime();
    }

    private synchronized void change(boolean holds) {
        endedNanos += presentNanos();
        startNanos = System.nanoTime();
        underWay = holds;
    }

    private long presentNanos() {
        return underWay ? System.nanoTime() - startNanos : 0;
    }
}
