package dev.cinnabar.lua.library;

import static dev.cinnabar.lua.library.MessagePackEncoder.ARRAY_16;
import static dev.cinnabar.lua.library.MessagePackEncoder.DOUBLE;
import static dev.cinnabar.lua.library.MessagePackEncoder.FALSE;
import static dev.cinnabar.lua.library.MessagePackEncoder.FIXED_ARRAY;
import static dev.cinnabar.lua.library.MessagePackEncoder.FIXED_MAP;
import static dev.cinnabar.lua.library.MessagePackEncoder.FIXED_NEGATIVE;
import static dev.cinnabar.lua.library.MessagePackEncoder.FIXED_STRING;
import static dev.cinnabar.lua.library.MessagePackEncoder.FLOAT;
import static dev.cinnabar.lua.library.MessagePackEncoder.MAP_16;
import static dev.cinnabar.lua.library.MessagePackEncoder.NIL;
import static dev.cinnabar.lua.library.MessagePackEncoder.SIGNED_8;
import static dev.cinnabar.lua.library.MessagePackEncoder.STRING_8;
import static dev.cinnabar.lua.library.MessagePackEncoder.TRUE;
import static dev.cinnabar.lua.library.MessagePackEncoder.UNSIGNED_8;

import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import org.jspecify.annotations.Nullable;

/** Reads MessagePack values. Like Redis, it knows neither the binary nor the extension types. */
final class MessagePackDecoder {
    /** Redis also says this of maps that are nested too deeply. */
    static final String TOO_MANY_VALUES =
            "stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)";

    private static final int MAX_DEPTH = 4000;

    private final LuaState lua;
    private final LuaString input;
    private int position;

    MessagePackDecoder(LuaState lua, LuaString input, int position) {
        this.lua = lua;
        this.input = input;
        this.position = position;
    }

    int position() {
        return position;
    }

    @Nullable
    Object value(int depth) {
        lua.spend(1);
        int tag = (int) unsigned(1);
        if (tag < FIXED_MAP || tag >= FIXED_NEGATIVE) {
            return (double) (byte) tag;
        } else if (tag < FIXED_ARRAY) {
            return map(tag - FIXED_MAP, depth);
        } else if (tag < FIXED_STRING) {
            return array(tag - FIXED_ARRAY, depth);
        } else if (tag < NIL) {
            return string(tag - FIXED_STRING);
        }
        return switch (tag) {
            case NIL -> null;
            case FALSE -> false;
            case TRUE -> true;
            case FLOAT -> (double) Float.intBitsToFloat((int) unsigned(Float.BYTES));
            case DOUBLE -> Double.longBitsToDouble(unsigned(Double.BYTES));
            // Redis too reads the widest unsigned integers as signed.
            case UNSIGNED_8, UNSIGNED_8 + 1, UNSIGNED_8 + 2, UNSIGNED_8 + 3 ->
                (double) unsigned(1 << (tag - UNSIGNED_8));
            case SIGNED_8, SIGNED_8 + 1, SIGNED_8 + 2, SIGNED_8 + 3 -> (double) signed(1 << (tag - SIGNED_8));
            case STRING_8, STRING_8 + 1, STRING_8 + 2 -> string(unsigned(1 << (tag - STRING_8)));
            case ARRAY_16, ARRAY_16 + 1 -> array(unsigned(2 << (tag - ARRAY_16)), depth);
            case MAP_16, MAP_16 + 1 -> map(unsigned(2 << (tag - MAP_16)), depth);
            default -> throw lua.error("Bad data format in input.");
        };
    }

    private LuaTable array(long count, int depth) {
        LuaTable table = newTable(depth, "stack overflow (in function mp_decode_to_lua_array)");
        for (long index = 1; index <= count; index++) {
            table.put((double) index, value(depth + 1));
        }
        return table;
    }

    private LuaTable map(long count, int depth) {
        LuaTable table = newTable(depth, TOO_MANY_VALUES);
        for (long entry = 0; entry < count; entry++) {
            table.put(value(depth + 1), value(depth + 1));
        }
        return table;
    }

    private LuaTable newTable(int depth, String ifTooDeep) {
        if (depth == MAX_DEPTH) {
            throw lua.error(ifTooDeep);
        }
        return new LuaTable();
    }

    private LuaString string(long length) {
        int start = take(length);
        return input.substring(start, position);
    }

    private long unsigned(int width) {
        return PackedIntegers.unsigned(input, take(width), width, true);
    }

    private long signed(int width) {
        return PackedIntegers.extendSign(unsigned(width), width);
    }

    private int take(long length) {
        if (length > input.length() - position) {
            throw lua.error("Missing bytes in input.");
        }
        position += (int) length;
        return position - (int) length;
    }
}
