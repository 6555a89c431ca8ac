package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import org.jspecify.annotations.Nullable;

/** A function written in Lua. */
public final class Closure extends LuaFunction {
    final Prototype prototype;
    /** Cells. */
    final @Nullable Object[] upvalues;

    private Closure(Prototype prototype, @Nullable Object[] upvalues) {
        this.prototype = prototype;
        this.upvalues = upvalues;
    }

    static Closure of(Prototype prototype, @Nullable Object[] upvalues) {
        return new Closure(prototype, upvalues);
    }

    @Override
    protected @Nullable Object invoke(LuaState lua, @Nullable Object[] arguments) {
        Object outcome = start(lua, arguments, null, false);
        return outcome instanceof Frame || outcome instanceof Transfer
                ? Interpreter.finish(lua, outcome, false)
                : outcome;
    }

    /** Runs the compiled code if there is any that may be used; else returns a frame for the interpreter. */
    @Nullable
    Object start(LuaState lua, @Nullable Object[] arguments, @Nullable Frame caller, boolean yieldable) {
        CompiledCode code = compiledAt(prototype.entry, lua, yieldable);
        return code != null ? code.run(lua, upvalues, arguments) : new Frame(lua, this, arguments, caller);
    }

    @Nullable
    CompiledCode compiledAt(Entry entry, LuaState lua, boolean yieldable) {
        return yieldable || lua.depth() > CompiledCode.MAX_DEPTH ? null : entry.visit(prototype);
    }
}
