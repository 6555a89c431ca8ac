package dev.cinnabar.engine;

/** How often in a row, and since when, a connection's next request has had to be put off. */
final class Setbacks {
    private static final int MOST_BEFORE_STARVING = 64;

    /** Retries are far apart on a loop that is busy, shares its core, or has long been retrying another request. */
    private static final long MOST_NANOS_BEFORE_STARVING = 500_000;

    private int count;
    private long firstNanos;
    private boolean starving;

    void add() {
        long now = System.nanoTime();
        if (count++ == 0) {
            firstNanos = now;
        }
        starving |= count >= MOST_BEFORE_STARVING || now - firstNanos > MOST_NANOS_BEFORE_STARVING;
    }

    void clear() {
        count = 0;
        starving = false;
    }

    boolean any() {
        return count != 0;
    }

    /** Whether the request should take the roaming token, whose holder may wait for its locks. */
    boolean isStarving() {
        return starving;
    }
}
