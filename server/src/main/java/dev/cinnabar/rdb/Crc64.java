package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** CRC-64/Jones: reflected, starting from 0, with no final XOR. So the CRC of two texts' XOR is the XOR of their CRCs. */
public final class Crc64 {
    private static final long POLYNOMIAL = 0x95ac9329ac4bc9b5L;

    /** Each step needs the result of the last, so the words are dealt to so many strands, which advance side by side. */
    private static final int STRANDS = 4;

    private static final int ROUND_BYTES = STRANDS * Long.BYTES;

    private static final long[] PAST_A_WORD = remainders(0);
    private static final long[] PAST_A_ROUND = remainders(ROUND_BYTES - Long.BYTES);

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
        if (bytes.limit() >= 2 * ROUND_BYTES) {
            at = bytes.limit() & -ROUND_BYTES;
            updateInStrands(bytes, at - ROUND_BYTES);
        }
        for (; bytes.limit() - at >= Long.BYTES; at += Long.BYTES) {
            value = remainder(PAST_A_WORD, value ^ bytes.getLong(at));
        }
        for (; at < bytes.limit(); at++) {
            value = PAST_A_WORD[((int) value ^ bytes.get(at)) & 0xff] ^ (value >>> Byte.SIZE);
        }
    }

    /** The last round joins the strands. */
    private void updateInStrands(ByteBuffer bytes, int lastRound) {
        long first = value;
        long second = 0;
        long third = 0;
        long fourth = 0;
        for (int at = 0; at < lastRound; at += ROUND_BYTES) {
            first = remainder(PAST_A_ROUND, first ^ bytes.getLong(at));
            second = remainder(PAST_A_ROUND, second ^ bytes.getLong(at + Long.BYTES));
            third = remainder(PAST_A_ROUND, third ^ bytes.getLong(at + 2 * Long.BYTES));
            fourth = remainder(PAST_A_ROUND, fourth ^ bytes.getLong(at + 3 * Long.BYTES));
        }
        long joined = remainder(PAST_A_WORD, first ^ bytes.getLong(lastRound));
        joined = remainder(PAST_A_WORD, joined ^ second ^ bytes.getLong(lastRound + Long.BYTES));
        joined = remainder(PAST_A_WORD, joined ^ third ^ bytes.getLong(lastRound + 2 * Long.BYTES));
        value = remainder(PAST_A_WORD, joined ^ fourth ^ bytes.getLong(lastRound + 3 * Long.BYTES));
    }

    private static long remainder(long[] table, long word) {
        int low = (int) word;
        int high = (int) (word >>> Integer.SIZE);
        return table[0x700 + (low & 0xff)]
                ^ table[0x600 + ((low >>> 8) & 0xff)]
                ^ table[0x500 + ((low >>> 16) & 0xff)]
                ^ table[0x400 + (low >>> 24)]
                ^ table[0x300 + (high & 0xff)]
                ^ table[0x200 + ((high >>> 8) & 0xff)]
                ^ table[0x100 + ((high >>> 16) & 0xff)]
                ^ table[high >>> 24];
    }

    /** At {@code 256 * n + b}, the remainder of byte b followed by n zero bytes, and so many more. */
    private static long[] remainders(int moreZeros) {
        long[] table = new long[Long.BYTES << Byte.SIZE];
        for (int i = 0; i < table.length; i++) {
            table[i] = i < 256 ? i : table[i - 256];
            for (int bits = Byte.SIZE * (i < 256 ? 1 + moreZeros : 1); bits > 0; bits--) {
                table[i] = timesX(table[i]);
            }
        }
        return table;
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
