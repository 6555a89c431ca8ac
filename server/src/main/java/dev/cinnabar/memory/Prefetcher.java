package dev.cinnabar.memory;

import static dev.cinnabar.memory.Memory.CACHE_LINE_BYTES;

/**
 * Brings a list of cache lines in, many at a time. One thread's tool; any address is safe.
 *
 * <p>Java has no prefetch instruction, but the processor overlaps independent loads just as well, as far as it can see
 * ahead. So the loads run in a loop of their own: with the work of finding each address between them, they overlap three
 * times less.
 */
public final class Prefetcher {
    private static final int CAPACITY = 1024;

    private final Memory memory;
    private final long[] lines = new long[CAPACITY];
    private int count;

    /** Keeps the compiler from dropping the loads. */
    @SuppressWarnings("UnusedVariable")
    private long loaded;

    public Prefetcher(Memory memory) {
        this.memory = memory;
    }

    /** Notes the line that holds this address. Past {@value #CAPACITY} lines, the oldest are forgotten. */
    public void add(long address) {
        lines[count++ & (CAPACITY - 1)] = address & -CACHE_LINE_BYTES;
    }

    public void clear() {
        count = 0;
    }

    /** Loads a run of bytes, as far as the capacity goes, with what was added before. */
    public void load(long address, long bytes) {
        for (long offset = 0; offset < bytes && count < CAPACITY; offset += CACHE_LINE_BYTES) {
            add(address + offset);
        }
        load();
    }

    public void load() {
        long sum = 0;
        for (int i = 0, end = Math.min(count, CAPACITY); i < end; i++) {
            sum += memory.peek(lines[i]);
        }
        loaded += sum;
        count = 0;
    }
}
