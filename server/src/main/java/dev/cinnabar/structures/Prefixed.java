package dev.cinnabar.structures;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;

/** A stored byte string behind its length: one byte below 255, otherwise 255 and four more. */
public final class Prefixed {
    private static final int LONG_FORM = 255;

    private Prefixed() {}

    public static int prefixBytes(int length) {
        return length < LONG_FORM ? 1 : 1 + Integer.BYTES;
    }

    public static int size(int length) {
        return prefixBytes(length) + length;
    }

    public static int length(Memory memory, long at) {
        int length = memory.getByte(at);
        return length < LONG_FORM ? length : memory.getInt(at + 1);
    }

    public static long end(Memory memory, long at) {
        return at + size(length(memory, at));
    }

    /** Returns the address after it. */
    public static long write(Memory memory, long at, Slice bytes) {
        int length = bytes.length();
        memory.putByte(at, Math.min(length, LONG_FORM));
        if (length >= LONG_FORM) {
            memory.putInt(at + 1, length);
        }
        memory.write(at + prefixBytes(length), bytes);
        return at + size(length);
    }

    public static Slice read(Memory memory, long at, Scratch scratch) {
        int length = length(memory, at);
        return memory.read(at + prefixBytes(length), length, scratch);
    }

    public static void send(Memory memory, long at, StringSink sink) {
        int length = length(memory, at);
        sink.bulk(memory, at + prefixBytes(length), length);
    }

    public static boolean equals(Memory memory, long at, Slice bytes) {
        return length(memory, at) == bytes.length() && memory.holds(at + prefixBytes(bytes.length()), bytes);
    }
}
