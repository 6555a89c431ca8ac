package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.LuaState;
import org.jspecify.annotations.Nullable;

/** The base of every generated class. */
abstract class CompiledCode {
    /** Compiled calls nest on the Java stack, so past this depth calls are interpreted, with frames on the heap. */
    static final int MAX_DEPTH = 150;

    /**
     * Returns a pack or a tail call's {@link Transfer}. The {@code values} are the arguments, or, for code that is
     * entered at a loop, the interpreter's registers.
     */
    abstract @Nullable Object run(LuaState lua, @Nullable Object[] upvalues, @Nullable Object[] values);
}
