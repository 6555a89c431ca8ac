package dev.cinnabar.lua;

import java.util.Locale;

/** How the source refers to a value, for error messages. */
public record Name(Kind kind, LuaString text) {
    public enum Kind {
        LOCAL,
        UPVALUE,
        GLOBAL,
        FIELD,
        METHOD,
        /** The hidden variable of a generic for: it names a function in complaints about arguments, but not a type. */
        ITERATOR
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + " '" + text.toCString() + "'";
    }
}
