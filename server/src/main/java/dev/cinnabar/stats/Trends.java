package dev.cinnabar.stats;

/** Figures that come from looking at the server several times a second. Thread-safe. */
public final class Trends {
    private static final int WINDOW = 16;

    /** Amounts for each second, over the last {@value #WINDOW} looks. */
    public record Rates(double commands, double inputBytes, double outputBytes) {}

    // Rings of running totals. The slot of the next look holds the oldest.
    private final long[] nanos = new long[WINDOW];
    private final long[] commands = new long[WINDOW];
    private final long[] inputBytes = new long[WINDOW];
    private final long[] outputBytes = new long[WINDOW];
    private long looks;
    private long peakBytes;

    synchronized void record(long commandTotal, long inputTotal, long outputTotal) {
        int slot = (int) (looks++ % WINDOW);
        nanos[slot] = System.nanoTime();
        commands[slot] = commandTotal;
        inputBytes[slot] = inputTotal;
        outputBytes[slot] = outputTotal;
    }

    /** Takes note of the memory in use, and returns the most that has been seen. */
    public synchronized long peakMemory(long usedBytes) {
        peakBytes = Math.max(peakBytes, usedBytes);
        return peakBytes;
    }

    public synchronized Rates rates() {
        return new Rates(rate(commands), rate(inputBytes), rate(outputBytes));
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
