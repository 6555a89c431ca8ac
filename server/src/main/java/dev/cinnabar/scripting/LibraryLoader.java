package dev.cinnabar.scripting;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Values;
import dev.cinnabar.lua.library.Sandbox;
import dev.cinnabar.resp.CommandException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the top level of one library, which can do little but register functions, and collects those. */
final class LibraryLoader {
    private static final Duration NEW_TIMEOUT = Duration.ofMillis(500);

    /** For one from a file or a primary. It was in time once, and must not be lost to a cold JVM or a busy machine. */
    private static final Duration STORED_TIMEOUT = Duration.ofSeconds(30);

    private final Map<String, Library.Function> functions = new LinkedHashMap<>();
    private boolean finished;

    private LibraryLoader() {}

    static Library load(Interpreter interpreter, String name, Slice source, boolean stored) {
        LuaFunction topLevel = interpreter.compile(source, "@user_function", "ERR Error compiling function: ");
        LibraryLoader loader = new LibraryLoader();
        loader.run(interpreter, topLevel, stored ? STORED_TIMEOUT : NEW_TIMEOUT);
        if (loader.functions.isEmpty()) {
            throw new CommandException("ERR No functions registered");
        }
        return new Library(name, source.copy(), List.copyOf(loader.functions.values()));
    }

    private void run(Interpreter interpreter, LuaFunction topLevel, Duration timeout) {
        LuaState lua = interpreter.lua();
        LuaTable ordinaryGlobals = lua.globals();
        long start = System.nanoTime();
        lua.setGlobals(globals(interpreter.api()));
        lua.setHook(() -> {
            if (System.nanoTime() - start > timeout.toNanos()) {
                throw LuaError.uncatchable(ErrorTable.of("ERR FUNCTION LOAD timeout"));
            }
        });
        try {
            lua.run(topLevel);
        } catch (LuaError error) {
            throw new CommandException("ERR Error registering functions: " + ErrorTable.describe(error.value()));
        } finally {
            finished = true;
            lua.setGlobals(ordinaryGlobals);
            interpreter.restoreHook();
        }
    }

    private LuaTable globals(RedisApi api) {
        LuaTable redis = api.forLoading();
        redis.defineFunction("register_function", this::register);
        Sandbox.seal(redis);
        LuaTable globals = new LuaTable();
        globals.define("redis", redis);
        Sandbox.seal(globals);
        return globals;
    }

    private Object register(Arguments args) {
        if (finished) {
            throw ErrorTable.raise("redis.register_function can only be called on FUNCTION LOAD command");
        }
        Library.Function function = switch (args.count()) {
            case 1 -> fromNamedArguments(args.get(1));
            case 2 -> fromPositionalArguments(args);
            default -> throw ErrorTable.raise("wrong number of arguments to redis.register_function");
        };
        if (!Library.isValidName(function.program().name())) {
            throw ErrorTable.raise(Library.NAME_RULE);
        } else if (functions.putIfAbsent(function.program().name(), function) != null) {
            throw ErrorTable.raise("Function already exists in the library");
        }
        return Values.none();
    }

    private static Library.Function fromPositionalArguments(Arguments args) {
        String name = text(args.get(1), "first argument to");
        LuaFunction body = callback(args.get(2), "second argument to");
        return new Library.Function(new Program(Program.Kind.FUNCTION, name, body, Set.of()), null);
    }

    private static Library.Function fromNamedArguments(@Nullable Object argument) {
        if (!(argument instanceof LuaTable table)) {
            throw ErrorTable.raise("calling redis.register_function with a single argument is only applicable to Lua"
                    + " table (representing named arguments).");
        }
        String name = null;
        String description = null;
        LuaFunction body = null;
        Set<ScriptFlag> flags = Set.of();
        for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.next(at)) {
            LuaString key = Values.toLuaString(table.keyAt(at));
            if (key == null) {
                throw ErrorTable.raise("named argument key given to redis.register_function is not a string");
            }
            switch (key.toCString().toLowerCase(Locale.ROOT)) {
                case "function_name" -> name = text(table.valueAt(at), "function_name argument given to");
                case "description" -> description = text(table.valueAt(at), "description argument given to");
                case "callback" -> body = callback(table.valueAt(at), "callback argument given to");
                case "flags" -> flags = flags(table.valueAt(at));
                default -> throw ErrorTable.raise("unknown argument given to redis.register_function");
            }
        }
        if (name == null || body == null) {
            String missing = name == null ? "function name" : "callback";
            throw ErrorTable.raise("redis.register_function must get a " + missing + " argument");
        }
        return new Library.Function(new Program(Program.Kind.FUNCTION, name, body, flags), description);
    }

    private static String text(@Nullable Object value, String role) {
        LuaString text = Values.toLuaString(value);
        if (text == null) {
            throw ErrorTable.raise(role + " redis.register_function must be a string");
        }
        return text.toString();
    }

    private static LuaFunction callback(@Nullable Object value, String role) {
        if (value instanceof LuaFunction function) {
            return function;
        }
        throw ErrorTable.raise(role + " redis.register_function must be a function");
    }

    private static Set<ScriptFlag> flags(@Nullable Object value) {
        if (!(value instanceof LuaTable list)) {
            throw ErrorTable.raise(
                    "flags argument to redis.register_function must be a table representing function flags");
        }
        Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
        for (int index = 1; list.get(index) != null; index++) {
            ScriptFlag flag = list.get(index) instanceof LuaString word
                    ? ScriptFlag.named(word.toCString().toLowerCase(Locale.ROOT))
                    : null;
            if (flag == null) {
                throw ErrorTable.raise("unknown flag given");
            }
            flags.add(flag);
        }
        return flags;
    }
}
