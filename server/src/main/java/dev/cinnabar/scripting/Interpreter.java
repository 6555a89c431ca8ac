package dev.cinnabar.scripting;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Values;
import dev.cinnabar.lua.exec.Loader;
import dev.cinnabar.lua.exec.Tiering;
import dev.cinnabar.lua.library.Sandbox;
import dev.cinnabar.resp.CommandException;
import org.jspecify.annotations.Nullable;

/** A sealed Lua state with the redis API, for all scripts or for all functions. The roaming token guards it. */
final class Interpreter {
    private static final LuaString KEYS = LuaString.of("KEYS");
    private static final LuaString ARGV = LuaString.of("ARGV");

    private final LuaState lua = new LuaState();
    private final Loader loader;
    private final RedisApi api;
    private @Nullable Execution execution;

    Interpreter(Program.Kind kind, Tiering tiering, System.Logger log) {
        loader = new Loader(lua, tiering);
        api = new RedisApi(this::execution, log);
        Sandbox.open(loader);
        lua.globals().define("redis", api.forRunning(kind));
        Sandbox.seal(lua.globals());
        restoreHook();
    }

    LuaState lua() {
        return lua;
    }

    RedisApi api() {
        return api;
    }

    void restoreHook() {
        lua.setHook(() -> {
            if (execution != null) {
                execution.checkIn();
            }
        });
    }

    LuaFunction compile(Slice source, String chunkName, String errorPrefix) {
        try {
            lua.memory().startRun();
            return loader.load(Shebang.code(source), chunkName);
        } catch (LuaError error) {
            throw new CommandException(errorPrefix + error.getMessage());
        }
    }

    /** Returns the program's first result, or throws a {@link LuaError}. */
    @Nullable
    Object run(Execution by, Program program, LuaTable keys, LuaTable argv) {
        execution = by;
        try {
            if (program.kind() == Program.Kind.FUNCTION) {
                return Values.first(lua.run(program.body(), keys, argv));
            }
            expose(keys, argv);
            return Values.first(lua.run(program.body(), Values.none()));
        } finally {
            execution = null;
            if (program.kind() == Program.Kind.SCRIPT) {
                expose(null, null);
            }
        }
    }

    private void expose(@Nullable LuaTable keys, @Nullable LuaTable argv) {
        LuaTable globals = lua.globals();
        globals.setReadOnly(false);
        globals.put(KEYS, keys);
        globals.put(ARGV, argv);
        globals.setReadOnly(true);
    }

    private Execution execution() {
        if (execution == null) {
            throw ErrorTable.raise("the redis API can only be used while a script or function runs");
        }
        return execution;
    }
}
