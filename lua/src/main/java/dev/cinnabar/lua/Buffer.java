package dev.cinnabar.lua;

import java.util.Arrays;

/** Builds a string, within the state's memory limit. */
public final class Buffer {
    private final LuaState lua;
    private byte[] bytes = new byte[64];
    private int length;

    public Buffer(LuaState lua) {
        this.lua = lua;
    }

    public int length() {
        return length;
    }

    public void add(int value) {
        makeRoom(1);
        bytes[length++] = (byte) value;
    }

    public void add(byte[] source, int from, int to) {
        makeRoom(to - from);
        System.arraycopy(source, from, bytes, length, to - from);
        length += to - from;
    }

    public void add(LuaString string) {
        add(string.bytes(), 0, string.length());
    }

    public void add(String text) {
        makeRoom(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[length++] = (byte) text.charAt(i);
        }
    }

    /** Adds the low {@code size} bytes of a number; those beyond its eight are zero. */
    public void addInteger(long value, int size, boolean bigEndian) {
        for (int i = 0; i < size; i++) {
            int significance = bigEndian ? size - 1 - i : i;
            add(significance < Long.BYTES ? (int) (value >>> (significance * Byte.SIZE)) : 0);
        }
    }

    private void makeRoom(int extra) {
        if (extra > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, lua.reserve(Math.max((long) length + extra, length * 3L / 2 + 64)));
        }
    }

    public LuaString toLuaString() {
        return LuaString.copyOf(bytes, 0, lua.reserve(length));
    }
}
