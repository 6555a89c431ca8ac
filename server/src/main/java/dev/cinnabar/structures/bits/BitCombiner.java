package dev.cinnabar.structures.bits;

import java.util.Arrays;

/**
 * One thread's buffers for combining equally long chunks of bitmaps. Chunks stay in the first-level cache, and each
 * step is a plain loop over arrays, which the JIT vectorises.
 */
public final class BitCombiner {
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

    /** Fills the start of {@code target} with the present chunk of one source. */
    public interface Sources {
        void read(int index, byte[] target, int length);
    }

    private final byte[] result = new byte[CHUNK_BYTES];
    private final byte[] source = new byte[CHUNK_BYTES];
    private final byte[] repeated = new byte[CHUNK_BYTES];

    /** The result holds until the next call. */
    public byte[] combine(Operation operation, Sources sources, int count, int length) {
        int first = operation.singlesOutFirst() ? 1 : 0;
        sources.read(first, result, length);
        if (operation == Operation.ONE) {
            Arrays.fill(repeated, 0, length, (byte) 0);
        }
        for (int index = first + 1; index < count; index++) {
            sources.read(index, source, length);
            switch (operation) {
                case AND -> and(length, 0, source, 0);
                case XOR -> xor(length);
                case ONE -> orNotingRepeats(length);
                default -> or(length);
            }
        }
        if (first == 1) {
            sources.read(0, source, length);
        }
        switch (operation) {
            case NOT -> and(length, -1, result, -1);
            case DIFF -> and(length, -1, source, 0);
            case DIFF1 -> and(length, 0, source, -1);
            case ANDOR -> and(length, 0, source, 0);
            case ONE -> and(length, 0, repeated, -1);
            default -> {}
        }
        return result;
    }

    /** A flip of -1 inverts its operand first. */
    private void and(int length, int resultFlip, byte[] other, int otherFlip) {
        for (int i = 0; i < length; i++) {
            result[i] = (byte) ((result[i] ^ resultFlip) & (other[i] ^ otherFlip));
        }
    }

    private void or(int length) {
        for (int i = 0; i < length; i++) {
            result[i] |= source[i];
        }
    }

    private void xor(int length) {
        for (int i = 0; i < length; i++) {
            result[i] ^= source[i];
        }
    }

    private void orNotingRepeats(int length) {
        for (int i = 0; i < length; i++) {
            repeated[i] |= (byte) (result[i] & source[i]);
        }
        or(length);
    }
}
