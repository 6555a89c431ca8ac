package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** CRC-64/Jones: reflected, starting from 0, with no final XOR. So the CRC of two texts' XOR is the XOR of their CRCs. */
public final class Crc64 {
    private static final long POLYNOMIAL = 0x95ac9329ac4bc9b5L;

    /** At {@code 256 * n + b}, the remainder of byte b followed by n zero bytes. */
    private static final long[] REMAINDERS = new long[Long.BYTES << Byte.SIZE];

    static {
        for (int i = 0; i < REMAINDERS.length; i++) {
            long bits = i < 256 ? i : REMAINDERS[i - 256];
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                bits = timesX(bits);
            }
            REMAINDERS[i] = bits;
        }
    }

    private static final int LANE_BYTES = 4096;
    private static final long LANE_FACTOR = withZeros(Long.MIN_VALUE, LANE_BYTES);

    private long value;

    public Crc64() {}

    /** Goes on from text that had this CRC. */
    Crc64(long value) {
        this.value = value;
    }

    public static long of(Slice bytes) {
        Crc64 crc = new Crc64();
        crc.update(bytes.array(), bytes.offset(), bytes.length());
        return crc.getValue();
    }

    /** The CRC of a text followed by so many zero bytes, in logarithmic time. */
    public static long withZeros(long crc, long zeros) {
        long result = crc;
        long factor = Long.MIN_VALUE >>> Byte.SIZE; // x to the eighth.
        for (long rest = zeros; rest != 0; rest >>>= 1) {
            if ((rest & 1) != 0) {
                result = multiply(result, factor);
            }
            factor = multiply(factor, factor);
        }
        return result;
    }

    public void update(byte[] bytes, int offset, int length) {
        update(ByteBuffer.wrap(bytes, offset, length));
    }

    /** Leaves the buffer's position as it is. */
    public void update(ByteBuffer source) {
        ByteBuffer bytes = source.slice().order(ByteOrder.LITTLE_ENDIAN);
        int at = 0;
        for (; bytes.limit() - at >= 3 * LANE_BYTES; at += 3 * LANE_BYTES) {
            updateInLanes(bytes, at);
        }
        for (; bytes.limit() - at >= Long.BYTES; at += Long.BYTES) {
            value = remainder(value ^ bytes.getLong(at));
        }
        for (; at < bytes.limit(); at++) {
            value = REMAINDERS[((int) value ^ bytes.get(at)) & 0xff] ^ (value >>> Byte.SIZE);
        }
    }

    /** Each step needs the result of the last, so the processor is given three texts to work on side by side. */
    private void updateInLanes(ByteBuffer bytes, int from) {
        long first = value;
        long second = 0;
        long third = 0;
        for (int at = from; at < from + LANE_BYTES; at += Long.BYTES) {
            first = remainder(first ^ bytes.getLong(at));
            second = remainder(second ^ bytes.getLong(at + LANE_BYTES));
            third = remainder(third ^ bytes.getLong(at + 2 * LANE_BYTES));
        }
        value = multiply(multiply(first, LANE_FACTOR) ^ second, LANE_FACTOR) ^ third;
    }

    private static long remainder(long word) {
        int low = (int) word;
        int high = (int) (word >>> Integer.SIZE);
        return REMAINDERS[0x700 + (low & 0xff)]
                ^ REMAINDERS[0x600 + ((low >>> 8) & 0xff)]
                ^ REMAINDERS[0x500 + ((low >>> 16) & 0xff)]
                ^ REMAINDERS[0x400 + (low >>> 24)]
                ^ REMAINDERS[0x300 + (high & 0xff)]
                ^ REMAINDERS[0x200 + ((high >>> 8) & 0xff)]
                ^ REMAINDERS[0x100 + ((high >>> 16) & 0xff)]
                ^ REMAINDERS[high >>> 24];
    }

    public long getValue() {
        return value;
    }

    private static long multiply(long left, long right) {
        long product = 0;
        for (long bits = left, term = right; bits != 0; bits <<= 1, term = timesX(term)) {
            product ^= (bits >> 63) & term;
        }
        return product;
    }

    private static long timesX(long polynomial) {
        return (polynomial >>> 1) ^ (-(polynomial & 1) & POLYNOMIAL);
    }
}
