package dev.cinnabar.lua.syntax;

import dev.cinnabar.lua.LuaString;

/** One declaration of a local variable. */
public final class Variable {
    private final LuaString name;
    private boolean captured;

    Variable(LuaString name) {
        this.name = name;
    }

    public LuaString name() {
        return name;
    }

    /** Whether an inner function uses it. This is settled once its scope has been parsed. */
    public boolean isCaptured() {
        return captured;
    }

    void capture() {
        captured = true;
    }
}
