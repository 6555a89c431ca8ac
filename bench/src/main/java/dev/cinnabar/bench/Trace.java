package dev.cinnabar.bench;

import java.util.SplittableRandom;

/** The numbers of the keys that a cache is asked for. They are the same in every run. */
final class Trace {
    private static final double SKEW = 0.8;
    private static final int SCAN_SHARE = 4;

    private final SplittableRandom random = new SplittableRandom(0);
    private final long keys;
    private final long scanLength;
    private final long period;
    private final double span;
    private long position;

    private Trace(long keys, long period, long scanLength) {
        this.keys = keys;
        this.period = period;
        this.scanLength = scanLength;
        span = Math.pow((double) keys, 1 - SKEW) - 1;
    }

    /** The key of rank r is asked for in proportion to r to the power of -{@value #SKEW}. */
    static Trace zipf(long keys) {
        return new Trace(keys, 1, 0);
    }

    /** The same, but a quarter of the requests come in runs over keys that are never asked for again. */
    static Trace withScans(long keys) {
        long length = Math.ceilDiv(keys, 20);
        return new Trace(keys, SCAN_SHARE * length, length);
    }

    long next() {
        position++;
        return position % period < scanLength
                ? keys + position
                : (long) Math.pow(1 + span * random.nextDouble(), 1 / (1 - SKEW));
    }
}
