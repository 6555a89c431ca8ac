package dev.cinnabar.rdb;

import java.util.stream.LongStream;
import java.util.zip.Checksum;

/** CRC-64/Jones: reflected, starting from 0, with no final XOR. */
public final class Crc64 implements Checksum {
    private static final long POLYNOMIAL = 0x95ac9329ac4bc9b5L;
    private static final long[] REMAINDERS =
            LongStream.range(0, 256).map(Crc64::remainder).toArray();

    private long value;

    private static long remainder(long octet) {
        long bits = octet;
        for (int i = 0; i < Byte.SIZE; i++) {
            bits = (bits >>> 1) ^ (-(bits & 1) & POLYNOMIAL);
        }
        return bits;
    }

    public static long of(byte[] bytes, int offset, int length) {
        Crc64 crc = new Crc64();
        crc.update(bytes, offset, length);
        return crc.getValue();
    }

    @Override
    public void update(int octet) {
        value = REMAINDERS[((int) value ^ octet) & 0xff] ^ (value >>> Byte.SIZE);
    }

    @Override
    public void update(byte[] bytes, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            update(bytes[i]);
        }
    }

    @Override
    public long getValue() {
        return value;
    }

    @Override
    public void reset() {
        value = 0;
    }
}
