package dev.cinnabar.stats;

/** One loop's counts. Only that loop writes them, so counting needs no atomic instruction. */
@SuppressWarnings("EnumOrdinal") // Indexes never leave the process.
public final class Counters {
    /** Keeps the counts off the cache lines of neighbouring objects, which other threads may use. */
    private static final int PADDING = 8;

    private static final int COMMANDS_START = PADDING + Counter.values().length;
    private static final int PER_COMMAND = CommandCounter.values().length;

    final long[] counts;

    Counters(int commands) {
        counts = new long[COMMANDS_START + commands * PER_COMMAND + PADDING];
    }

    static int indexOf(Counter counter) {
        return PADDING + counter.ordinal();
    }

    static int indexOf(int command, CommandCounter counter) {
        return COMMANDS_START + command * PER_COMMAND + counter.ordinal();
    }

    public void increment(Counter counter) {
        add(counter, 1);
    }

    public void add(Counter counter, long amount) {
        counts[indexOf(counter)] += amount;
    }

    public void add(int command, CommandCounter counter, long amount) {
        counts[indexOf(command, counter)] += amount;
    }

    public long get(Counter counter) {
        return counts[indexOf(counter)];
    }

    public long get(int command, CommandCounter counter) {
        return counts[indexOf(command, counter)];
    }
}
