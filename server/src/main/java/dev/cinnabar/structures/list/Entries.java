package dev.cinnabar.structures.list;

import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;

/**
 * The stored form of an element: a head, the text if it is not an integer, and the size of those two, readable from the
 * right. It is the entry format of a Redis listpack, because {@code list-max-listpack-size} counts those bytes.
 *
 * <pre>
 * 0iiiiiii                 integer, 0 to 127
 * 110iiiii iiiiiiii        integer of 13 bits
 * 0xF1 to 0xF4, number     integer of 2, 3, 4 or 8 bytes
 * 10llllll                 text of up to 63 bytes
 * 1110llll llllllll        text of up to 4095 bytes
 * 0xF0, 4 bytes of length  longer text
 * </pre>
 *
 * The trailing size has seven bits in each byte, and the top bit set in all but its leftmost.
 */
final class Entries {
    private static final int SHORT_TEXT = 0x80;
    private static final int SMALL_INTEGER = 0xC0;
    private static final int MEDIUM_TEXT = 0xE0;
    private static final int LONG_TEXT = 0xF0;
    private static final int WIDEST_INTEGER = 0xF4;

    private static final int SHORT_TEXT_LIMIT = 1 << 6;
    private static final int MEDIUM_TEXT_LIMIT = 1 << 12;
    private static final int SMALL_INTEGER_BITS = 13;
    private static final int TRAILER_BITS = 7;
    private static final int MORE = 1 << TRAILER_BITS;

    private Entries() {}

    static long next(Memory memory, long at) {
        int tag = memory.getByte(at);
        if (isShortText(tag)) {
            return at + tag - SHORT_TEXT + 2;
        }
        return at + sizeWithTrailer(headBytes(tag) + (isText(tag) ? textLength(memory, at, tag) : 0));
    }

    /** Returns the next entry. */
    static long send(Memory memory, long at, StringSink sink) {
        int tag = memory.getByte(at);
        if (!isText(tag)) {
            sink.bulk(integer(memory, at, tag));
            return at + sizeWithTrailer(headBytes(tag));
        }
        int length = textLength(memory, at, tag);
        sink.bulk(memory, at + headBytes(tag), length);
        return at + sizeWithTrailer(headBytes(tag) + length);
    }

    /** The entry that ends at {@code end}. */
    static long previous(Memory memory, long end) {
        long at = end - 1;
        int part = memory.getByte(at);
        int size = part & (MORE - 1);
        for (int shift = TRAILER_BITS; part >= MORE; shift += TRAILER_BITS) {
            part = memory.getByte(--at);
            size |= (part & (MORE - 1)) << shift;
        }
        return at - size;
    }

    /** A tag is the first byte of an entry. */
    static boolean isText(int tag) {
        return isShortText(tag) || (tag >= MEDIUM_TEXT && tag <= LONG_TEXT);
    }

    static int headBytes(int tag) {
        if (tag < SMALL_INTEGER) {
            return 1;
        }
        if (tag <= LONG_TEXT) {
            return tag < LONG_TEXT ? 2 : 1 + Integer.BYTES;
        }
        return tag == WIDEST_INTEGER ? 1 + Long.BYTES : 2 + tag - LONG_TEXT;
    }

    static int textLength(Memory memory, long at, int tag) {
        if (tag < SMALL_INTEGER) {
            return tag - SHORT_TEXT;
        }
        return tag < LONG_TEXT ? ((tag - MEDIUM_TEXT) << Byte.SIZE) | memory.getByte(at + 1) : memory.getInt(at + 1);
    }

    static long integer(Memory memory, long at, int tag) {
        if (tag < SHORT_TEXT) {
            return tag;
        }
        if (tag < MEDIUM_TEXT) {
            int unused = Long.SIZE - SMALL_INTEGER_BITS;
            return ((((long) tag << Byte.SIZE) | memory.getByte(at + 1)) << unused) >> unused;
        }
        return memory.getSigned(at + 1, headBytes(tag) - 1);
    }

    static int tagOfText(int length) {
        if (length < SHORT_TEXT_LIMIT) {
            return SHORT_TEXT + length;
        }
        return length < MEDIUM_TEXT_LIMIT ? MEDIUM_TEXT + (length >> Byte.SIZE) : LONG_TEXT;
    }

    static int tagOfInteger(long value) {
        if (value >= 0 && value < SHORT_TEXT) {
            return (int) value;
        }
        long half = 1L << (SMALL_INTEGER_BITS - 1);
        if (value >= -half && value < half) {
            return SMALL_INTEGER + (int) ((value & (2 * half - 1)) >> Byte.SIZE);
        }
        return Math.min(LONG_TEXT + Memory.signedWidth(value) - 1, WIDEST_INTEGER);
    }

    /** Writes a head, whose number is the integer or the length of the text, and returns the address after it. */
    static long writeHead(Memory memory, long at, int tag, long number) {
        int bytes = headBytes(tag);
        memory.putByte(at, tag);
        memory.putSigned(at + 1, bytes - 1, number);
        return at + bytes;
    }

    static void writeTrailer(Memory memory, long at, int size) {
        int rest = size;
        for (int i = sizeWithTrailer(size) - size - 1; i > 0; i--) {
            memory.putByte(at + i, rest | MORE);
            rest >>>= TRAILER_BITS;
        }
        memory.putByte(at, rest);
    }

    static int sizeWithTrailer(int size) {
        return size + (size < MORE ? 1 : Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(size), TRAILER_BITS));
    }

    private static boolean isShortText(int tag) {
        return (tag & SMALL_INTEGER) == SHORT_TEXT;
    }
}
