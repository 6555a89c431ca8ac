package dev.cinnabar.app;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives the Java heap back to the system after a huge request has blown it up, or garbage has gathered in it. Only a full
 * collection does that, and the JVM starts none before the heap has reached its maximum. Its pause is long, so it waits for
 * a calm moment, but not for ever.
 */
final class HeapTrimmer {
    static final long WORTHWHILE_BYTES = 64L * 1024 * 1024;

    /** A load that keeps needing a large heap loses no more than one collection in so many periods. */
    static final int MOST_PERIODS_TO_WAIT = 64;

    private static final long PERIOD_NANOS = SECONDS.toNanos(5);

    private final long smallestBytes;
    private long neededBytes;
    private int calmPeriodsWanted = 1;
    private int calmPeriods;
    private int largePeriods;

    HeapTrimmer(long heapBytes) {
        smallestBytes = heapBytes;
        neededBytes = heapBytes;
    }

    static void start() {
        Thread.ofPlatform().name("cinnabar-heap-trimmer").daemon().start(HeapTrimmer::run);
    }

    private static void run() {
        Runtime runtime = Runtime.getRuntime();
        HeapTrimmer trimmer = new HeapTrimmer(runtime.totalMemory());
        while (true) {
            // A weak reference that survives shows that no collection ran: whatever needed the heap has ended.
            WeakReference<Object> witness = new WeakReference<>(new Object());
            LockSupport.parkNanos(PERIOD_NANOS);
            if (trimmer.isDue(runtime.totalMemory(), !witness.refersTo(null))) {
                System.gc();
                trimmer.collected(runtime.totalMemory());
            }
        }
    }

    /** Called at the end of each period. */
    boolean isDue(long heapBytes, boolean calm) {
        calmPeriods = calm ? calmPeriods + 1 : 0;
        largePeriods = heapBytes > 2 * neededBytes + WORTHWHILE_BYTES ? largePeriods + 1 : 0;
        return (isLarge(heapBytes) && calmPeriods >= calmPeriodsWanted) || largePeriods >= MOST_PERIODS_TO_WAIT;
    }

    void collected(long heapBytes) {
        neededBytes = heapBytes;
        calmPeriodsWanted = isLarge(heapBytes) ? Math.min(2 * calmPeriodsWanted, MOST_PERIODS_TO_WAIT) : 1;
        calmPeriods = 0;
        largePeriods = 0;
    }

    private boolean isLarge(long heapBytes) {
        return heapBytes > smallestBytes + WORTHWHILE_BYTES;
    }
}
