package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Prefixed;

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
        long value = 0;
        for (int shift = 0; ; shift += VARINT_BITS) {
            int part = memory.getByte(at++);
            value |= (long) (part & ~MORE) << shift;
            if (part < MORE) {
                return value;
            }
        }
    }

    /** Returns the name's {@linkplain Weights weight}. */
    long writeName(Slice name) {
        at = Prefixed.write(memory, at, name);
        return Weights.of(name);
    }

    void readName(FieldSink sink) {
        int length = Prefixed.length(memory, at);
        at += Prefixed.size(length);
        sink.text(at - length, length);
    }

    /** Returns the value's {@linkplain Weights weight}. */
    long writeValue(Slice value) {
        long number = Integers.parse(value);
        if (Integers.isValid(number, value)) {
            int width = Memory.signedWidth(number);
            memory.putByte(at, LONGEST_SHORT_TEXT + width);
            memory.putSigned(at + 1, width, number);
            at += 1 + width;
            return Weights.ofNumber(number);
        }
        int length = value.length();
        if (length <= LONGEST_SHORT_TEXT) {
            memory.putByte(at++, length);
        } else {
            memory.putByte(at, LONG_TEXT);
            memory.putInt(at + 1, length);
            at += MAX_TAG_BYTES;
        }
        memory.write(at, value);
        at += length;
        return Weights.ofText(length);
    }

    void readValue(FieldSink sink) {
        int length = memory.getByte(at++);
        if (length == LONG_TEXT) {
            length = memory.getInt(at);
            at += Integer.BYTES;
        } else if (length > LONGEST_SHORT_TEXT) {
            int width = length - LONGEST_SHORT_TEXT;
            sink.number(memory.getSigned(at, width));
            at += width;
            return;
        }
        sink.text(at, length);
        at += length;
    }
}
