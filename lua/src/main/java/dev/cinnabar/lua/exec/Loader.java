package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.Values;
import dev.cinnabar.lua.syntax.Parser;

/** Turns source into functions. There is no binary format, so a precompiled chunk is just bad syntax. */
public record Loader(LuaState lua, Tiering tiering) {
    /**
     * Throws a {@link dev.cinnabar.lua.LuaError} for bad syntax. A chunk name that starts with "@" or "=" appears in
     * messages as it is; any other is quoted.
     */
    public LuaFunction load(byte[] source, String chunkName) {
        return lua.protect(() -> {
            Assembler code = new Assembler(chunkName, tiering, 0);
            Prototype prototype = StatementLowering.function(Parser.parse(lua, source, chunkName), code);
            return Closure.of(prototype, Values.none());
        });
    }
}
