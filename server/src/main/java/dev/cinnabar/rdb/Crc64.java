package dev.cinnabar.rdb;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;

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
        crc.update(bytes);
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

    public void update(Slice bytes) {
        update(bytes.array(), bytes.offset(), bytes.length());
    }

    public void update(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int at = offset;
        if (length >= 2 * ROUND_BYTES) {
            at += length & -ROUND_BYTES;
            updateInStrands(bytes, offset, at - ROUND_BYTES);
        }
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            value = remainder(PAST_A_WORD, value ^ LittleEndian.getLong(bytes, at));
        }
        int bits = (end - at) * Byte.SIZE;
        if (bits > 0) {
            value = (value >>> bits) ^ remainder(PAST_A_WORD, (value ^ LittleEndian.getPadded(bytes, at)) << -bits);
        }
    }

    /** The last round joins the strands. */
    private void updateInStrands(byte[] bytes, int from, int lastRound) {
        long first = value;
        long second = 0;
        long third = 0;
        long fourth = 0;
        for (int at = from; at < lastRound; at += ROUND_BYTES) {
            first = remainder(PAST_A_ROUND, first ^ word(bytes, at, 0));
            second = remainder(PAST_A_ROUND, second ^ word(bytes, at, 1));
            third = remainder(PAST_A_ROUND, third ^ word(bytes, at, 2));
            fourth = remainder(PAST_A_ROUND, fourth ^ word(bytes, at, 3));
        }
        long joined = remainder(PAST_A_WORD, first ^ word(bytes, lastRound, 0));
        joined = remainder(PAST_A_WORD, joined ^ second ^ word(bytes, lastRound, 1));
        joined = remainder(PAST_A_WORD, joined ^ third ^ word(bytes, lastRound, 2));
        value = remainder(PAST_A_WORD, joined ^ fourth ^ word(bytes, lastRound, 3));
    }

    private static long word(byte[] bytes, int round, int strand) {
        return LittleEndian.getLong(bytes, round + strand * Long.BYTES);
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
