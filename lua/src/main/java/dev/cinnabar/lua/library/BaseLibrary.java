package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Metamethod;
import dev.cinnabar.lua.NativeFunction;
import dev.cinnabar.lua.NumberScanner;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.Values;
import dev.cinnabar.lua.exec.Loader;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The global functions. */
final class BaseLibrary {
    private static final LuaString ERR = LuaString.of("err");
    private static final LuaString ASSERTION_FAILED = LuaString.of("assertion failed!");
    private static final int MAX_HANDLER_FAILURES = 200;
    private static final List<String> COLLECTOR_OPTIONS =
            List.of("stop", "restart", "collect", "count", "step", "setpause", "setstepmul");

    private BaseLibrary() {}

    static void install(LuaTable globals, Loader loader) {
        LuaFunction next = new NativeFunction(BaseLibrary::next);
        LuaFunction nextIndex = new NativeFunction(BaseLibrary::nextIndex);
        globals.define("_G", globals);
        globals.define("_VERSION", LuaString.of("Lua 5.1"));
        globals.define("next", next);
        globals.defineFunction("pairs", args -> Values.pack(next, args.table(1), null));
        globals.defineFunction("ipairs", args -> Values.pack(nextIndex, args.table(1), 0.0));
        globals.defineFunction("assert", BaseLibrary::assertion);
        globals.defineFunction("error", BaseLibrary::error);
        globals.defineFunction("pcall", BaseLibrary::pcall);
        globals.defineFunction("xpcall", BaseLibrary::xpcall);
        globals.defineFunction("select", BaseLibrary::select);
        globals.defineFunction("unpack", BaseLibrary::unpack);
        globals.defineFunction("type", args -> LuaString.of(Values.typeName(args.any(1))));
        globals.defineFunction("tonumber", BaseLibrary::toNumber);
        globals.defineFunction("tostring", BaseLibrary::toText);
        globals.defineFunction("getmetatable", BaseLibrary::getMetatable);
        globals.defineFunction("setmetatable", BaseLibrary::setMetatable);
        globals.defineFunction("rawequal", args -> Values.rawEquals(args.any(1), args.any(2)));
        globals.defineFunction("rawget", args -> args.table(1).get(args.any(2)));
        globals.defineFunction("rawset", BaseLibrary::rawSet);
        globals.defineFunction("loadstring", args -> loadString(args, loader));
        globals.defineFunction("load", args -> loadPieces(args, loader));
        globals.defineFunction("collectgarbage", BaseLibrary::collectGarbage);
        globals.defineFunction("gcinfo", args -> Math.floor(kilobytesInUse(args)));
    }

    private static @Nullable Object next(Arguments args) {
        LuaTable table = args.table(1);
        int position = table.next(table.positionOf(args.get(2)));
        return position == LuaTable.NO_POSITION ? null : Values.pack(table.keyAt(position), table.valueAt(position));
    }

    private static Object nextIndex(Arguments args) {
        double index = args.int32(2) + 1;
        Object value = args.table(1).get(index);
        return value == null ? Values.none() : Values.pack(index, value);
    }

    private static Object assertion(Arguments args) {
        if (!Values.isTrue(args.any(1))) {
            throw args.lua().error(args.string(2, ASSERTION_FAILED).toCString());
        }
        return args.from(1);
    }

    private static Object error(Arguments args) {
        int level = args.int32(2, 1);
        throw LuaError.of(level > 0 ? withPosition(args.lua(), level, args.get(1)) : args.get(1));
    }

    /** Puts the position of a caller before an error that is text. */
    static @Nullable Object withPosition(LuaState lua, int level, @Nullable Object error) {
        LuaString message = Values.toLuaString(error);
        if (message == null) {
            return error;
        }
        Buffer text = new Buffer(lua);
        text.add(lua.stack().caller(level).prefix());
        text.add(message);
        return text.toLuaString();
    }

    /** Redis's pcall hands over only the text of an error reply. After any other table it leaves that table's "err". */
    private static Object pcall(Arguments args) {
        Object function = args.any(1);
        try {
            return Values.prepend(true, args.lua().protectedCall(function, args.from(2)));
        } catch (LuaError failure) {
            Object error = failure.caught();
            if (!(error instanceof LuaTable reply)) {
                return Values.pack(false, error);
            }
            Object text = reply.get(ERR);
            return Values.toLuaString(text) != null ? Values.pack(false, text) : Values.pack(false, error, text);
        }
    }

    private static Object xpcall(Arguments args) {
        Object handler = args.any(2);
        try {
            return Values.prepend(true, args.lua().protectedCall(args.get(1)));
        } catch (LuaError failure) {
            return Values.pack(false, handle(args.lua(), handler, failure.caught()));
        }
    }

    /** A handler that fails is given its own error in turn. */
    private static @Nullable Object handle(LuaState lua, @Nullable Object handler, @Nullable Object firstError) {
        Object error = firstError;
        for (int failures = 0; handler instanceof LuaFunction && failures < MAX_HANDLER_FAILURES; failures++) {
            try {
                return Values.first(lua.protectedCall(handler, Values.pack(error)));
            } catch (LuaError failure) {
                error = failure.caught();
            }
        }
        return LuaString.of("error in error handling");
    }

    private static Object select(Arguments args) {
        if (args.get(1) instanceof LuaString selector && selector.length() > 0 && selector.byteAt(0) == '#') {
            return args.count() - 1.0;
        }
        int index = args.int32(1);
        int skipped = index < 0 ? args.count() + index : Math.min(index, args.count());
        args.check(skipped >= 1, 1, "index out of range");
        return args.from(skipped + 1);
    }

    private static Object unpack(Arguments args) {
        LuaTable table = args.table(1);
        int first = args.int32(2, 1);
        int last = args.get(3) == null ? table.length() : args.int32(3);
        long count = Math.max(0, (long) last - first + 1);
        if (count + args.count() > LuaState.MAX_NATIVE_VALUES) {
            throw args.lua().error("too many results to unpack");
        }
        args.lua().spendOnBytes(count * Long.BYTES);
        @Nullable Object[] values = new Object[(int) count];
        for (int i = 0; i < values.length; i++) {
            values[i] = table.get(first + i);
        }
        return values;
    }

    private static @Nullable Object toNumber(Arguments args) {
        int base = args.int32(2, 10);
        if (base == 10) {
            return Values.toNumber(args.any(1));
        }
        LuaString digits = args.string(1);
        args.check(base >= 2 && base <= 36, 2, "base out of range");
        return NumberScanner.parse(digits, base);
    }

    private static @Nullable Object toText(Arguments args) {
        Object value = args.any(1);
        Object handler = Metamethod.TOSTRING.of(args.lua(), value);
        return handler == null
                ? Values.describe(value)
                : Values.first(args.lua().callBack(Site.NATIVE, handler, Values.pack(value)));
    }

    private static @Nullable Object getMetatable(Arguments args) {
        Object disguise = Metamethod.METATABLE.of(args.lua(), args.any(1));
        return disguise != null ? disguise : Metamethod.metatableOf(args.lua(), args.get(1));
    }

    private static Object setMetatable(Arguments args) {
        LuaTable table = args.table(1);
        Object metatable = args.get(2);
        args.check(
                args.count() >= 2 && (metatable == null || metatable instanceof LuaTable), 2, "nil or table expected");
        if (Metamethod.METATABLE.of(args.lua(), table) != null) {
            throw args.lua().error("cannot change a protected metatable");
        }
        table.setMetatable((LuaTable) metatable);
        return table;
    }

    private static Object rawSet(Arguments args) {
        LuaTable table = args.table(1);
        table.put(args.any(2), args.any(3));
        return table;
    }

    private static Object loadString(Arguments args, Loader loader) {
        LuaString source = args.string(1);
        return load(loader, args.string(2, source), () -> source);
    }

    private static Object loadPieces(Arguments args, Loader loader) {
        LuaString name = args.string(2, LuaString.of("=(load)"));
        LuaFunction reader = args.function(1);
        return load(loader, name, () -> readAll(args.lua(), reader));
    }

    private static LuaString readAll(LuaState lua, LuaFunction reader) {
        Buffer source = new Buffer(lua);
        while (true) {
            Object result = Values.first(lua.callBack(Site.NATIVE, reader));
            LuaString piece = result == null ? LuaString.EMPTY : Values.toLuaString(result);
            if (piece == null) {
                throw lua.error("reader function must return a string");
            } else if (piece.length() == 0) {
                return source.toLuaString();
            }
            source.add(piece);
        }
    }

    private static Object load(Loader loader, LuaString name, Supplier<LuaString> source) {
        try {
            return loader.load(loader.lua().protect(source).bytes(), name.toCString());
        } catch (LuaError failure) {
            return Values.pack(null, failure.caught());
        }
    }

    /** The JVM collects garbage and takes no orders from scripts, so only "count" has an effect. */
    private static Object collectGarbage(Arguments args) {
        String option = args.get(1) == null ? "collect" : args.option(1, COLLECTOR_OPTIONS);
        return switch (option) {
            case "count" -> kilobytesInUse(args);
            case "step" -> true;
            case "setpause", "setstepmul" -> 200.0;
            default -> 0.0;
        };
    }

    private static double kilobytesInUse(Arguments args) {
        return args.lua().memory().growth() / 1024.0;
    }
}
