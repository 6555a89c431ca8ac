package dev.cinnabar.stats;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Figures that come from looking at the server several times a second. Thread-safe. */
public final class Trends {
    private static final int WINDOW = 16;

    // Rings of running totals. The slot of the next look holds the oldest.
    private final long[] nanos = new long[WINDOW];
    private final long[] commands = new long[WINDOW];
    private final Map<Counter, long[]> counts = new EnumMap<>(Counter.class);
    private long looks;
    private long peakBytes;

    Trends() {
        for (Counter counter : Counter.values()) {
            counts.put(counter, new long[WINDOW]);
        }
    }

    synchronized void record(long commandTotal, ToLongFunction<Counter> totals) {
        int slot = (int) (looks++ % WINDOW);
        nanos[slot] = System.nanoTime();
        commands[slot] = commandTotal;
        counts.forEach((counter, ring) -> ring[slot] = totals.applyAsLong(counter));
    }

    /** Takes note of the memory in use, and returns the most that has been seen. */
    public synchronized long peakMemory(long usedBytes) {
        peakBytes = Math.max(peakBytes, usedBytes);
        return peakBytes;
    }

    public synchronized double commandsPerSecond() {
        return rate(commands);
    }

    /** Over the last {@value #WINDOW} looks. */
    public synchronized double perSecond(Counter counter) {
        return rate(requireNonNull(counts.get(counter)));
    }

    synchronized void reset() {
        looks = 0;
        peakBytes = 0;
    }

    private double rate(long[] totals) {
        if (looks < 2) {
            return 0;
        }
        int oldest = looks < WINDOW ? 0 : (int) (looks % WINDOW);
        int newest = (int) ((looks - 1) % WINDOW);
        return (totals[newest] - totals[oldest]) * 1e9 / Math.max(1, nanos[newest] - nanos[oldest]);
    }
}
