package dev.cinnabar.scripting;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.DebugSwitches;
import dev.cinnabar.commands.Intent;
import dev.cinnabar.commands.Restrictions;
import dev.cinnabar.commands.Restrictions.Occasion;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.NumberFormat;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs scripts and functions on one loop, one at a time, and the commands that they call. */
final class Execution {
    /** EVAL, EVALSHA and FCALL all have their number of keys here, and then the keys and the other arguments. */
    static final int KEY_COUNT = 2;

    /** What a command costs, in the units of work after some thousands of which Lua checks in. */
    private static final int COMMAND_COST = 16;

    /** A command that takes longer makes the script check in before its next. */
    private static final long SLOW_COMMAND_NANOS = 1_000_000;

    private static final double LARGEST_WRITTEN_AS_INTEGER = 0x1p62;

    private final Workspace workspace;
    private final Scripting scripting;
    private final DebugSwitches switches;
    private final Watchdog watchdog;
    private final Arguments commandArgs = new Arguments();
    private final ReplyWriter commandReply;
    private final Slice replyView = new Slice();
    private @Nullable Call commandCall;
    private final Intent intent;
    private boolean readOnly;

    /** A script with a shebang was judged as a whole before it started, and is not stopped half way for memory. */
    private boolean declaresFlags;

    /** The runner's total when the script started or last made up for slow commands. */
    private long checkedNanos;

    Execution(Workspace workspace) {
        this.workspace = workspace;
        scripting = Scripting.of(workspace.server());
        switches = DebugSwitches.of(workspace.server());
        watchdog = new Watchdog(workspace, scripting);
        commandReply = workspace.newReplyWriter();
        intent = new Intent(workspace);
    }

    static int checkKeyCount(long keyCount, Arguments args) {
        if (keyCount > args.count() - KEY_COUNT - 1) {
            throw new CommandException("ERR Number of keys can't be greater than number of args");
        } else if (keyCount < 0) {
            throw new CommandException("ERR Number of keys can't be negative");
        }
        return (int) keyCount;
    }

    /** Compiles and runs a new script. Its time counts from now, as the first in a JVM takes a while to set up. */
    void runNew(Call call, Supplier<Program> compiler, int keyCount, boolean readOnlyCommand) {
        watchdog.startTiming(0);
        try {
            run(call, compiler.get(), keyCount, readOnlyCommand);
        } finally {
            watchdog.stop();
        }
    }

    /** Runs the program and writes its reply. {@code readOnlyCommand} is for EVAL_RO and the like. */
    void run(Call call, Program program, int keyCount, boolean readOnlyCommand) {
        if (readOnlyCommand && program.declaresWrites()) {
            throw new CommandException("ERR Can not execute a script with write flag using *_ro command.");
        }
        if (workspace.server().isCluster()) {
            bindToSlot(call, program.flags(), keyCount);
        }
        readOnly = readOnlyCommand || program.declaresNoWrites();
        declaresFlags = program.flags() != null;
        Client client = call.client();
        int database = client.database();
        prepareCommands(client);
        Arguments args = call.args();
        LuaTable keys = sequence(args, KEY_COUNT + 1, KEY_COUNT + 1 + keyCount);
        LuaTable argv = sequence(args, KEY_COUNT + 1 + keyCount, args.count());
        watchdog.start(program, args);
        checkedNanos = workspace.runner().busyNanos();
        try {
            Object result = scripting.interpreter(program.kind()).run(this, program, keys, argv);
            LuaToReply.write(result, call.reply(), commandReply.isResp3());
        } catch (LuaError error) {
            String place = error.site().chunkName() + ":" + error.site().line();
            ErrorTable.reply(error.value(), " script: " + program.name() + ", on " + place + ".", call.reply());
        } finally {
            watchdog.stop();
            aimEffects(true, true);
            client.select(database);
            commandArgs.release();
            commandReply.reset();
            // Its commands are whole, so a fault of the script's own leaves no half change to stop the server for.
            workspace.keys().startCommand();
        }
    }

    private void bindToSlot(Call call, @Nullable Set<ScriptFlag> flags, int keyCount) {
        if (flags != null && flags.contains(ScriptFlag.NO_CLUSTER)) {
            throw new CommandException("ERR Can not run script on cluster, 'no-cluster' flag is set.");
        }
        intent.startScript(
                flags != null && !flags.contains(ScriptFlag.ALLOW_CROSS_SLOT_KEYS),
                keyCount == 0 ? Intent.NO_SLOT : HashSlots.of(call.args().get(KEY_COUNT + 1)));
    }

    private void prepareCommands(Client client) {
        if (commandCall == null) {
            commandCall = new Call(workspace, client, commandArgs, commandReply).fromScript();
        }
        commandCall.pointAt(client, commandArgs, commandReply);
        commandReply.setResp3(false);
    }

    private static LuaTable sequence(Arguments args, int from, int to) {
        @Nullable Object[] strings = new Object[to - from];
        for (int index = from; index < to; index++) {
            strings[index - from] = new LuaString(args.get(index).toByteArray());
        }
        return new LuaTable(strings);
    }

    void checkIn() {
        watchdog.checkIn();
    }

    void aimEffects(boolean atFile, boolean atReplicas) {
        workspace.effects().aim(atFile, atReplicas);
    }

    void setResp3(boolean resp3) {
        commandReply.setResp3(resp3);
    }

    /** {@code redis.call} */
    @Nullable
    Object call(dev.cinnabar.lua.Arguments words) {
        words.lua().spend(COMMAND_COST + costOfSlowCommands());
        Command command = lookUp(words);
        String refusal = command == null ? "ERR Unknown Redis command called from script" : refusal(command);
        commandReply.reset();
        if (command == null || refusal != null) {
            workspace.runner().reject(command, commandReply, requireNonNull(refusal));
        } else {
            if (command.has(CommandFlag.WRITE)) {
                watchdog.beforeWrite();
            }
            workspace.runner().run(command, requireNonNull(commandCall));
        }
        Slice reply = commandReply.view(replyView);
        words.lua().reserve(reply.length());
        Object value = ReplyToLua.convert(reply);
        boolean failed = reply.byteAt(0) == '-';
        commandReply.reset();
        replyView.clear();
        if (failed) {
            throw LuaError.of(value);
        }
        return value;
    }

    /** Lua counts steps and not time, so once commands have taken long they cost it all the steps until it checks in. */
    private int costOfSlowCommands() {
        long nanos = workspace.runner().busyNanos() - checkedNanos;
        if (nanos < SLOW_COMMAND_NANOS) {
            return 0;
        }
        checkedNanos += nanos;
        watchdog.startTiming(nanos);
        return LuaState.FULL_TANK;
    }

    private @Nullable String refusal(Command command) {
        if (!command.accepts(commandArgs.count())) {
            return "ERR Wrong number of args calling Redis command from script";
        } else if (command.has(CommandFlag.NOSCRIPT) && !isAllowedForTests(command)) {
            return "ERR This Redis command is not allowed from script";
        }
        String denial = requireNonNull(commandCall).client().denial(workspace, command, commandArgs, Occasion.SCRIPT);
        if (denial != null) {
            return denial;
        } else if (readOnly && (command.has(CommandFlag.WRITE) || command.has(CommandFlag.MAY_REPLICATE))) {
            return "ERR Write commands are not allowed from read-only scripts.";
        }
        Admission.Gates gates = workspace.server().admission().gates();
        Admission.Refusal refusal = gates.isEmpty() ? null : gates.refusal(intentOf(command));
        return refusal == null ? null : refusal.error();
    }

    private Intent intentOf(Command command) {
        Intent.Origin origin = watchdog.hasWritten() ? Intent.Origin.SCRIPT_THAT_WROTE : Intent.Origin.SCRIPT;
        intent.of(requireNonNull(commandCall).client(), command, commandArgs, origin);
        return declaresFlags || watchdog.hasWritten() ? intent.without(CommandFlag.DENYOOM) : intent;
    }

    /** Not even then may a script run another, or end the transaction that it is part of. */
    private boolean isAllowedForTests(Command command) {
        return switches.scriptsMayCallAnything
                && !command.categories().contains(Category.SCRIPTING)
                && !command.categories().contains(Category.TRANSACTION);
    }

    /** {@code redis.acl_check_cmd} */
    boolean mayCall(dev.cinnabar.lua.Arguments words) {
        Command command = lookUp(words);
        if (command == null) {
            throw ErrorTable.raise("Invalid command passed to redis.acl_check_cmd()");
        } else if (!command.accepts(commandArgs.count())) {
            throw ErrorTable.raise("Wrong number of args for redis.acl_check_cmd()");
        }
        Restrictions restrictions = requireNonNull(commandCall).client().user().restrictions();
        return restrictions == null || restrictions.allows(command, commandArgs);
    }

    /** Also fills {@link #commandArgs}. */
    private @Nullable Command lookUp(dev.cinnabar.lua.Arguments words) {
        if (words.count() == 0) {
            throw ErrorTable.raise("Please specify at least one argument for this redis lib call");
        }
        commandArgs.clear();
        for (int position = 1; position <= words.count(); position++) {
            byte[] word = toWord(words.get(position)).bytes();
            commandArgs.add(word, 0, word.length);
        }
        return workspace.server().commands().find(commandArgs);
    }

    /** A number keeps all its digits, where Lua's own format would keep 14. */
    private static LuaString toWord(@Nullable Object value) {
        if (value instanceof LuaString string) {
            return string;
        } else if (!(value instanceof Double number)) {
            throw ErrorTable.raise("Lua redis lib command arguments must be strings or integers");
        } else if (number == Math.rint(number) && Math.abs(number) <= LARGEST_WRITTEN_AS_INTEGER) {
            return LuaString.of(Long.toString(number.longValue()));
        } else {
            return LuaString.of(number.isNaN() ? NumberFormat.toString(number) : Doubles.toString(number));
        }
    }
}
