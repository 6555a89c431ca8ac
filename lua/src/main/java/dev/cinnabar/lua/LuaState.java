package dev.cinnabar.lua;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One Lua world: its globals, its call stack and its limits. One thread at a time may use it, and that thread should
 * have {@link #THREAD_STACK_BYTES} of stack.
 *
 * <p>All work burns fuel: a unit for each call, turn of a loop, step of a pattern or 64 bytes handled. When the fuel
 * runs out the state checks its memory, runs the host's hook and fills up again.
 */
public final class LuaState {
    /** Enough for every depth limit to be reached before the Java stack ends. Untouched stack costs no memory. */
    public static final long THREAD_STACK_BYTES = 16L << 20;

    /** The most values that a native function may hold, its arguments included. */
    public static final int MAX_NATIVE_VALUES = 8000;

    /** The units of work between two calls of the hook. */
    public static final int FULL_TANK = 4096;

    public static final int BYTES_PER_UNIT = 64;

    private static final int MAX_CALLBACK_DEPTH = 200;

    private final MemoryLimit memory = new MemoryLimit();
    private final LuaTable stringMetatable = new LuaTable();
    private LuaTable globals = new LuaTable();
    private Runnable hook = () -> {};
    private CallStack stack = new CallStack();
    private int callsInOuterStacks;
    private int callbackDepth;
    private long fuel = FULL_TANK;

    public LuaTable globals() {
        return globals;
    }

    public void setGlobals(LuaTable globals) {
        this.globals = globals;
    }

    public LuaTable stringMetatable() {
        return stringMetatable;
    }

    public MemoryLimit memory() {
        return memory;
    }

    /** The hook runs every few microseconds of work. It stops the script by throwing {@link LuaError#uncatchable}. */
    public void setHook(Runnable hook) {
        this.hook = hook;
    }

    public CallStack stack() {
        return stack;
    }

    /** The active calls, in the running coroutine and all that wait for it. */
    public int depth() {
        return callsInOuterStacks + stack.size();
    }

    /** The host's way in. Returns a pack, or throws a {@link LuaError} that knows its site. */
    public @Nullable Object run(@Nullable Object function, @Nullable Object... arguments) {
        memory.startRun();
        return protectedCall(function, arguments);
    }

    /** A call made by Lua code. Returns a pack. */
    public @Nullable Object call(Site site, @Nullable Object callee, @Nullable Object[] arguments) {
        if (!(callee instanceof LuaFunction function)) {
            return call(site, callHandler(site, callee), Values.prepend(callee, arguments));
        }
        step(site);
        CallStack calls = stack;
        calls.push(site);
        Object results = function.invoke(this, arguments);
        calls.pop();
        return results;
    }

    /** The function that stands in when a value that is not one is called. */
    public LuaFunction callHandler(Site site, @Nullable Object callee) {
        if (Metamethod.CALL.of(this, callee) instanceof LuaFunction handler) {
            return handler;
        }
        throw site.typeError("call", callee, 0);
    }

    /** A call made by a native function, a metamethod or an iterator, which no coroutine can yield across. */
    public @Nullable Object callBack(Site site, @Nullable Object callee, @Nullable Object... arguments) {
        enterCallback(site);
        Object results = call(site, callee, arguments);
        callbackDepth--;
        return results;
    }

    private void enterCallback(Site site) {
        if (++callbackDepth > MAX_CALLBACK_DEPTH) {
            throw site.error("C stack overflow");
        }
    }

    /** A callback after whose failure the state can go on. */
    public @Nullable Object protectedCall(@Nullable Object callee, @Nullable Object... arguments) {
        return this.<@Nullable Object>protect(() -> callBack(Site.NATIVE, callee, arguments));
    }

    /** Runs a coroutine's work, protected, on its own call stack. */
    public @Nullable Object runOn(CallStack calls, Supplier<@Nullable Object> work) {
        CallStack outer = stack;
        callsInOuterStacks += outer.size();
        stack = calls;
        try {
            return this.<@Nullable Object>protect(() -> {
                enterCallback(Site.NATIVE);
                return work.get();
            });
        } finally {
            stack = outer;
            callsInOuterStacks -= outer.size();
        }
    }

    /** Does work that may raise a Lua error, so that the state can go on if it does. */
    public <T extends @Nullable Object> T protect(Supplier<T> work) {
        int calls = stack.size();
        int callbacks = callbackDepth;
        try {
            return work.get();
        } catch (LuaError error) {
            throw unwind(error, calls);
        } catch (StackOverflowError overflow) {
            throw unwind(new LuaError("stack overflow"), calls);
        } catch (OutOfMemoryError exhausted) {
            throw unwind(LuaError.outOfMemory(), calls);
        } finally {
            callbackDepth = callbacks;
        }
    }

    private LuaError unwind(LuaError error, int calls) {
        Site origin = stack.caller(1);
        stack.truncate(calls);
        if (error.value() instanceof LuaString message) {
            fuel -= message.length() / BYTES_PER_UNIT; // It may quote a string of any length.
        }
        return error.at(origin);
    }

    /** An error raised by the running native function, which blames the line that called it. */
    public LuaError error(String message) {
        return stack.caller(1).error(message);
    }

    /** Burns a unit of fuel for Lua code. */
    public void step(Site site) {
        if (--fuel < 0) {
            refuel(site, 0);
        }
    }

    /** Burns fuel for the running native function. */
    public void spend(long units) {
        fuel -= units;
        if (fuel < 0) {
            refuel(stack.caller(1), 0);
        }
    }

    public void spendOnBytes(long bytes) {
        spend(bytes / BYTES_PER_UNIT);
    }

    /** Asks leave to allocate an array whose size a script controls, and returns that size. */
    public int reserve(long bytes) {
        fuel -= bytes / BYTES_PER_UNIT;
        if (fuel < 0) {
            refuel(stack.caller(1), bytes);
        }
        return (int) bytes;
    }

    private void refuel(Site site, long bytesWanted) {
        fuel = FULL_TANK;
        try {
            hook.run();
            memory.check(bytesWanted);
        } catch (LuaError error) {
            throw error.at(site);
        }
    }
}
