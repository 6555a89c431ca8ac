package dev.cinnabar.app;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives the Java heap back to the system after a huge request or reply has blown it up. The collector only shrinks the
 * heap in a full collection, and a server that allocates nothing would never have one.
 */
final class HeapTrimmer {
    private static final long CALM_NANOS = SECONDS.toNanos(5);
    private static final long WORTHWHILE_BYTES = 64L * 1024 * 1024;

    private HeapTrimmer() {}

    static void start() {
        Thread.ofPlatform().name("cinnabar-heap-trimmer").daemon().start(HeapTrimmer::run);
    }

    private static void run() {
        Runtime runtime = Runtime.getRuntime();
        long smallestBytes = runtime.totalMemory();
        long periodsToWait = 1;
        while (true) {
            // A weak reference that survives shows that no collection ran: whatever needed the heap has ended.
            WeakReference<Object> witness = new WeakReference<>(new Object());
            LockSupport.parkNanos(periodsToWait * CALM_NANOS);
            if (!witness.refersTo(null) && runtime.totalMemory() > smallestBytes + WORTHWHILE_BYTES) {
                System.gc();
                boolean stillInUse = runtime.totalMemory() > smallestBytes + WORTHWHILE_BYTES;
                periodsToWait = stillInUse ? Math.min(2 * periodsToWait, 64) : 1;
            }
        }
    }
}
