package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Prefixed;
import org.jspecify.annotations.Nullable;

/**
 * Reads or writes the parts of an entry one after another.
 *
 * <pre>
 * varint   seven bits to a byte, lowest first; the top bit says that more follow
 * name     a {@link Prefixed} string
 * value    tag 0..246: that many bytes    247..254: a number of 1..8 bytes    255: a 4-byte length, then the bytes
 * </pre>
 */
final class EntryCodec {
    static final int MAX_VARINT_BYTES = 10;

    /** The most that a name or a value takes beyond its text. */
    static final int MAX_TAG_BYTES = 1 + Integer.BYTES;

    private static final int LONGEST_SHORT_TEXT = 246;
    private static final int LONG_TEXT = 255;
    private static final int MORE = 0x80;
    private static final int VARINT_BITS = 7;

    private final Memory memory;
    private long at;

    EntryCodec(Memory memory) {
        this.memory = memory;
    }

    void moveTo(long address) {
        at = address;
    }

    long address() {
        return at;
    }

    void writeVarint(long value) {
        long rest = value;
        for (; (rest & -MORE) != 0; rest >>>= VARINT_BITS) {
            memory.putByte(at++, (int) rest | MORE);
        }
        memory.putByte(at++, (int) rest);
    }

    long readVarint() {
        int part = memory.getByte(at++);
        long value = part & ~MORE;
        for (int shift = VARINT_BITS; part >= MORE; shift += VARINT_BITS) {
            part = memory.getByte(at++);
            value |= (long) (part & ~MORE) << shift;
        }
        return value;
    }

    /** Returns the name's {@linkplain Weights weight}. */
    long writeName(Slice name) {
        at = Prefixed.write(memory, at, name);
        return Weights.of(name);
    }

    void sendName(@Nullable StringSink sink) {
        int length = Prefixed.length(memory, at);
        at += Prefixed.size(length);
        if (sink != null) {
            sink.bulk(memory, at - length, length);
        }
    }

    /** Returns the value's {@linkplain Weights weight}. */
    long writeValue(Slice value) {
        long number = Integers.parse(value);
        return Integers.isValid(number, value)
                ? writeNumber(number)
                : writeText(value.array(), value.offset(), value.length());
    }

    long writeValue(ItemList values, int index) {
        return values.isNumber(index)
                ? writeNumber(values.number(index))
                : writeText(values.array(), values.textOffset(index), values.textLength(index));
    }

    private long writeNumber(long number) {
        int width = Memory.signedWidth(number);
        memory.putByte(at, LONGEST_SHORT_TEXT + width);
        memory.putSigned(at + 1, width, number);
        at += 1 + width;
        return Weights.ofNumber(number);
    }

    private long writeText(byte[] bytes, int from, int length) {
        if (length <= LONGEST_SHORT_TEXT) {
            memory.putByte(at++, length);
        } else {
            memory.putByte(at, LONG_TEXT);
            memory.putInt(at + 1, length);
            at += MAX_TAG_BYTES;
        }
        memory.write(at, bytes, from, length);
        at += length;
        return Weights.ofText(length);
    }

    void sendValue(@Nullable StringSink sink) {
        int tag = memory.getByte(at++);
        boolean isNumber = tag > LONGEST_SHORT_TEXT && tag != LONG_TEXT;
        int length = isNumber ? tag - LONGEST_SHORT_TEXT : tag;
        if (tag == LONG_TEXT) {
            length = memory.getInt(at);
            at += Integer.BYTES;
        }
        if (sink != null && isNumber) {
            sink.bulk(memory.getSigned(at, length));
        } else if (sink != null) {
            sink.bulk(memory, at, length);
        }
        at += length;
    }
}
