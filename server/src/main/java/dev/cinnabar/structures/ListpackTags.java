package dev.cinnabar.structures;

import dev.cinnabar.memory.Memory;

/**
 * The coding of an element in a listpack, Redis's packed format. RDB holds listpacks, lists are stored so, and the limits of
 * lists and streams count these bytes. An element is a head, which starts with a tag; its text, unless it is an integer; and
 * a trailer.
 *
 * <pre>
 * 0iiiiiii                 integer, 0 to 127             10llllll             text of up to 63 bytes
 * 110iiiii iiiiiiii        integer of 13 bits            1110llll llllllll    text of up to 4095 bytes
 * f1 to f4, integer        of 2, 3, 4 or 8 bytes         f0, 4 bytes          longer text
 * </pre>
 *
 * The trailer is the size of the rest, for reading backwards: seven bits in each byte, and the top bit set in all but the first.
 */
public final class ListpackTags {
    public static final int SHORT_TEXT = 0x80;
    public static final int SMALL_INTEGER = 0xc0;
    public static final int MEDIUM_TEXT = 0xe0;
    public static final int LONG_TEXT = 0xf0;
    public static final int WIDEST_INTEGER = 0xf4;

    public static final int TRAILER_BITS = 7;
    public static final int MORE = 1 << TRAILER_BITS;

    private static final int SHORT_TEXT_LIMIT = 1 << 6;
    private static final int MEDIUM_TEXT_LIMIT = 1 << 12;
    private static final int SMALL_INTEGER_BITS = 13;

    private ListpackTags() {}

    public static int ofText(int length) {
        if (length < SHORT_TEXT_LIMIT) {
            return SHORT_TEXT + length;
        }
        return length < MEDIUM_TEXT_LIMIT ? MEDIUM_TEXT + (length >> Byte.SIZE) : LONG_TEXT;
    }

    public static int ofInteger(long value) {
        if (value >= 0 && value < SHORT_TEXT) {
            return (int) value;
        }
        long half = 1L << (SMALL_INTEGER_BITS - 1);
        if (value >= -half && value < half) {
            return SMALL_INTEGER + (int) ((value & (2 * half - 1)) >> Byte.SIZE);
        }
        return Math.min(LONG_TEXT + Memory.signedWidth(value) - 1, WIDEST_INTEGER);
    }

    public static boolean isShortText(int tag) {
        return (tag & SMALL_INTEGER) == SHORT_TEXT;
    }

    public static boolean isText(int tag) {
        return isShortText(tag) || (tag >= MEDIUM_TEXT && tag <= LONG_TEXT);
    }

    /** What follows the tag in a head is the low bytes of the integer or the length, lowest first. */
    public static int headBytes(int tag) {
        if (tag < SMALL_INTEGER) {
            return 1;
        }
        if (tag <= LONG_TEXT) {
            return tag < LONG_TEXT ? 2 : 1 + Integer.BYTES;
        }
        return tag == WIDEST_INTEGER ? 1 + Long.BYTES : 2 + tag - LONG_TEXT;
    }

    public static int smallInteger(int tag, int nextByte) {
        int unused = Integer.SIZE - SMALL_INTEGER_BITS;
        return (((tag << Byte.SIZE) | nextByte) << unused) >> unused;
    }

    public static int mediumLength(int tag, int nextByte) {
        return ((tag - MEDIUM_TEXT) << Byte.SIZE) | nextByte;
    }

    public static int trailerBytes(int size) {
        return size < MORE ? 1 : Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(size), TRAILER_BITS);
    }

    /** Its first byte is the lowest. */
    public static long trailer(int size) {
        long trailer = 0;
        int rest = size;
        for (; rest >= MORE; rest >>>= TRAILER_BITS) {
            trailer = (trailer | MORE | (rest % MORE)) << Byte.SIZE;
        }
        return trailer | rest;
    }

    /** With head and trailer. */
    public static int sizeOfText(int length) {
        int size = headBytes(ofText(length)) + length;
        return size + trailerBytes(size);
    }

    /** With the trailer. */
    public static int sizeOfInteger(long value) {
        return headBytes(ofInteger(value)) + 1;
    }
}
