package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Values;
import org.jspecify.annotations.Nullable;

/** Writes values as MessagePack, each in its shortest form. What has no form, or is nested too deeply, becomes nil. */
record MessagePackEncoder(LuaState lua, Buffer output) {
    static final int FIXED_MAP = 0x80;
    static final int FIXED_ARRAY = 0x90;
    static final int FIXED_STRING = 0xa0;
    static final int NIL = 0xc0;
    static final int FALSE = 0xc2;
    static final int TRUE = 0xc3;
    static final int FLOAT = 0xca;
    static final int DOUBLE = 0xcb;
    // Each tag below is followed by the tags of the same type at twice, four times... its width.
    static final int UNSIGNED_8 = 0xcc;
    static final int SIGNED_8 = 0xd0;
    static final int STRING_8 = 0xd9;
    static final int ARRAY_16 = 0xdc;
    static final int MAP_16 = 0xde;
    static final int FIXED_NEGATIVE = 0xe0;

    private static final int MAX_NESTING = 16;

    void value(@Nullable Object value, int depth) {
        lua.spend(1);
        switch (value) {
            case LuaString string -> {
                header(FIXED_STRING, 32, STRING_8, 1, string.length());
                output.add(string);
            }
            case Double number -> number(number);
            case Boolean truth -> output.add(truth ? TRUE : FALSE);
            case LuaTable table when depth < MAX_NESTING -> table(table, depth + 1);
            case null, default -> output.add(NIL);
        }
    }

    private void number(double number) {
        long whole = Values.truncate(number);
        if ((double) whole == number) {
            integer(whole);
        } else if ((float) number == number) {
            tagged(FLOAT, Float.floatToRawIntBits((float) number), Float.BYTES);
        } else {
            tagged(DOUBLE, Double.doubleToRawLongBits(number), Double.BYTES);
        }
    }

    private void integer(long value) {
        if (value >= 0) {
            header(0, 128, UNSIGNED_8, 1, value);
        } else if (value >= -32) {
            output.add((int) value);
        } else {
            int doublings = value == (byte) value ? 0 : value == (short) value ? 1 : value == (int) value ? 2 : 3;
            tagged(SIGNED_8 + doublings, value, 1 << doublings);
        }
    }

    private void table(LuaTable table, int depth) {
        int count = 0;
        double largest = 0;
        for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.next(at)) {
            count++;
            largest = table.keyAt(at) instanceof Double key && key >= 1 && key == key.intValue()
                    ? Math.max(largest, key)
                    : Double.POSITIVE_INFINITY;
        }
        if (largest == count) {
            header(FIXED_ARRAY, 16, ARRAY_16, 2, count);
            for (int index = 1; index <= count; index++) {
                value(table.get(index), depth);
            }
            return;
        }
        header(FIXED_MAP, 16, MAP_16, 2, count);
        for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.next(at)) {
            value(table.keyAt(at), depth);
            value(table.valueAt(at), depth);
        }
    }

    /** Writes a size inside the fixed tag if it is below the limit, else after the tag of the least width that fits. */
    private void header(int fixedTag, int fixedLimit, int firstTag, int firstWidth, long size) {
        if (size < fixedLimit) {
            output.add(fixedTag | (int) size);
            return;
        }
        int tag = firstTag;
        int width = firstWidth;
        for (; width < Long.BYTES && size >>> (width * Byte.SIZE) != 0; width *= 2) {
            tag++;
        }
        tagged(tag, size, width);
    }

    private void tagged(int tag, long value, int width) {
        output.add(tag);
        output.addInteger(value, width, true);
    }
}
