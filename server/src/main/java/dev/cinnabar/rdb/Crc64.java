package dev.cinnabar.rdb;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;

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
        long crc = value;
        int at = offset;
        for (int end = offset + (length & -Long.BYTES); at < end; at += Long.BYTES) {
            long word = crc ^ LittleEndian.getLong(bytes, at);
            crc = 0;
            for (int i = 0; i < Long.BYTES; i++) {
                crc ^= REMAINDERS[((Long.BYTES - 1 - i) << Byte.SIZE) | ((int) (word >>> (i * Byte.SIZE)) & 0xff)];
            }
        }
        for (; at < offset + length; at++) {
            crc = REMAINDERS[((int) crc ^ bytes[at]) & 0xff] ^ (crc >>> Byte.SIZE);
        }
        value = crc;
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
