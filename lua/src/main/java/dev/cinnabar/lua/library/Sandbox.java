package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Metamethod;
import dev.cinnabar.lua.NativeFunction;
import dev.cinnabar.lua.Values;
import dev.cinnabar.lua.exec.Loader;

/** Sets up the globals that Redis gives to scripts. Nothing in them reaches Java, files or the network. */
public final class Sandbox {
    private Sandbox() {}

    /** Adds every library to the state's globals. The host then adds its own, and calls {@link #seal}. */
    public static void open(Loader loader) {
        LuaTable globals = loader.lua().globals();
        BaseLibrary.install(globals, loader);
        LuaTable string = StringLibrary.create();
        globals.define("coroutine", new CoroutineLibrary().create());
        globals.define("table", TableLibrary.create());
        globals.define("string", string);
        globals.define("math", new MathLibrary().create());
        globals.define("os", osLibrary());
        globals.define("cjson", new JsonLibrary().create());
        globals.define("struct", StructLibrary.create());
        globals.define("cmsgpack", MessagePackLibrary.create());
        globals.define("bit", BitLibrary.create());
        loader.lua().stringMetatable().put(Metamethod.INDEX.key(), string);
        loader.lua().stringMetatable().setReadOnly(true);
    }

    /** Makes a table of globals, and all it leads to, read-only, and makes reading an absent global an error. */
    public static void seal(LuaTable globals) {
        LuaTable metatable = new LuaTable();
        metatable.put(Metamethod.INDEX.key(), new NativeFunction(Sandbox::refuseAbsentGlobal));
        globals.setMetatable(metatable);
        freeze(globals);
    }

    private static void freeze(LuaTable table) {
        if (table.isReadOnly()) {
            return;
        }
        table.setReadOnly(true);
        for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.next(at)) {
            if (table.valueAt(at) instanceof LuaTable inner) {
                freeze(inner);
            }
        }
        LuaTable metatable = table.metatable();
        if (metatable != null) {
            freeze(metatable);
        }
    }

    private static Object refuseAbsentGlobal(Arguments arguments) {
        LuaString name = Values.toLuaString(arguments.get(2));
        if (name == null) {
            throw arguments.lua().error("Second argument to luaProtectedTableError must be a string or number");
        }
        throw arguments
                .lua()
                .error("Script attempted to access nonexistent global variable '" + name.toCString() + "'");
    }

    private static LuaTable osLibrary() {
        long origin = System.nanoTime();
        LuaTable os = new LuaTable();
        os.defineFunction("clock", arguments -> Math.floor((System.nanoTime() - origin) / 1e3) / 1e6);
        return os;
    }
}
