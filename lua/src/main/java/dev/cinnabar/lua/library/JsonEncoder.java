package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.NumberFormat;
import dev.cinnabar.lua.Userdata;
import dev.cinnabar.lua.Values;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One call of {@code cjson.encode}. */
final class JsonEncoder {
    private static final int NOT_AN_ARRAY = -1;

    private final LuaState lua;
    private final JsonLibrary settings;
    private final Buffer json;

    JsonEncoder(LuaState lua, JsonLibrary settings) {
        this.lua = lua;
        this.settings = settings;
        json = new Buffer(lua);
    }

    LuaString encode(@Nullable Object value) {
        value(value, 0);
        return json.toLuaString();
    }

    private void value(@Nullable Object value, int depth) {
        lua.spend(1);
        if (value instanceof LuaString string) {
            string(string);
        } else if (value instanceof Double number) {
            number(number);
        } else if (value instanceof LuaTable table) {
            table(table, depth + 1);
        } else if (value instanceof Boolean truth) {
            json.add(truth.toString());
        } else if (value == null || value instanceof Userdata) {
            json.add("null");
        } else {
            throw refusal(value, "type not supported");
        }
    }

    private void table(LuaTable table, int depth) {
        if (depth > Math.min(settings.encodeMaxDepth, JsonLibrary.MAX_DEPTH)) {
            throw lua.error("Cannot serialise, excessive nesting (" + depth + ")");
        }
        int length = arrayLength(table);
        if (length == NOT_AN_ARRAY) {
            object(table, depth);
            return;
        }
        json.add('[');
        for (int index = 0; index < length; index++) {
            if (index > 0) {
                json.add(',');
            }
            value(table.get(index + 1), depth);
        }
        json.add(']');
    }

    private int arrayLength(LuaTable table) {
        LuaTable metatable = table.metatable();
        if (metatable != null && Values.isTrue(metatable.get(JsonLibrary.ARRAY_MARK))) {
            return table.length();
        }
        int largest = 0;
        long count = 0;
        for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.next(at)) {
            if (!(table.keyAt(at) instanceof Double key && key >= 1 && key == key.intValue())) {
                return NOT_AN_ARRAY;
            }
            largest = Math.max(largest, key.intValue());
            count++;
        }
        boolean sparse =
                settings.sparseRatio > 0 && largest > count * settings.sparseRatio && largest > settings.sparseSafe;
        if (sparse && !settings.convertsSparse) {
            throw refusal(table, "excessively sparse array");
        }
        return sparse || count == 0 ? NOT_AN_ARRAY : largest;
    }

    private void object(LuaTable table, int depth) {
        json.add('{');
        for (int first = table.first(), at = first; at != LuaTable.NO_POSITION; at = table.next(at)) {
            if (at != first) {
                json.add(',');
            }
            key(table.keyAt(at));
            json.add(':');
            value(table.valueAt(at), depth);
        }
        json.add('}');
    }

    private void key(@Nullable Object key) {
        if (key instanceof LuaString string) {
            string(string);
        } else if (key instanceof Double number) {
            json.add('"');
            number(number);
            json.add('"');
        } else {
            throw refusal(key, "table key must be a number or string");
        }
    }

    private void number(double number) {
        if (Double.isFinite(number) || settings.nonFinite == JsonLibrary.NonFinite.ON) {
            json.add(Double.isNaN(number) ? "nan" : NumberFormat.toString(number, settings.precision));
        } else if (settings.nonFinite == JsonLibrary.NonFinite.NULL) {
            json.add("null");
        } else {
            throw refusal(number, "must not be NaN or Inf");
        }
    }

    private void string(LuaString string) {
        json.add('"');
        byte[] bytes = string.bytes();
        int copied = 0;
        for (int i = 0; i < bytes.length; i++) {
            byte c = bytes[i];
            if ((c >= 0 && c < ' ') || c == '"' || c == '\\' || c == '/' || c == 0x7f) {
                json.add(bytes, copied, i);
                escape(c);
                copied = i + 1;
            }
        }
        json.add(bytes, copied, bytes.length);
        json.add('"');
    }

    private void escape(byte c) {
        int index = JsonDecoder.ESCAPED.indexOf(c);
        json.add('\\');
        if (index >= 0) {
            json.add(JsonDecoder.ESCAPE_LETTERS.charAt(index));
        } else {
            json.add("u00" + HexFormat.of().toHexDigits(c));
        }
    }

    private LuaError refusal(@Nullable Object value, String reason) {
        return lua.error("Cannot serialise " + Values.typeName(value) + ": " + reason);
    }
}
