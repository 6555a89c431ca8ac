package dev.cinnabar.structures.bits;

import static dev.cinnabar.bytes.LittleEndian.getLong;
import static dev.cinnabar.bytes.LittleEndian.putLong;
import static dev.cinnabar.structures.bits.Bitmaps.CHUNK_BYTES;

import java.util.Arrays;

/**
 * One thread's buffers for combining equally long chunks of bitmaps. Chunks stay in the first-level cache, and each
 * step is a plain loop over arrays, which the JIT vectorises.
 */
public final class BitCombiner {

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

    /** Fills the start of {@code target} with the present chunk of one source. */
    public interface Sources {
        void read(int index, byte[] target, int length);
    }

    private final byte[] result = new byte[CHUNK_BYTES];
    private final byte[] source = new byte[CHUNK_BYTES];
    private final byte[] repeated = new byte[CHUNK_BYTES];

    /** The result holds until the next call. */
    public byte[] combine(Operation operation, Sources sources, int count, int length) {
        int end = Math.max(length, Bitmaps.VECTOR_RUN_BYTES); // What lies beyond the length does no harm.
        int first = operation.singlesOutFirst() ? 1 : 0;
        sources.read(first, result, length);
        if (operation == Operation.ONE) {
            Arrays.fill(repeated, 0, length, (byte) 0);
        }
        for (int index = first + 1; index < count; index++) {
            sources.read(index, source, length);
            if (operation == Operation.ONE) {
                addCommon(repeated, result, source, end);
            }
            switch (operation) {
                case AND -> and(result, 0, source, 0, end);
                case XOR -> xor(result, source, end);
                default -> addCommon(result, source, source, end);
            }
        }
        if (first == 1) {
            sources.read(0, source, length);
        }
        switch (operation) {
            case NOT -> and(result, -1, result, -1, end);
            case DIFF -> and(result, -1, source, 0, end);
            case DIFF1 -> and(result, 0, source, -1, end);
            case ANDOR -> and(result, 0, source, 0, end);
            case ONE -> and(result, 0, repeated, -1, end);
            default -> {}
        }
        return result;
    }

    /** A flip of -1 inverts its operand first. */
    private static void and(byte[] target, long targetFlip, byte[] other, long otherFlip, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(target, i, (getLong(target, i) ^ targetFlip) & (getLong(other, i) ^ otherFlip));
        }
    }

    private static void xor(byte[] target, byte[] other, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(target, i, getLong(target, i) ^ getLong(other, i));
        }
    }

    private static void addCommon(byte[] target, byte[] first, byte[] second, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(target, i, getLong(target, i) | (getLong(first, i) & getLong(second, i)));
        }
    }
}
