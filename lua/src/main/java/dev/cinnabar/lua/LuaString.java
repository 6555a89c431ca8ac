package dev.cinnabar.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable string of bytes. */
public final class LuaString implements Comparable<LuaString> {
    public static final LuaString EMPTY = new LuaString(new byte[0]);

    private final byte[] bytes;
    private int hash;

    /** Takes the array over: the caller must not change it afterwards. */
    public LuaString(byte[] bytes) {
        this.bytes = bytes;
    }

    public static LuaString of(String text) {
        return new LuaString(text.getBytes(ISO_8859_1));
    }

    public static LuaString copyOf(byte[] source, int from, int to) {
        return new LuaString(Arrays.copyOfRange(source, from, to));
    }

    /** The content itself, for reading only. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return bytes.length;
    }

    public int byteAt(int index) {
        return bytes[index] & 0xff;
    }

    public LuaString substring(int from, int to) {
        return to - from == bytes.length ? this : copyOf(bytes, from, to);
    }

    /** Where the first zero byte at or after {@code from} is, or else the length. */
    public int terminator(int from) {
        int end = from;
        while (end < bytes.length && bytes[end] != 0) {
            end++;
        }
        return end;
    }

    /** What C sees of this string: many of Lua's messages and formats stop at a zero byte. */
    public String toCString() {
        return new String(bytes, 0, terminator(0), ISO_8859_1);
    }

    /** The hash that Redis's Lua uses, because it decides the order of {@code pairs}. */
    @Override
    public int hashCode() {
        int result = hash;
        if (result == 0) {
            result = bytes.length;
            for (int i = bytes.length - 1; i >= 0; i--) {
                result ^= (result << 5) + (result >>> 2) + byteAt(i);
            }
            hash = result;
        }
        return result;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof LuaString string && Arrays.equals(bytes, string.bytes));
    }

    @Override
    public int compareTo(LuaString other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public String toString() {
        return new String(bytes, ISO_8859_1);
    }
}
