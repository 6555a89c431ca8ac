package dev.cinnabar.structures;

import java.util.Arrays;
import java.util.function.LongConsumer;

/** A reusable list of addresses or numbers on the Java heap, for the length of one operation. */
public final class LongList implements LongConsumer {
    private static final int KEPT_CAPACITY = 4096;

    private long[] values = new long[16];
    private int size;

    @Override
    public void accept(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, 2 * size);
        }
        values[size++] = value;
    }

    public long get(int index) {
        return values[index];
    }

    public void set(int index, long value) {
        values[index] = value;
    }

    /** Keeps only so many values from the front. */
    public void truncate(int kept) {
        size = kept;
    }

    public void sort() {
        Arrays.sort(values, 0, size);
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
        if (values.length > KEPT_CAPACITY) {
            values = new long[KEPT_CAPACITY];
        }
    }
}
