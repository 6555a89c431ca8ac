package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.structures.ListpackTags;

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
        return ListpackTags.sizeOfInteger(value);
    }

    static long ofText(int length) {
        return ListpackTags.sizeOfText(length);
    }

    static long of(Slice bytes) {
        long number = Integers.parse(bytes);
        return Integers.isValid(number, bytes) ? ofNumber(number) : ofText(bytes.length());
    }
}
