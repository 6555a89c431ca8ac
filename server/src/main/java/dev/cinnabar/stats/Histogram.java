package dev.cinnabar.stats;

import java.util.Arrays;

/**
 * Counts of durations, to within 3%: each doubling of the nanoseconds is cut into {@value #STEPS} equal buckets. One
 * thread writes it; others may read it, and see slightly old counts.
 */
public final class Histogram {
    private static final int STEP_BITS = 5;
    private static final int STEPS = 1 << STEP_BITS;

    /** About 69 seconds. Anything longer counts as this. */
    private static final long LONGEST_NANOS = (1L << 36) - 1;

    private final long[] counts = new long[bucketOf(LONGEST_NANOS) + 1];

    public void record(long nanos, long times) {
        counts[bucketOf(Math.clamp(nanos, 0, LONGEST_NANOS))] += times;
    }

    public void addAll(Histogram other) {
        Arrays.setAll(counts, bucket -> counts[bucket] + other.counts[bucket]);
    }

    public long count() {
        return countBelow(Long.MAX_VALUE);
    }

    /** Exact for a limit that is a power of two. */
    public long countBelow(long nanos) {
        return Arrays.stream(counts, 0, nanos > LONGEST_NANOS ? counts.length : bucketOf(nanos))
                .sum();
    }

    /** The end of the bucket by which this share, from 0 to 100, has been counted. There must be a count. */
    public long percentileNanos(double percent) {
        long left = Math.max(1, Math.round(count() * percent / 100));
        int bucket = -1;
        while (left > 0) {
            left -= counts[++bucket];
        }
        int shift = Math.max(0, bucket / STEPS - 1);
        return ((bucket - shift * STEPS + 1L) << shift) - 1;
    }

    private static int bucketOf(long nanos) {
        int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(nanos) - STEP_BITS);
        return shift * STEPS + (int) (nanos >>> shift);
    }
}
