package dev.cinnabar.lua;

import org.jspecify.annotations.Nullable;

/** Reading and writing fields, with metamethods. The common case of each is small enough for the JIT to inline. */
public final class Indexing {
    private static final int MAX_HANDLER_CHAIN = 100;

    private Indexing() {}

    public static @Nullable Object get(LuaState lua, Site site, @Nullable Object target, @Nullable Object key) {
        Object value = target instanceof LuaTable table ? table.get(key) : null;
        return value != null ? value : getAbsent(lua, site, target, key);
    }

    public static @Nullable Object get(LuaState lua, Site site, @Nullable Object target, double key) {
        Object value = target instanceof LuaTable table ? table.get(key) : null;
        return value != null ? value : getAbsent(lua, site, target, key);
    }

    public static @Nullable Object getGlobal(LuaState lua, Site site, @Nullable Object name) {
        return get(lua, site, lua.globals(), name);
    }

    private static @Nullable Object getAbsent(LuaState lua, Site site, @Nullable Object start, @Nullable Object key) {
        Object target = start;
        for (int hops = 0; hops < MAX_HANDLER_CHAIN; hops++) {
            Object handler = handler(lua, site, Metamethod.INDEX, target, hops);
            if (handler == null) {
                return null;
            } else if (handler instanceof LuaFunction) {
                return Metamethod.call(lua, site, handler, target, key);
            }
            Object value = handler instanceof LuaTable table ? table.get(key) : null;
            if (value != null) {
                return value;
            }
            target = handler;
        }
        throw site.error("loop in gettable");
    }

    public static void set(LuaState lua, Site site, @Nullable Object target, double key, @Nullable Object value) {
        if (!(target instanceof LuaTable table && table.trySetElement(key, value))) {
            set(lua, site, target, (Object) key, value);
        }
    }

    public static void set(
            LuaState lua, Site site, @Nullable Object start, @Nullable Object key, @Nullable Object value) {
        Object target = start;
        for (int hops = 0; hops < MAX_HANDLER_CHAIN; hops++) {
            if (target instanceof LuaTable table) {
                table.checkStore(site, key);
                if (Metamethod.NEWINDEX.of(lua, table) == null || table.get(key) != null) {
                    table.put(key, value);
                    return;
                }
            }
            Object handler = handler(lua, site, Metamethod.NEWINDEX, target, hops);
            if (handler instanceof LuaFunction) {
                Metamethod.call(lua, site, handler, target, key, value);
                return;
            }
            target = handler;
        }
        throw site.error("loop in settable");
    }

    public static void setGlobal(LuaState lua, Site site, @Nullable Object name, @Nullable Object value) {
        set(lua, site, lua.globals(), name, value);
    }

    /** Only a table can be indexed without a handler. */
    private static @Nullable Object handler(
            LuaState lua, Site site, Metamethod event, @Nullable Object target, int hops) {
        Object handler = event.of(lua, target);
        if (handler == null && !(target instanceof LuaTable)) {
            throw site.typeError("index", target, hops == 0 ? 0 : -1);
        }
        return handler;
    }
}
