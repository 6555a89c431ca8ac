package dev.cinnabar.commands.introspection;

import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** COMMAND and its subcommands. */
public final class CommandCommands {
    private static final String UNORDERED = "nondeterministic_output_order";

    private final CommandTable table;

    private CommandCommands(Workspace workspace) {
        table = workspace.server().commands();
    }

    public static void declare(Declarations all) {
        Family<CommandCommands> family = all.family("server", CommandCommands::new, Category.CONNECTION);
        usual(family.add("command", -1, CommandCommands::info), "2.8.13")
                .tips(UNORDERED)
                .summary("Describes all commands.");
        family.help("command").since("5.0.0");
        usual(family.add("command|count", 2, CommandCommands::count), "2.8.13").summary("Counts the commands.");
        usual(family.add("command|info", -2, CommandCommands::info), "2.8.13")
                .tips(UNORDERED)
                .syntax("[command-name]...")
                .summary("Gives the arity, flags and key positions of commands.");
        usual(family.add("command|docs", -2, CommandCommands::docs), "7.0.0")
                .tips(UNORDERED)
                .syntax("[command-name]...")
                .summary("Gives the summaries and arguments of commands.");
        usual(family.add("command|list", -2, CommandCommands::list), "7.0.0")
                .tips(UNORDERED)
                .syntax("[FILTERBY <MODULE module-name | ACLCAT category | PATTERN pattern:pattern>]")
                .summary("Lists the names of commands and subcommands.");
        usual(family.add("command|getkeys", -3, CommandCommands::getkeys), "2.8.13")
                .syntax("command [arg]...")
                .summary("Picks the keys out of a request.");
        usual(family.add("command|getkeysandflags", -3, CommandCommands::getkeysandflags), "7.0.0")
                .syntax("command [arg]...")
                .summary("Picks the keys out of a request, and tells what it does with each.");
    }

    private static Declaration usual(Declaration command, String since) {
        return command.flags(LOADING, STALE).since(since);
    }

    private void count(Call call) {
        call.reply().integer(table.topLevel().all().size());
    }

    private void info(Call call) {
        Arguments args = call.args();
        CommandReplies replies = new CommandReplies(call.reply());
        if (args.count() <= 2) {
            replies.infos(table.topLevel().all());
            return;
        }
        call.reply().array(args.count() - 2);
        for (int i = 2; i < args.count(); i++) {
            named(args.text(i)).ifPresentOrElse(replies::info, call.reply()::nil);
        }
    }

    private void docs(Call call) {
        Arguments args = call.args();
        new CommandReplies(call.reply())
                .docs(
                        args.count() == 2
                                ? table.topLevel().all()
                                : IntStream.range(2, args.count())
                                        .mapToObj(args::text)
                                        .flatMap(name -> named(name).stream())
                                        .toList());
    }

    private void list(Call call) {
        List<Command> commands = table.topLevel().all().stream()
                .flatMap(command -> Stream.concat(Stream.of(command), command.subcommands().all().stream()))
                .filter(filter(call.args()))
                .toList();
        call.reply().array(commands.size());
        commands.forEach(command -> call.reply().bulk(command.name()));
    }

    private static Predicate<Command> filter(Arguments args) {
        if (args.count() == 2) {
            return _ -> true;
        }
        return switch (args.count() == 5 && args.is(2, "FILTERBY")
                ? args.text(3).toUpperCase(Locale.ROOT)
                : "") {
            case "MODULE" -> _ -> false;
            case "ACLCAT" -> command -> command.categories().stream().anyMatch(category -> args.is(4, category.name()));
            case "PATTERN" -> command -> Glob.matches(args.get(4), Slice.of(command.name()), true);
            default -> throw CommandException.syntax();
        };
    }

    private void getkeys(Call call) {
        List<UsedKey> keys = keysOfRequest(call.args());
        call.reply().array(keys.size());
        keys.forEach(key -> call.reply().bulk(key.name()));
    }

    private void getkeysandflags(Call call) {
        List<UsedKey> keys = keysOfRequest(call.args());
        call.reply().array(keys.size());
        for (UsedKey key : keys) {
            call.reply().array(2);
            call.reply().bulk(key.name());
            new CommandReplies(call.reply()).uses(key.uses());
        }
    }

    private List<UsedKey> keysOfRequest(Arguments args) {
        Arguments request = new Arguments();
        for (int i = 2; i < args.count(); i++) {
            request.add(args.get(i));
        }
        Command command = table.find(request);
        if (command == null) {
            throw new CommandException("ERR Invalid command specified");
        }
        if (command.keySpecs().stream().allMatch(spec -> spec.uses().contains(KeyUse.NOT_KEY))) {
            throw new CommandException("ERR The command has no key arguments");
        }
        if (!command.accepts(request.count())) {
            throw new CommandException("ERR Invalid number of arguments specified for command");
        }
        List<UsedKey> keys = UsedKey.allIn(command, request);
        if (keys.isEmpty() && !command.has(CommandFlag.NO_MANDATORY_KEYS)) {
            throw new CommandException("ERR Invalid arguments specified for command");
        }
        return keys;
    }

    /** Finds {@code get} or {@code client|list}. */
    private Optional<Command> named(String name) {
        String[] words = name.split("\\|", 2);
        Optional<Command> command = Optional.ofNullable(table.topLevel().find(Slice.of(words[0])));
        return words.length == 1
                ? command
                : command.map(container -> container.subcommands().find(Slice.of(words[1])));
    }
}
