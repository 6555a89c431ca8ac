package dev.cinnabar.lua;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of a native function, numbered from 1, with Lua's coercions and complaints. */
public final class Arguments {
    private final LuaState lua;
    private final @Nullable Object[] values;

    Arguments(LuaState lua, @Nullable Object[] values) {
        this.lua = lua;
        this.values = values;
    }

    public LuaState lua() {
        return lua;
    }

    public int count() {
        return values.length;
    }

    /** The argument, or nil if it is absent. */
    public @Nullable Object get(int position) {
        return position <= values.length ? values[position - 1] : null;
    }

    public @Nullable Object[] from(int position) {
        return position > values.length ? Values.none() : Arrays.copyOfRange(values, position - 1, values.length);
    }

    /** Any value, nil too, as long as it was given. */
    public @Nullable Object any(int position) {
        check(position <= values.length, position, "value expected");
        return values[position - 1];
    }

    public double number(int position) {
        Double number = Values.toNumber(get(position));
        if (number == null) {
            throw wrongType(position, "number");
        }
        return number;
    }

    public long integer(int position) {
        return Values.truncate(number(position));
    }

    public long integer(int position, long fallback) {
        return get(position) == null ? fallback : integer(position);
    }

    /** The low 32 bits, which is all that many library functions look at. */
    public int int32(int position) {
        return (int) integer(position);
    }

    public int int32(int position, int fallback) {
        return (int) integer(position, fallback);
    }

    public LuaString string(int position) {
        LuaString string = Values.toLuaString(get(position));
        if (string == null) {
            throw wrongType(position, "string");
        }
        lua.spendOnBytes(string.length());
        return string;
    }

    public LuaString string(int position, LuaString fallback) {
        return get(position) == null ? fallback : string(position);
    }

    /** One of the given words. */
    public String option(int position, List<String> words) {
        String word = string(position).toCString();
        if (!words.contains(word)) {
            throw bad(position, "invalid option '" + word + "'");
        }
        return word;
    }

    public LuaTable table(int position) {
        if (get(position) instanceof LuaTable table) {
            return table;
        }
        throw wrongType(position, "table");
    }

    public LuaFunction function(int position) {
        if (get(position) instanceof LuaFunction function) {
            return function;
        }
        throw wrongType(position, "function");
    }

    public void check(boolean condition, int position, String complaint) {
        if (!condition) {
            throw bad(position, complaint);
        }
    }

    public LuaError wrongType(int position, String expected) {
        String actual = position > values.length ? "no value" : Values.typeName(get(position));
        return bad(position, expected + " expected, got " + actual);
    }

    /** Blames an argument, calling the function by the name its caller used. */
    public LuaError bad(int position, String complaint) {
        Name callee = lua.stack().caller(1).name(0);
        boolean method = callee != null && callee.kind() == Name.Kind.METHOD;
        String name = callee == null ? "?" : callee.text().toCString();
        if (method && position == 1) {
            return lua.error("calling '" + name + "' on bad self (" + complaint + ")");
        }
        int written = method ? position - 1 : position;
        return lua.error("bad argument #" + written + " to '" + name + "' (" + complaint + ")");
    }
}
