package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.LuaTable;
import org.jspecify.annotations.Nullable;

/** The instructions that make tables. */
final class Tables {
    private Tables() {}

    static LuaTable sized(int arraySize, int hashSize) {
        return new LuaTable(arraySize, hashSize);
    }

    static LuaTable ofVarargs(@Nullable Object[] varargs) {
        LuaTable table = new LuaTable(varargs.length, 1);
        table.setElements(0, varargs);
        table.define("n", (double) varargs.length);
        return table;
    }
}
