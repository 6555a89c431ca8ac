package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;

/** The ID of an entry: two unsigned numbers, milliseconds and then a sequence. It is mutable so that it can be reused. */
public final class StreamId implements Comparable<StreamId> {
    /** The largest value of either part. */
    public static final long MAX = -1;

    static final int BYTES = 2 * Long.BYTES;

    private static final int MAX_TEXT_LENGTH = 41;

    private long millis;
    private long sequence;

    public StreamId set(long millis, long sequence) {
        this.millis = millis;
        this.sequence = sequence;
        return this;
    }

    public StreamId set(StreamId other) {
        return set(other.millis, other.sequence);
    }

    public long millis() {
        return millis;
    }

    public long sequence() {
        return sequence;
    }

    public boolean isZero() {
        return (millis | sequence) == 0;
    }

    public boolean isMax() {
        return (millis & sequence) == MAX;
    }

    public boolean isBefore(StreamId other) {
        return compareTo(other) < 0;
    }

    /** Steps to the next ID. The largest wraps to zero. */
    public StreamId increment() {
        return set(sequence == MAX ? millis + 1 : millis, sequence + 1);
    }

    /** Steps to the previous ID. Zero wraps to the largest. */
    public StreamId decrement() {
        return set(sequence == 0 ? millis - 1 : millis, sequence - 1);
    }

    public Slice text(Scratch scratch) {
        Slice text = scratch.take(MAX_TEXT_LENGTH);
        byte[] bytes = text.array();
        int dash = writeUnsigned(millis, bytes, 0);
        bytes[dash] = '-';
        return text.wrap(bytes, 0, writeUnsigned(sequence, bytes, dash + 1));
    }

    private static int writeUnsigned(long value, byte[] target, int at) {
        if (value >= 0) {
            return Integers.write(value, target, at);
        }
        int last = Integers.write(Long.divideUnsigned(value, 10), target, at);
        return Integers.write(Long.remainderUnsigned(value, 10), target, last);
    }

    StreamId load(Memory memory, long at) {
        return set(memory.getLong(at), memory.getLong(at + Long.BYTES));
    }

    void store(Memory memory, long at) {
        memory.putLong(at, millis);
        memory.putLong(at + Long.BYTES, sequence);
    }

    int compareTo(Memory memory, long at) {
        int order = Long.compareUnsigned(millis, memory.getLong(at));
        return order != 0 ? order : Long.compareUnsigned(sequence, memory.getLong(at + Long.BYTES));
    }

    @Override
    public int compareTo(StreamId other) {
        return millis != other.millis
                ? Long.compareUnsigned(millis, other.millis)
                : Long.compareUnsigned(sequence, other.sequence);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof StreamId that && millis == that.millis && sequence == that.sequence;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(millis) + Long.hashCode(sequence);
    }

    @Override
    public String toString() {
        return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);
    }
}
