package dev.cinnabar.structures.bits;

import static dev.cinnabar.bytes.LittleEndian.getLong;
import static dev.cinnabar.bytes.LittleEndian.putLong;

import dev.cinnabar.memory.Memory;
import java.util.Arrays;

/**
 * One thread's buffers for combining equally long chunks of bitmaps. Chunks stay in the first-level cache, and each
 * step is a plain loop from two stored operands into an array. The JIT vectorises that, but no loop that also stores off the heap.
 */
public final class BitCombiner {
    /** Small enough for a few to stay in the first-level cache. */
    public static final int CHUNK_BYTES = 8 * 1024;

    public static final int WORKSPACE_BYTES = 2 * CHUNK_BYTES;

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
        /** Where so many bytes from the present chunk of one source can be read: in place, or else copied to {@code spare}. */
        long address(int index, int readableBytes, long spare);
    }

    private final Memory memory;
    private final byte[] result = new byte[CHUNK_BYTES];

    private final byte[] repeated = new byte[CHUNK_BYTES];

    public BitCombiner(Memory memory) {
        this.memory = memory;
    }

    /** The result holds until the next call. {@code workspace} is a block of {@link #WORKSPACE_BYTES}. */
    public byte[] combine(Operation asked, Sources sources, int count, int length, long workspace) {
        Operation operation = asked == Operation.ONE && count <= 2 ? Operation.XOR : asked;
        int end = Math.max(
                Math.ceilDiv(length, Long.BYTES) * Long.BYTES, Bitmaps.VECTOR_RUN_BYTES); // The surplus does no harm.
        int first = operation.singlesOutFirst() ? 1 : 0;
        long left = sources.address(first, end, workspace);
        if (count == 1) {
            long flip = operation == Operation.NOT ? -1 : 0;
            and(left, flip, left, flip, end);
        } else if (operation == Operation.ONE) {
            Arrays.fill(repeated, 0, length, (byte) 0);
        }
        for (int step = 1; step < count; step++) {
            if (step > 1) {
                memory.write(workspace, result, 0, length);
                left = workspace;
            }
            int index = (first + step) % count; // A source that is singled out comes last.
            apply(
                    index > 0 && first > 0 ? Operation.OR : operation,
                    left,
                    sources.address(index, end, workspace + CHUNK_BYTES),
                    end);
        }
        return result;
    }

    private void apply(Operation operation, long left, long right, int end) {
        switch (operation) {
            case DIFF -> and(left, -1, right, 0, end);
            case DIFF1 -> and(left, 0, right, -1, end);
            case OR -> or(left, right, end);
            case XOR -> xor(left, right, end);
            case ONE -> addUnlessRepeated(left, right, end);
            default -> and(left, 0, right, 0, end);
        }
    }

    /** A flip of -1 inverts its operand first. */
    private void and(long left, long leftFlip, long right, long rightFlip, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(result, i, (memory.getLong(left + i) ^ leftFlip) & (memory.getLong(right + i) ^ rightFlip));
        }
    }

    private void or(long left, long right, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(result, i, memory.getLong(left + i) | memory.getLong(right + i));
        }
    }

    private void xor(long left, long right, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            putLong(result, i, memory.getLong(left + i) ^ memory.getLong(right + i));
        }
    }

    private void addUnlessRepeated(long left, long right, int end) {
        for (int i = 0; i < end; i += Long.BYTES) {
            long once = memory.getLong(left + i);
            long bits = memory.getLong(right + i);
            long twice = getLong(repeated, i) | (once & bits);
            putLong(repeated, i, twice);
            putLong(result, i, (once | bits) & ~twice);
        }
    }
}
