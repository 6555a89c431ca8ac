package dev.cinnabar.lua;

import org.jspecify.annotations.Nullable;

/** A value of Lua's type "function". Call it through {@link LuaState}, which keeps the call stack. */
public abstract class LuaFunction {
    /** Returns a pack. */
    protected abstract @Nullable Object invoke(LuaState lua, @Nullable Object[] arguments);
}
