package dev.cinnabar.structures.list;

import static dev.cinnabar.structures.ListpackTags.LONG_TEXT;
import static dev.cinnabar.structures.ListpackTags.MEDIUM_TEXT;
import static dev.cinnabar.structures.ListpackTags.MORE;
import static dev.cinnabar.structures.ListpackTags.SHORT_TEXT;
import static dev.cinnabar.structures.ListpackTags.SMALL_INTEGER;
import static dev.cinnabar.structures.ListpackTags.TRAILER_BITS;
import static dev.cinnabar.structures.ListpackTags.headBytes;
import static dev.cinnabar.structures.ListpackTags.isShortText;
import static dev.cinnabar.structures.ListpackTags.isText;
import static dev.cinnabar.structures.ListpackTags.trailerBytes;

import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.ListpackTags;

/**
 * The stored form of an element. It is that of a listpack (see {@link ListpackTags}), because {@code list-max-listpack-size}
 * counts those bytes.
 */
final class Entries {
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

    static int textLength(Memory memory, long at, int tag) {
        if (tag < SMALL_INTEGER) {
            return tag - SHORT_TEXT;
        }
        return tag < LONG_TEXT ? ListpackTags.mediumLength(tag, memory.getByte(at + 1)) : memory.getInt(at + 1);
    }

    static long integer(Memory memory, long at, int tag) {
        if (tag < SHORT_TEXT) {
            return tag;
        }
        if (tag < MEDIUM_TEXT) {
            return ListpackTags.smallInteger(tag, memory.getByte(at + 1));
        }
        return memory.getSigned(at + 1, headBytes(tag) - 1);
    }

    /** Writes a head, whose number is the integer or the length of the text, and returns the address after it. */
    static long writeHead(Memory memory, long at, int tag, long number) {
        int bytes = headBytes(tag);
        memory.putByte(at, tag);
        memory.putSigned(at + 1, bytes - 1, number);
        return at + bytes;
    }

    static void writeTrailer(Memory memory, long at, int size) {
        if (size < MORE) {
            memory.putByte(at, size);
        } else {
            memory.putSigned(at, trailerBytes(size), ListpackTags.trailer(size));
        }
    }

    static int sizeWithTrailer(int size) {
        return size + trailerBytes(size);
    }
}
