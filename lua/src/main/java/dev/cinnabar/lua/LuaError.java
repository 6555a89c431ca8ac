package dev.cinnabar.lua;

import org.jspecify.annotations.Nullable;

/** A Lua error on its way up the stack. It can carry any value. */
public final class LuaError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Object value;
    private final boolean catchable;
    private transient @Nullable Site site;

    /** An error whose message says nothing of a position. */
    public LuaError(String message) {
        this(LuaString.of(message), true);
    }

    private LuaError(@Nullable Object value, boolean catchable) {
        super(null, null, false, false);
        this.value = value;
        this.catchable = catchable;
    }

    public static LuaError of(@Nullable Object value) {
        return new LuaError(value, true);
    }

    /** An error that passes through every pcall and coroutine, up to the host. */
    public static LuaError uncatchable(Object value) {
        return new LuaError(value, false);
    }

    public static LuaError outOfMemory() {
        return new LuaError("not enough memory");
    }

    public @Nullable Object value() {
        return value;
    }

    /** The value, for a script that handles the error. Throws the error onward if scripts may not. */
    public @Nullable Object caught() {
        if (!catchable) {
            throw this;
        }
        return value;
    }

    /** Where the error arose. */
    public Site site() {
        return site == null ? Site.NATIVE : site;
    }

    /** Records where the error arose, unless that is known. */
    LuaError at(Site origin) {
        if (site == null) {
            site = origin;
        }
        return this;
    }

    @Override
    public String getMessage() {
        return Values.describe(value).toString();
    }
}
