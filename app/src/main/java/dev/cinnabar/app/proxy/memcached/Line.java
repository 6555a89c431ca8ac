package dev.cinnabar.app.proxy.memcached;

import dev.cinnabar.bytes.ByteSearch;
import dev.cinnabar.bytes.Slice;

/** Walks the words of one line, which have one or more spaces between them. It is reused, and allocates nothing. */
final class Line {
    static final int NOT_FOUND = -1;

    /** What {@link #number} gives for a word that is none. */
    static final long NO_NUMBER = Long.MAX_VALUE;

    private static final int MOST_DIGITS = 18;

    private final Slice word = new Slice();
    private int at;
    private int stop;

    /** Returns the index after the first line feed, or {@link #NOT_FOUND}. */
    static int endOf(byte[] bytes, int from, int to) {
        int feed = ByteSearch.indexOf((byte) '\n', bytes, from, to);
        return feed < to ? feed + 1 : NOT_FOUND;
    }

    static boolean isBreakBefore(byte[] bytes, int end) {
        return bytes[end - 2] == '\r' && bytes[end - 1] == '\n';
    }

    /** Stands before the first word of a line that ends in a line feed, with or without a carriage return. */
    void open(byte[] bytes, int from, int end) {
        word.wrap(bytes, from, 0);
        at = from;
        stop = end - from >= 2 && isBreakBefore(bytes, end) ? end - 2 : end - 1;
    }

    /** Moves to the next word, which is empty past the last. Returns whether there was one. */
    boolean next() {
        byte[] bytes = word.array();
        int start = at;
        while (start < stop && bytes[start] == ' ') {
            start++;
        }
        int end = ByteSearch.indexOf((byte) ' ', bytes, start, stop);
        at = end;
        word.wrap(bytes, start, end - start);
        return end > start;
    }

    Slice word() {
        return word;
    }

    int wordEnd() {
        return at;
    }

    boolean is(byte[] expected) {
        if (word.length() != expected.length) {
            return false;
        }
        for (int index = 0; index < expected.length; index++) {
            if (word.byteAt(index) != expected[index]) {
                return false;
            }
        }
        return true;
    }

    /** The word as a number without a sign, from its byte at this index on. It may have leading zeros. */
    long number(int first) {
        if (word.length() <= first || word.length() - first > MOST_DIGITS) {
            return NO_NUMBER;
        }
        long number = 0;
        for (int index = first; index < word.length(); index++) {
            int digit = word.byteAt(index) - '0';
            if (digit < 0 || digit > 9) {
                return NO_NUMBER;
            }
            number = 10 * number + digit;
        }
        return number;
    }

    /** Lets go of the array, which may be large. */
    void close() {
        word.clear();
    }
}
