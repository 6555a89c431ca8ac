package dev.cinnabar.scripting;

import static dev.cinnabar.commands.CommandFlag.ALLOW_BUSY;
import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.scripting.ScriptCommands.ALL_SHARDS;
import static dev.cinnabar.scripting.ScriptCommands.ALL_SUCCEEDED;
import static dev.cinnabar.scripting.ScriptCommands.KEYS_AND_ARGUMENTS;
import static dev.cinnabar.scripting.ScriptCommands.killing;
import static dev.cinnabar.scripting.ScriptCommands.managing;
import static dev.cinnabar.scripting.ScriptCommands.reading;
import static dev.cinnabar.scripting.ScriptCommands.writing;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.Rdb;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** FCALL and FUNCTION. */
final class FunctionCommands {
    private static final String SINCE = "7.0.0";

    private final Scripting scripting;
    private final Execution execution;

    private FunctionCommands(Workspace workspace) {
        scripting = Scripting.of(workspace.server());
        execution = new Execution(workspace);
    }

    static void declare(Declarations all) {
        Family<FunctionCommands> family = all.family("scripting", FunctionCommands::new, Category.SCRIPTING);
        writing(family.add("fcall", -3, (commands, call) -> commands.call(call, false)))
                .flagRule(FunctionCommands::flagsOfFunction)
                .since(SINCE)
                .syntax("function" + KEYS_AND_ARGUMENTS)
                .summary("Runs a function.");
        reading(family.add("fcall_ro", -3, (commands, call) -> commands.call(call, true)))
                .flagRule(FunctionCommands::flagsOfFunction)
                .since(SINCE)
                .syntax("function" + KEYS_AND_ARGUMENTS)
                .summary("Runs a function that has the no-writes flag.");
        family.container("function").since(SINCE).summary("Manages libraries of functions.");
        declareChanges(family);
        managing(family.add("function|list", -2, FunctionCommands::list), SINCE)
                .tips("nondeterministic_output_order")
                .syntax("[LIBRARYNAME library-name-pattern] [WITHCODE]")
                .summary("Describes the libraries and their functions.");
        managing(family.add("function|dump", 2, FunctionCommands::dump), SINCE)
                .summary("Returns all libraries as a payload for FUNCTION RESTORE.");
        managing(family.add("function|stats", 2, FunctionCommands::stats), SINCE)
                .flags(ALLOW_BUSY)
                .lockFreeWhenBusy()
                .tips("nondeterministic_output", ALL_SHARDS, "response_policy:special")
                .summary("Counts the libraries, and describes a function that has made the server busy.");
        killing(family.add("function|kill", 2, FunctionCommands::kill), SINCE)
                .summary("Stops a function that has made the server busy, unless it has written.");
        family.help("function").since(SINCE);
    }

    private static void declareChanges(Family<FunctionCommands> family) {
        changing(family.add("function|load", -3, FunctionCommands::load))
                .flags(DENYOOM)
                .syntax("[REPLACE] function-code")
                .summary("Adds a library, and returns its name.");
        changing(family.add("function|delete", 3, FunctionCommands::delete))
                .syntax("library-name")
                .summary("Removes a library.");
        changing(family.add("function|flush", -2, FunctionCommands::flush))
                .syntax("[ASYNC | SYNC]")
                .summary("Removes all libraries.");
        changing(family.add("function|restore", -3, FunctionCommands::restore))
                .flags(DENYOOM)
                .syntax("serialized-value [FLUSH | APPEND | REPLACE]")
                .summary("Adds the libraries of a FUNCTION DUMP, all or none.");
    }

    private static Declaration changing(Declaration command) {
        return managing(command, SINCE).flags(WRITE).tips(ALL_SHARDS, ALL_SUCCEEDED);
    }

    private static int flagsOfFunction(int flagBits, Server server, Arguments args) {
        Program function = Scripting.of(server).libraries().function(args.get(1).toString());
        return function == null ? flagBits : ScriptFlag.commandFlags(flagBits, function.flags());
    }

    private void call(Call call, boolean readOnly) {
        Arguments args = call.args();
        Program function = scripting.libraries().function(args.get(1).toString());
        if (function == null) {
            throw new CommandException("ERR Function not found");
        }
        long keyCount = args.integer(Execution.KEY_COUNT, "ERR Bad number of keys provided");
        execution.run(call, function, Execution.checkKeyCount(keyCount, args), readOnly);
    }

    private void load(Call call) {
        Arguments args = call.args();
        for (int index = 2; index < args.count() - 1; index++) {
            if (!args.is(index, "REPLACE")) {
                throw new CommandException("ERR Unknown option given: " + args.text(index));
            }
        }
        Slice source = args.get(args.count() - 1);
        String name = scripting.loadInto(
                scripting.libraries(), source, args.count() > 3, call.client().isReplaying());
        call.keys().countChanges(1);
        call.reply().bulk(name);
    }

    private void delete(Call call) {
        if (!scripting.libraries().remove(call.args().get(2).toString())) {
            throw new CommandException("ERR Library not found");
        }
        call.keys().countChanges(1);
        call.reply().ok();
    }

    private void flush(Call call) {
        checkAtMost(3, call.args());
        if (!ScriptCommands.isFlushMode(call.args())) {
            throw new CommandException("ERR FUNCTION FLUSH only supports SYNC|ASYNC option");
        }
        scripting.flushFunctions();
        call.keys().countChanges(1);
        call.reply().ok();
    }

    private void dump(Call call) {
        RdbWriter writer = new RdbWriter(call.workspace().config().get(Settings.RDBCOMPRESSION));
        for (Library library : scripting.libraries().all()) {
            writer.writeByte(Rdb.FUNCTION);
            writer.writeString(library.source());
        }
        call.reply().bulk(Dump.seal(writer, Rdb.OLDEST_WRITTEN_VERSION));
    }

    private void restore(Call call) {
        Arguments args = call.args();
        checkAtMost(4, args);
        if (args.count() == 4 && !args.is(3, "FLUSH") && !args.is(3, "APPEND") && !args.is(3, "REPLACE")) {
            throw new CommandException(
                    "ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.");
        }
        Libraries restored = read(args.get(2), call.client().isReplaying());
        if (args.is(3, "FLUSH")) {
            scripting.setLibraries(restored);
        } else {
            scripting.libraries().addAll(restored, args.is(3, "REPLACE"));
        }
        call.keys().countChanges(1);
        call.reply().ok();
    }

    private Libraries read(Slice payload, boolean stored) {
        RdbReader reader = Dump.open(payload).content();
        Libraries libraries = new Libraries();
        try {
            for (int opcode = reader.nextOpcode(); opcode >= 0; opcode = reader.nextOpcode()) {
                if (opcode == Rdb.PRERELEASE_FUNCTION) {
                    throw new CommandException("ERR Pre-GA function format not supported");
                } else if (opcode != Rdb.FUNCTION) {
                    throw new CommandException("ERR given type is not a function");
                }
                scripting.loadInto(libraries, Slice.of(reader.readString()), false, stored);
            }
        } catch (IOException damaged) {
            throw new CommandException("ERR Failed loading library payload");
        }
        return libraries;
    }

    private void list(Call call) {
        Arguments args = call.args();
        boolean withCode = false;
        Slice pattern = null;
        for (int index = 2; index < args.count(); index++) {
            if (!withCode && args.is(index, "WITHCODE")) {
                withCode = true;
            } else if (pattern != null || !args.is(index, "LIBRARYNAME")) {
                throw new CommandException("ERR Unknown argument " + args.text(index));
            } else if (++index == args.count()) {
                throw new CommandException("ERR library name argument was not given");
            } else {
                pattern = args.get(index);
            }
        }
        List<Library> chosen = new ArrayList<>();
        for (Library library : scripting.libraries().all()) {
            if (pattern == null || Glob.matches(pattern, Slice.of(library.name()), true)) {
                chosen.add(library);
            }
        }
        new FunctionReports(call.reply()).libraries(chosen, withCode);
    }

    private void stats(Call call) {
        LongRun running = scripting.longRun();
        if (running != null && running.program().kind() == Program.Kind.SCRIPT) {
            throw new CommandException(running.busyError());
        }
        new FunctionReports(call.reply()).stats(running, scripting.libraries().totals());
    }

    private void kill(Call call) {
        scripting.kill(Program.Kind.FUNCTION);
        call.reply().ok();
    }

    private static void checkAtMost(int words, Arguments args) {
        if (args.count() > words) {
            throw CommandException.badSubcommand(args, "FUNCTION");
        }
    }
}
