package dev.cinnabar.structures.bits;

import dev.cinnabar.memory.Memory;

/** Counts and finds bits in a run of bytes. Bit 0 is the highest of the first byte, and ranges include both ends. */
public final class Bitmaps {
    /** So that the count of one run fits an int. */
    private static final int MOST_COUNTED_BYTES = 1 << 20;
    /** The JIT vectorises a loop only if it has mostly seen it run long, so such loops never get less than this. */
    static final int VECTOR_RUN_BYTES = 1024;

    /** Words that are searched together, with no branch between them. */
    private static final int STRIDE_WORDS = 8;

    private Bitmaps() {}

    public static long count(Memory memory, long address, long firstBit, long lastBit) {
        long from = address + (firstBit >>> 3);
        long last = address + (lastBit >>> 3);
        int bulk = (int) (last + 1 - from) & -VECTOR_RUN_BYTES;
        long count = 0;
        for (int done = 0, step; done < bulk; done += step) {
            step = Math.min(bulk - done, MOST_COUNTED_BYTES);
            count += countRun(memory, from + done, step);
        }
        long at = from + bulk;
        for (; at + Long.BYTES <= last + 1; at += Long.BYTES) {
            count += Long.bitCount(memory.getLong(at));
        }
        for (; at <= last; at++) {
            count += Integer.bitCount(memory.getByte(at));
        }
        return count
                - Integer.bitCount(memory.getByte(from) & ~fromBit(firstBit))
                - Integer.bitCount(memory.getByte(last) & ~upToBit(lastBit));
    }

    private static int countRun(Memory memory, long address, int length) {
        int count = 0;
        for (int i = 0; i < length; i += Integer.BYTES) {
            count += Integer.bitCount(memory.getInt(address + i));
        }
        return count;
    }

    /** The first position in the range that holds {@code bit}, or -1. */
    public static long find(Memory memory, long address, long firstBit, long lastBit, int bit) {
        long unwanted = bit - 1L;
        long at = address + (firstBit >>> 3);
        long last = address + (lastBit >>> 3);
        int found = (memory.getByte(at) ^ (int) unwanted) & fromBit(firstBit);
        if (found == 0) {
            at = skip(memory, at + 1, last, unwanted) - 1;
        }
        while (found == 0 && at < last) {
            found = (memory.getByte(++at) ^ (int) unwanted) & 0xFF;
        }
        long position = (at - address) * Byte.SIZE + Integer.numberOfLeadingZeros(found) - (Integer.SIZE - Byte.SIZE);
        return position <= lastBit ? position : -1;
    }

    private static long skip(Memory memory, long from, long last, long unwanted) {
        long at = from;
        for (; at + STRIDE_WORDS * Long.BYTES <= last; at += STRIDE_WORDS * Long.BYTES) {
            long different = 0;
            for (int i = 0; i < STRIDE_WORDS; i++) {
                different |= memory.getLong(at + (long) i * Long.BYTES) ^ unwanted;
            }
            if (different != 0) {
                break;
            }
        }
        while (at + Long.BYTES <= last && memory.getLong(at) == unwanted) {
            at += Long.BYTES;
        }
        return at;
    }

    /** Reads an unsigned field of 1 to 64 bits. Bits beyond the {@code length} bytes are zero. */
    public static long get(Memory memory, long address, int length, long firstBit, int width) {
        long value = 0;
        for (long bit = firstBit, end = firstBit + width; bit < end; ) {
            int taken = (int) Math.min(Byte.SIZE - (bit & 7), end - bit);
            int whole = bit >>> 3 < length ? memory.getByte(address + (bit >>> 3)) : 0;
            value = (value << taken) | ((whole & fromBit(bit)) >>> (Byte.SIZE - (bit & 7) - taken));
            bit += taken;
        }
        return value;
    }

    /** Writes the low {@code width} bits of the value. */
    public static void set(Memory memory, long address, long firstBit, int width, long value) {
        for (long bit = firstBit, end = firstBit + width; bit < end; ) {
            long next = Math.min((bit | 7) + 1, end);
            int mask = fromBit(bit) & upToBit(next - 1);
            int piece = (int) (value >>> (end - next)) << (int) (-next & 7);
            long at = address + (bit >>> 3);
            memory.putByte(at, (memory.getByte(at) & ~mask) | (piece & mask));
            bit = next;
        }
    }

    private static int fromBit(long bit) {
        return 0xFF >>> (int) (bit & 7);
    }

    private static int upToBit(long bit) {
        return (0xFF80 >>> (int) (bit & 7)) & 0xFF;
    }
}
