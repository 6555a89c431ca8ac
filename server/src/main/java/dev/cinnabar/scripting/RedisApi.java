package dev.cinnabar.scripting;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.TRACE;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.commands.Versions;
import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Values;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The table that Lua knows as {@code redis}. */
final class RedisApi {
    private static final List<String> LOG_LEVEL_NAMES = List.of("DEBUG", "VERBOSE", "NOTICE", "WARNING");
    private static final List<System.Logger.Level> LOG_LEVELS = List.of(TRACE, DEBUG, INFO, WARNING);
    private static final int TO_FILE = 1;
    private static final int TO_REPLICAS = 2;
    private static final int TO_ALL = TO_FILE | TO_REPLICAS;
    private static final String BAD_REPLY_ARGUMENTS = "ERR wrong number or type of arguments";

    private final Supplier<Execution> execution;
    private final System.Logger log;
    private final MessageDigest sha1;

    RedisApi(Supplier<Execution> execution, System.Logger log) {
        this.execution = execution;
        this.log = log;
        try {
            sha1 = MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-1", e);
        }
    }

    /** The part that the top level of a library may use. */
    LuaTable forLoading() {
        LuaTable redis = new LuaTable();
        redis.defineFunction("log", this::log);
        for (int level = 0; level < LOG_LEVEL_NAMES.size(); level++) {
            redis.define("LOG_" + LOG_LEVEL_NAMES.get(level), (double) level);
        }
        int version = 0;
        for (String part : Versions.REDIS.split("\\.", -1)) {
            version = version << Byte.SIZE | Integer.parseInt(part);
        }
        redis.define("REDIS_VERSION", LuaString.of(Versions.REDIS));
        redis.define("REDIS_VERSION_NUM", (double) version);
        return redis;
    }

    LuaTable forRunning(Program.Kind kind) {
        LuaTable redis = forLoading();
        redis.defineFunction("call", args -> execution.get().call(args));
        redis.defineFunction("pcall", this::protectedCall);
        redis.defineFunction("acl_check_cmd", args -> execution.get().mayCall(args));
        redis.defineFunction("setresp", this::setProtocol);
        redis.defineFunction("sha1hex", this::digest);
        redis.defineFunction("error_reply", RedisApi::errorReply);
        redis.defineFunction("status_reply", RedisApi::statusReply);
        redis.defineFunction("set_repl", this::setReplication);
        redis.define("REPL_NONE", 0.0);
        redis.define("REPL_AOF", (double) TO_FILE);
        redis.define("REPL_SLAVE", (double) TO_REPLICAS);
        redis.define("REPL_REPLICA", (double) TO_REPLICAS);
        redis.define("REPL_ALL", (double) TO_ALL);
        if (kind == Program.Kind.SCRIPT) {
            // These answer as they do in Redis when no debugger is attached.
            redis.defineFunction("replicate_commands", _ -> true);
            redis.defineFunction("breakpoint", _ -> false);
            redis.defineFunction("debug", _ -> Values.none());
        }
        return redis;
    }

    String sha1Hex(byte[] bytes, int offset, int length) {
        sha1.update(bytes, offset, length);
        return HexFormat.of().formatHex(sha1.digest());
    }

    private @Nullable Object protectedCall(Arguments args) {
        try {
            return execution.get().call(args);
        } catch (LuaError failure) {
            if (failure.caught() instanceof LuaTable reply) {
                return reply;
            }
            throw failure;
        }
    }

    private Object digest(Arguments args) {
        if (args.count() != 1) {
            throw ErrorTable.raise("wrong number of arguments");
        }
        LuaString text = Values.toLuaString(args.get(1)) == null ? LuaString.EMPTY : args.string(1);
        return LuaString.of(sha1Hex(text.bytes(), 0, text.length()));
    }

    private Object setProtocol(Arguments args) {
        int version = onlyInteger(args, "setresp");
        if (version != 2 && version != 3) {
            throw ErrorTable.raise("RESP version must be 2 or 3.");
        }
        execution.get().setResp3(version == 3);
        return Values.none();
    }

    private Object setReplication(Arguments args) {
        int targets = onlyInteger(args, "set_repl");
        if ((targets & ~TO_ALL) != 0) {
            throw ErrorTable.raise("Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
        }
        execution.get().aimEffects((targets & TO_FILE) != 0, (targets & TO_REPLICAS) != 0);
        return Values.none();
    }

    private static int onlyInteger(Arguments args, String function) {
        if (args.count() != 1) {
            throw ErrorTable.raise("redis." + function + "() requires one argument.");
        }
        Double number = Values.toNumber(args.get(1));
        return number == null ? 0 : number.isNaN() ? -1 : number.intValue();
    }

    private static Object errorReply(Arguments args) {
        if (args.count() != 1 || !(args.get(1) instanceof LuaString)) {
            return ErrorTable.of(BAD_REPLY_ARGUMENTS);
        }
        String text = args.string(1).toCString();
        return ErrorTable.of(text.startsWith("-") ? text.substring(1) : text);
    }

    private static Object statusReply(Arguments args) {
        return args.count() == 1 && args.get(1) instanceof LuaString text
                ? ReplyField.OK.wrap(text)
                : ErrorTable.of(BAD_REPLY_ARGUMENTS);
    }

    private Object log(Arguments args) {
        Double level = Values.toNumber(args.get(1));
        if (args.count() < 2) {
            throw ErrorTable.raise("redis.log() requires two arguments or more.");
        } else if (level == null) {
            throw ErrorTable.raise("First argument must be a number (log level).");
        } else if (level.intValue() < 0 || level.intValue() >= LOG_LEVELS.size()) {
            throw ErrorTable.raise("Invalid log level.");
        }
        log.log(LOG_LEVELS.get(level.intValue()), () -> logLine(args));
        return Values.none();
    }

    /** A control character could forge another line of the log. */
    private static String logLine(Arguments args) {
        StringJoiner line = new StringJoiner(" ");
        for (int position = 2; position <= args.count(); position++) {
            LuaString part = Values.toLuaString(args.get(position));
            if (part != null) {
                line.add(new String(part.bytes(), UTF_8));
            }
        }
        return line.toString().replaceAll("\\p{Cc}", " ");
    }
}
