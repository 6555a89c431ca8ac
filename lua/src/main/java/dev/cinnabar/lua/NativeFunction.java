package dev.cinnabar.lua;

import org.jspecify.annotations.Nullable;

/** A function written in Java. */
public final class NativeFunction extends LuaFunction {
    @FunctionalInterface
    public interface Body {
        /** Returns a pack. Numbers in it must be {@link Double}s. */
        @Nullable
        Object call(Arguments arguments);
    }

    private final Body body;

    public NativeFunction(Body body) {
        this.body = body;
    }

    @Override
    protected @Nullable Object invoke(LuaState lua, @Nullable Object[] arguments) {
        return body.call(new Arguments(lua, arguments));
    }
}
