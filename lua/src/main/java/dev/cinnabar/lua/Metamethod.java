package dev.cinnabar.lua;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The fields of a metatable that mean something. */
@SuppressWarnings("ImmutableEnumChecker") // a LuaString only caches its hash
public enum Metamethod {
    INDEX,
    NEWINDEX,
    CALL,
    ADD,
    SUB,
    MUL,
    DIV,
    MOD,
    POW,
    UNM,
    CONCAT,
    EQ,
    LT,
    LE,
    TOSTRING,
    METATABLE;

    private final LuaString key = LuaString.of("__" + name().toLowerCase(Locale.ROOT));

    public LuaString key() {
        return key;
    }

    /** This field of the value's metatable, or null. */
    public @Nullable Object of(LuaState lua, @Nullable Object value) {
        LuaTable metatable = metatableOf(lua, value);
        return metatable == null ? null : metatable.get(key);
    }

    public static @Nullable LuaTable metatableOf(LuaState lua, @Nullable Object value) {
        if (value instanceof LuaTable table) {
            return table.metatable();
        }
        return value instanceof LuaString ? lua.stringMetatable() : null;
    }

    /** Calls a handler for its first result. */
    static @Nullable Object call(LuaState lua, Site site, Object handler, @Nullable Object... arguments) {
        return Values.first(lua.callBack(site.anonymous(), handler, arguments));
    }
}
