package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.NativeFunction;
import dev.cinnabar.lua.Values;
import dev.cinnabar.lua.exec.Closure;
import dev.cinnabar.lua.exec.Coroutine;
import org.jspecify.annotations.Nullable;

/** The {@code coroutine} library. */
final class CoroutineLibrary {
    private @Nullable Coroutine running;

    LuaTable create() {
        LuaTable library = new LuaTable();
        library.defineFunction("create", CoroutineLibrary::newCoroutine);
        library.defineFunction("resume", this::resumeProtected);
        library.defineFunction("running", args -> running);
        library.defineFunction("status", args -> LuaString.of(status(coroutine(args))));
        library.defineFunction("wrap", this::wrap);
        library.define("yield", Coroutine.YIELD);
        return library;
    }

    private static Coroutine newCoroutine(Arguments args) {
        if (args.get(1) instanceof Closure body) {
            return new Coroutine(body);
        }
        throw args.bad(1, "Lua function expected");
    }

    private static Coroutine coroutine(Arguments args) {
        if (args.get(1) instanceof Coroutine coroutine) {
            return coroutine;
        }
        throw args.bad(1, "coroutine expected");
    }

    private String status(Coroutine coroutine) {
        if (coroutine.isActive()) {
            return coroutine.equals(running) ? "running" : "normal";
        }
        return coroutine.isSuspended() ? "suspended" : "dead";
    }

    private Object resumeProtected(Arguments args) {
        Coroutine coroutine = coroutine(args);
        try {
            return Values.prepend(true, resume(args.lua(), coroutine, args.from(2)));
        } catch (LuaError failure) {
            return Values.pack(false, failure.caught());
        }
    }

    private Object wrap(Arguments creation) {
        Coroutine coroutine = newCoroutine(creation);
        return new NativeFunction(args -> {
            try {
                return resume(args.lua(), coroutine, args.from(1));
            } catch (LuaError failure) {
                throw LuaError.of(BaseLibrary.withPosition(args.lua(), 1, failure.caught()));
            }
        });
    }

    private @Nullable Object resume(LuaState lua, Coroutine coroutine, @Nullable Object[] arguments) {
        if (!coroutine.isSuspended()) {
            throw new LuaError("cannot resume " + status(coroutine) + " coroutine");
        }
        Coroutine outer = running;
        running = coroutine;
        try {
            return coroutine.resume(lua, arguments);
        } finally {
            running = outer;
        }
    }
}
