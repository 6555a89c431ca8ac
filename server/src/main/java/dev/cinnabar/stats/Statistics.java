package dev.cinnabar.stats;

import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The sums over all loops' {@link Counters}, since the last reset. Thread-safe. */
public final class Statistics {
    /** Scripts can invent error codes without end. */
    private static final int MOST_ERROR_CODES = 128;

    private static final int LONGEST_ERROR_CODE = 32;

    private final int commands;
    private final List<Counters> loops = new CopyOnWriteArrayList<>();
    private final long[] atReset;
    private final Trends trends = new Trends();
    private final SortedMap<String, Long> errorsByCode = new TreeMap<>();

    private final List<Runnable> resets = new CopyOnWriteArrayList<>();

    public Statistics(int commands) {
        this.commands = commands;
        atReset = new Counters(commands).counts;
    }

    public Counters newCounters() {
        Counters counters = new Counters(commands);
        loops.add(counters);
        return counters;
    }

    public long total(Counter counter) {
        return sinceReset(Counters.indexOf(counter));
    }

    public long total(int command, CommandCounter counter) {
        return sinceReset(Counters.indexOf(command, counter));
    }

    public synchronized long totalCommands() {
        long total = 0;
        for (int command = 0; command < commands; command++) {
            total += total(command, CommandCounter.CALLS);
        }
        return total;
    }

    public Trends trends() {
        return trends;
    }

    /** Called several times a second. */
    public synchronized void sample(long usedBytes) {
        trends.record(totalCommands(), this::total);
        trends.peakMemory(usedBytes);
    }

    public synchronized void countError(String text) {
        int space = text.indexOf(' ');
        String code = space < 0 || space >= LONGEST_ERROR_CODE ? "ERR" : text.substring(0, space);
        if (errorsByCode.size() < MOST_ERROR_CODES || errorsByCode.containsKey(code)) {
            errorsByCode.merge(code, 1L, Long::sum);
        }
    }

    public synchronized SortedMap<String, Long> errorsByCode() {
        return new TreeMap<>(errorsByCode);
    }

    /** For a feature that keeps counts of its own. */
    public void onReset(Runnable task) {
        resets.add(task);
    }

    /** Zeroing the loops' own counts would race with their writers, so this notes where they stand. */
    public synchronized void reset() {
        resets.forEach(Runnable::run);
        Arrays.setAll(atReset, this::sum);
        atReset[Counters.indexOf(Counter.RDB_CHANGES_SINCE_LAST_SAVE)] = 0; // It is a state, not a statistic.
        errorsByCode.clear();
        trends.reset();
    }

    private synchronized long sinceReset(int index) {
        return sum(index) - atReset[index];
    }

    private long sum(int index) {
        long sum = 0;
        for (Counters counters : loops) {
            sum += counters.counts[index];
        }
        return sum;
    }
}
