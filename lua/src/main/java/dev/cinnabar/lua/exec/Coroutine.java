package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.CallStack;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaThread;
import dev.cinnabar.lua.NativeFunction;
import dev.cinnabar.lua.Site;
import org.jspecify.annotations.Nullable;

/**
 * A coroutine is a chain of interpreter frames and needs no thread. That is enough, because Lua 5.1 cannot yield across
 * a native function, a metamethod or an iterator.
 */
public final class Coroutine implements LuaThread {
    /** The interpreter recognises this function where a yield is possible, so it only ever runs where one is not. */
    public static final LuaFunction YIELD = new NativeFunction(arguments -> {
        throw new LuaError("attempt to yield across metamethod/C-call boundary");
    });

    private final Closure body;
    private final CallStack calls = new CallStack();
    private @Nullable Frame suspendedAt;
    private boolean started;
    private boolean active;

    public Coroutine(Closure body) {
        this.body = body;
        calls.push(Site.NATIVE);
    }

    public boolean isSuspended() {
        return !started || suspendedAt != null;
    }

    /** Running, or waiting for a coroutine that it has resumed. */
    public boolean isActive() {
        return active;
    }

    /** Runs a suspended coroutine, and returns the pack it yields or returns. */
    public @Nullable Object resume(LuaState lua, @Nullable Object[] arguments) {
        Frame frame = suspendedAt == null ? new Frame(lua, body, arguments, null) : suspendedAt.receive(arguments);
        suspendedAt = null;
        started = true;
        active = true;
        try {
            Object outcome = lua.runOn(calls, () -> Interpreter.finish(lua, frame, true));
            if (outcome instanceof Frame.Yield yielded) {
                suspendedAt = yielded.frame();
                return yielded.values();
            }
            return outcome;
        } finally {
            active = false;
        }
    }
}
