package dev.cinnabar.structures.bits;

import static dev.cinnabar.bytes.LittleEndian.getLong;
import static dev.cinnabar.bytes.LittleEndian.putLong;

import dev.cinnabar.memory.Memory;
import java.util.Arrays;

/**
 * One thread's buffers for combining equally long chunks of bitmaps. Chunks stay in the first-level cache, and each
 * step is a plain loop from a stored source into an array. The JIT vectorises that, but no loop that also stores off the heap.
 */
public final class BitCombiner {
    /** Small enough for a few to stay in the first-level cache. */
    public static final int CHUNK_BYTES = 8 * 1024;

    public enum Operation {
        AND,
        OR,
        XOR,
        NOT,
        /** In the first source and in no other. */
        DIFF,
        /** In some other source but not in the first. */
        DIFF1,
        /** In the first source and in some other. */
        ANDOR,
        /** In exactly one source. */
        ONE;

        public boolean singlesOutFirst() {
            return this == DIFF || this == DIFF1 || this == ANDOR;
        }
    }

    public interface Sources {
        /** Where the present chunk of one source is, until the next call. So many bytes must be readable there. */
        long address(int index, int readableBytes);
    }

    private final Memory memory;
    private final byte[] result = new byte[CHUNK_BYTES];

    private final byte[] repeated = new byte[CHUNK_BYTES];

    public BitCombiner(Memory memory) {
        this.memory = memory;
    }

    /** The result holds until the next call. */
    public byte[] combine(Operation asked, Sources sources, int count, int length) {
        Operation operation = asked == Operation.ONE && count <= 2 ? Operation.XOR : asked;
        int end = Math.max(
                Math.ceilDiv(length, Long.BYTES) * Long.BYTES, Bitmaps.VECTOR_RUN_BYTES); // The surplus does no harm.
        int first = operation.singlesOutFirst() ? 1 : 0;
        memory.read(sources.address(first, end), result, 0, length);
        if (operation == Operation.ONE) {
            Arrays.fill(repeated, 0, length, (byte) 0);
        }
        for (int index = first + 1; index < count; index++) {
            long source = sources.address(index, end);
            switch (operation) {
                case AND -> and(0, source, 0, end);
                case XOR -> xor(source, end);
                case ONE -> addUnlessRepeated(source, end);
                default -> or(source, end);
            }
        }
        switch (operation) {
            case NOT -> invert(end);
            case DIFF -> and(-1, sources.address(0, end), 0, end);
            case DIFF1 -> and(0, sources.address(0, end), -1, end);
            case ANDOR -> and(0, sources.address(0, end), 0, end);
            default -> {}
        }
        return result;
    }

    /** A flip of -1 inverts its operand first. */
    private void and(long resultFlip, long source, long sourceFlip, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(result, i, (getLong(result, i) ^ resultFlip) & (memory.getLong(source + i) ^ sourceFlip));
        }
    }

    private void or(long source, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(result, i, getLong(result, i) | memory.getLong(source + i));
        }
    }

    private void xor(long source, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(result, i, getLong(result, i) ^ memory.getLong(source + i));
        }
    }

    private void invert(int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(result, i, ~getLong(result, i));
        }
    }

    private void addUnlessRepeated(long source, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            long bits = memory.getLong(source + i);
            long once = getLong(result, i);
            long twice = getLong(repeated, i) | (once & bits);
            putLong(repeated, i, twice);
            putLong(result, i, (once | bits) & ~twice);
        }
    }
}
