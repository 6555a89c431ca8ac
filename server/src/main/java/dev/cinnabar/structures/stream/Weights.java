package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;

/**
 * The bytes that things take in a listpack, Redis's packed format. Approximate trimming removes whole blocks, so clients
 * can see where blocks end. Weighing ours by Redis's measure makes them end at the same entries.
 */
final class Weights {
    /** A listpack's header and end mark. */
    static final int EMPTY = 7;

    /** An element that holds a number from 0 to 127. */
    static final int SMALLEST = 2;

    private Weights() {}

    static long ofNumber(long value) {
        if (value >= 0 && value < 128) {
            return SMALLEST;
        }
        int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(value ^ (value >> 63));
        return bits <= 13 ? 3 : bits <= 32 ? 2 + Math.ceilDiv(bits, Byte.SIZE) : 10;
    }

    static long ofText(int length) {
        long encoded = (long) length + (length < 64 ? 1 : length < 4096 ? 2 : 5);
        int backLength =
                encoded < 128 ? 1 : encoded < 16_383 ? 2 : encoded < 2_097_151 ? 3 : encoded < 268_435_455 ? 4 : 5;
        return encoded + backLength;
    }

    static long of(Slice bytes) {
        long number = Integers.parse(bytes);
        return Integers.isValid(number, bytes) ? ofNumber(number) : ofText(bytes.length());
    }
}
