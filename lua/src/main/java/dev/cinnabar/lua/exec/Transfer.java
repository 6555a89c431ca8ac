package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.Values;
import org.jspecify.annotations.Nullable;

/** A call of a Lua function that is left for {@link Interpreter} to make, so that it takes no Java stack. */
final class Transfer {
    final Site site;
    final Closure callee;
    final @Nullable Object[] arguments;

    private Transfer(Site site, Closure callee, @Nullable Object[] arguments) {
        this.site = site;
        this.callee = callee;
        this.arguments = arguments;
    }

    /** Calls a native function at once, giving its pack. For a Lua function, gives the transfer to it. */
    static @Nullable Object orCall(LuaState lua, Site site, @Nullable Object callee, @Nullable Object[] arguments) {
        if (callee instanceof Closure closure) {
            return new Transfer(site, closure, arguments);
        } else if (callee instanceof LuaFunction) {
            return lua.call(site, callee, arguments);
        }
        return orCall(lua, site, lua.callHandler(site, callee), Values.prepend(callee, arguments));
    }
}
