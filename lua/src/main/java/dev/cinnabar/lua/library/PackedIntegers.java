package dev.cinnabar.lua.library;

import dev.cinnabar.lua.LuaString;

/** Reads integers of any width in bytes, keeping their low 64 bits. */
final class PackedIntegers {
    private PackedIntegers() {}

    static long unsigned(LuaString data, int offset, int width, boolean bigEndian) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << Byte.SIZE | data.byteAt(offset + (bigEndian ? i : width - 1 - i));
        }
        return value;
    }

    static long extendSign(long value, int width) {
        int spare = Math.max(0, Long.SIZE - width * Byte.SIZE);
        return value << spare >> spare;
    }
}
