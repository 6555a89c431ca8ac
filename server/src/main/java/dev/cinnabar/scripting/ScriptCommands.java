package dev.cinnabar.scripting;

import static dev.cinnabar.commands.CommandFlag.ALLOW_BUSY;
import static dev.cinnabar.commands.CommandFlag.MAY_REPLICATE;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.NO_MANDATORY_KEYS;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.SKIP_MONITOR;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.stats.Counter;
import java.util.Set;

/** EVAL and its relatives, and SCRIPT. */
final class ScriptCommands {
    static final String KEYS_AND_ARGUMENTS = " numkeys:int [key...] [arg...]";
    static final String ALL_SHARDS = "request_policy:all_shards";
    static final String ALL_SUCCEEDED = "response_policy:all_succeeded";

    private static final String ALL_NODES = "request_policy:all_nodes";
    private static final int SHA_LENGTH = 40;

    private final Scripting scripting;
    private final Execution execution;

    private ScriptCommands(Workspace workspace) {
        scripting = Scripting.of(workspace.server());
        execution = new Execution(workspace);
    }

    static void declare(Declarations all) {
        Family<ScriptCommands> family = all.family("scripting", ScriptCommands::new, Category.SCRIPTING);
        writing(family.add("eval", -3, (commands, call) -> commands.eval(call, false)))
                .flagRule(ScriptCommands::flagsOfSource)
                .since("2.6.0")
                .syntax("script" + KEYS_AND_ARGUMENTS)
                .summary("Runs a Lua script.");
        reading(family.add("eval_ro", -3, (commands, call) -> commands.eval(call, true)))
                .flagRule(ScriptCommands::flagsOfSource)
                .since("7.0.0")
                .syntax("script" + KEYS_AND_ARGUMENTS)
                .summary("Runs a Lua script that may not write.");
        writing(family.add("evalsha", -3, (commands, call) -> commands.evalSha(call, false)))
                .flagRule(ScriptCommands::flagsOfSha)
                .since("2.6.0")
                .syntax("sha1" + KEYS_AND_ARGUMENTS)
                .summary("Runs a cached script.");
        reading(family.add("evalsha_ro", -3, (commands, call) -> commands.evalSha(call, true)))
                .flagRule(ScriptCommands::flagsOfSha)
                .since("7.0.0")
                .syntax("sha1" + KEYS_AND_ARGUMENTS)
                .summary("Runs a cached script that may not write.");
        declareScript(family);
    }

    private static void declareScript(Family<ScriptCommands> family) {
        family.container("script").since("2.6.0").summary("Manages the cache of scripts.");
        managing(family.add("script|load", 3, ScriptCommands::load), "2.6.0")
                .flags(STALE)
                .tips(ALL_NODES, ALL_SUCCEEDED)
                .syntax("script")
                .summary("Caches a script until SCRIPT FLUSH, and returns its SHA-1.");
        managing(family.add("script|exists", -3, ScriptCommands::exists), "2.6.0")
                .tips(ALL_SHARDS, "response_policy:agg_logical_and")
                .syntax("sha1...")
                .summary("Tells which of the scripts are cached.");
        managing(family.add("script|flush", -2, ScriptCommands::flush), "2.6.0")
                .tips(ALL_NODES, ALL_SUCCEEDED)
                .syntax("[ASYNC | SYNC]")
                .summary("Forgets all scripts.");
        killing(family.add("script|kill", 2, ScriptCommands::kill), "2.6.0")
                .summary("Stops a script that has made the server busy, unless it has written.");
        family.add("script|debug", 3, ScriptCommands::debug)
                .flags(NOSCRIPT)
                .since("3.2.0")
                .syntax("<YES | SYNC | NO>")
                .summary("Accepts only NO: there is no Lua debugger.");
        family.help("script").since("5.0.0");
    }

    static Declaration writing(Declaration command) {
        return running(command).flags(MAY_REPLICATE).countedKeys(Execution.KEY_COUNT, RW, ACCESS, UPDATE);
    }

    static Declaration reading(Declaration command) {
        return running(command).flags(READONLY).countedKeys(Execution.KEY_COUNT, RO, ACCESS);
    }

    private static Declaration running(Declaration command) {
        return command.flags(NOSCRIPT, STALE, SKIP_MONITOR, NO_MANDATORY_KEYS).roaming();
    }

    static Declaration managing(Declaration command, String since) {
        return command.flags(NOSCRIPT).roaming().since(since);
    }

    static Declaration killing(Declaration command, String since) {
        return managing(command, since)
                .flags(ALLOW_BUSY)
                .lockFreeWhenBusy()
                .tips(ALL_SHARDS, "response_policy:one_succeeded");
    }

    static boolean isFlushMode(Arguments args) {
        return args.count() == 2 || (args.count() == 3 && (args.is(2, "SYNC") || args.is(2, "ASYNC")));
    }

    private static int flagsOfSource(int flagBits, Server server, Arguments args) {
        return flagsOf(args.get(1), flagBits);
    }

    private static int flagsOfSha(int flagBits, Server server, Arguments args) {
        ScriptCache.Entry entry = Scripting.of(server).scripts().peek(args.get(1));
        return entry == null ? flagBits : flagsOf(entry.source(), flagBits);
    }

    private static int flagsOf(Slice source, int flagBits) {
        try {
            return ScriptFlag.commandFlags(flagBits, Shebang.scriptFlags(source));
        } catch (CommandException malformed) {
            return flagBits;
        }
    }

    private void eval(Call call, boolean readOnly) {
        int keyCount = keyCount(call.args());
        ScriptCache.Entry entry = scripting.scripts().withSource(call.args().get(1));
        if (entry == null) {
            execution.runNew(call, () -> admit(call), keyCount, readOnly);
        } else {
            execution.run(call, programOf(entry), keyCount, readOnly);
        }
    }

    private Program admit(Call call) {
        Program program = compile(call.args().get(1));
        scripting.scripts().add(program.name(), call.args().get(1));
        while (scripting.scripts().evictOldest()) {
            call.workspace().counters().increment(Counter.EVICTED_SCRIPTS);
        }
        return program;
    }

    private void evalSha(Call call, boolean readOnly) {
        Slice sha = call.args().get(1);
        if (sha.length() == SHA_LENGTH) {
            int keyCount = keyCount(call.args());
            ScriptCache.Entry entry = scripting.scripts().withSha(sha);
            if (entry != null) {
                execution.run(call, programOf(entry), keyCount, readOnly);
                return;
            }
        }
        throw new CommandException("NOSCRIPT No matching script. Please use EVAL.");
    }

    private static int keyCount(Arguments args) {
        return Execution.checkKeyCount(args.integer(Execution.KEY_COUNT), args);
    }

    private Program programOf(ScriptCache.Entry entry) {
        if (entry.program == null) {
            entry.program = compile(entry.source());
        }
        return entry.program;
    }

    private Program compile(Slice source) {
        Set<ScriptFlag> flags = Shebang.scriptFlags(source);
        Interpreter interpreter = scripting.interpreter(Program.Kind.SCRIPT);
        LuaFunction body = interpreter.compile(source, "@user_script", "ERR Error compiling script (new function): ");
        String sha = interpreter.api().sha1Hex(source.array(), source.offset(), source.length());
        return new Program(Program.Kind.SCRIPT, sha, body, flags);
    }

    private void load(Call call) {
        Slice source = call.args().get(2);
        ScriptCache.Entry entry = scripting.scripts().withSource(source);
        if (entry == null) {
            Program program = compile(source);
            entry = scripting.scripts().add(program.name(), source);
            entry.program = program;
        }
        scripting.scripts().keep(entry);
        call.reply().bulk(programOf(entry).name());
    }

    private void exists(Call call) {
        call.reply().array(call.args().count() - 2);
        for (int index = 2; index < call.args().count(); index++) {
            Slice sha = call.args().get(index);
            call.reply().flag(sha.length() == SHA_LENGTH && scripting.scripts().peek(sha) != null);
        }
    }

    private void flush(Call call) {
        if (!isFlushMode(call.args())) {
            throw new CommandException("ERR SCRIPT FLUSH only support SYNC|ASYNC option");
        }
        scripting.flushScripts();
        call.reply().ok();
    }

    private void kill(Call call) {
        scripting.kill(Program.Kind.SCRIPT);
        call.reply().ok();
    }

    private void debug(Call call) {
        if (call.args().is(2, "YES") || call.args().is(2, "SYNC")) {
            throw new CommandException("ERR SCRIPT DEBUG is not supported: this server has no Lua debugger");
        } else if (!call.args().is(2, "NO")) {
            throw new CommandException("ERR Use SCRIPT DEBUG YES/SYNC/NO");
        }
        call.reply().ok();
    }
}
