package dev.cinnabar.scripting;

import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The fields of the tables that stand for replies which Lua has no type for. */
@SuppressWarnings("ImmutableEnumChecker") // A LuaString only caches its hash.
enum ReplyField {
    OK,
    DOUBLE,
    BIG_NUMBER,
    MAP,
    SET,
    VERBATIM_STRING,
    FORMAT,
    STRING;

    private final LuaString key = LuaString.of(name().toLowerCase(Locale.ROOT));

    LuaTable wrap(Object value) {
        return addTo(new LuaTable(0, 1), value);
    }

    LuaTable addTo(LuaTable table, Object value) {
        table.put(key, value);
        return table;
    }

    @Nullable
    Object of(LuaTable table) {
        return table.get(key);
    }
}
