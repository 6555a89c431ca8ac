package dev.cinnabar.app.proxy.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The bound on what the connections of all loops hold together. Past it, those that hold most are closed.
 *
 * <p>Requests pay for no accounts. A loop only counts the bytes that enter its buffers, and calls for a census whenever they add
 * up to its share of a sixteenth of the bound. Any thread may call it.
 */
final class Budget {
    /** A connection. Only its loop calls it. */
    interface Holder {
        long heldBytes();

        /** Closes it. */
        void evict(String reason);
    }

    private record Holding(Loop loop, Holder holder, long bytes) {}

    private static final int CENSUSES_FOR_EACH_BOUND = 16;

    private final long mostBytes;
    private final int threads;
    private final List<Loop> loops;

    /** The calls that no finished census has answered. One runs at a time, or both would make room for the same excess. */
    private final AtomicInteger calls = new AtomicInteger();

    /** The list must have got its loops before any of them runs. */
    Budget(long mostBytes, int threads, List<Loop> loops) {
        this.threads = threads;
        this.mostBytes = mostBytes;
        this.loops = loops;
    }

    /** How much a loop may take in between two calls of {@link #check}. */
    long strideBytes() {
        return mostBytes / CENSUSES_FOR_EACH_BOUND / threads;
    }

    /** How much of its {@link ReadBuffers} a loop may leave to ropes. */
    long sharedBytesForEachLoop() {
        return mostBytes / 4 / threads;
    }

    void check() {
        if (calls.getAndIncrement() == 0) {
            takeCensus();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void takeCensus() {
        int answered = calls.get();
        List<CompletableFuture<List<Holding>>> reports = loops.stream()
                .map(loop -> CompletableFuture.supplyAsync(() -> holdingsOf(loop), loop::execute))
                .toList();
        CompletableFuture.allOf(reports.toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> evictExcess(reports.stream()
                        .flatMap(report -> report.join().stream())
                        .toList()))
                .whenComplete((_, _) -> {
                    if (calls.addAndGet(-answered) > 0) {
                        takeCensus();
                    }
                });
    }

    private static List<Holding> holdingsOf(Loop loop) {
        List<Holding> holdings = new ArrayList<>();
        for (Holder holder : loop.holders()) {
            long bytes = holder.heldBytes();
            if (bytes > 0) {
                holdings.add(new Holding(loop, holder, bytes));
            }
        }
        return holdings;
    }

    private void evictExcess(List<Holding> holdings) {
        long excess = holdings.stream().mapToLong(Holding::bytes).sum() - mostBytes;
        if (excess <= 0) {
            return;
        }
        List<Holding> largestFirst = holdings.stream()
                .sorted(Comparator.comparingLong(Holding::bytes).reversed())
                .toList();
        for (int i = 0; excess > 0; i++) {
            Holding victim = largestFirst.get(i);
            excess -= victim.bytes;
            String reason = "the proxy's buffers are past --max-buffers, and it held " + victim.bytes + " bytes";
            victim.loop.execute(() -> victim.holder.evict(reason));
        }
    }
}
