package dev.cinnabar.commands;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Layout;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One server's commands, under the names that its configuration gives them. */
public final class CommandTable {
    /** They are not declared, so that clients which look for them in COMMAND learn that they are missing. */
    private static final List<String> VECTOR_SET_COMMANDS =
            List.of("VADD VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS VRANDMEMBER VRANGE VREM VSETATTR VSIM"
                    .split(" ", -1));

    private static final int LONGEST_QUOTE = 128;

    private final List<Command> all = new ArrayList<>();
    private final CommandIndex topLevel;
    private final Map<Kind, Function<Workspace, Layout>> layouts;
    private final Map<InfoSection, List<InfoSection.Source>> infoSources;
    final int families;

    public CommandTable(Declarations declarations, List<Config.Rename> renames) {
        families = declarations.families;
        layouts = Map.copyOf(declarations.layouts);
        infoSources = Map.copyOf(declarations.infoSources);
        Map<String, List<Command>> byContainer = new HashMap<>();
        for (Declaration declared : declarations.list) {
            int bar = declared.name.indexOf('|');
            if (bar >= 0) {
                byContainer
                        .computeIfAbsent(declared.name.substring(0, bar), _ -> new ArrayList<>())
                        .add(new Command(declared, List.of()));
            }
        }
        for (Declaration declared : declarations.list) {
            if (declared.name.indexOf('|') < 0) {
                all.add(new Command(declared, byContainer.getOrDefault(declared.name, List.of())));
            }
        }
        Map<String, Command> byWord = CommandIndex.byOwnWord(all);
        renames.forEach(rename -> rename(byWord, rename));
        topLevel = new CommandIndex(byWord);
        byContainer.values().forEach(all::addAll);
    }

    /** With subcommands, and with commands that were renamed away. */
    public List<Command> all() {
        return List.copyOf(all);
    }

    public List<InfoSection.Source> infoSources(InfoSection section) {
        return infoSources.getOrDefault(section, List.of());
    }

    public CommandIndex topLevel() {
        return topLevel;
    }

    /** The command or subcommand that a request names. Its arity is not checked. */
    public @Nullable Command find(Arguments args) {
        Command command = topLevel.find(args.get(0));
        return command == null || command.subcommands().isEmpty() || args.count() == 1
                ? command
                : command.subcommands().find(args.get(1));
    }

    /** The error for a request that {@link #find} did not know. */
    public String unknownError(Arguments args) {
        if (topLevel.find(args.get(0)) != null) {
            return "ERR unknown subcommand '" + args.text(1, LONGEST_QUOTE) + "'. Try "
                    + args.text(0).toUpperCase(Locale.ROOT) + " HELP.";
        }
        if (VECTOR_SET_COMMANDS.stream().anyMatch(args.get(0)::is)) {
            return "ERR unknown command '" + args.text(0) + "': Cinnabar has no vector sets";
        }
        StringBuilder shown = new StringBuilder();
        for (int index = 1; index < args.count() && shown.length() < LONGEST_QUOTE; index++) {
            shown.append("'" + args.text(index, LONGEST_QUOTE - shown.length()) + "' ");
        }
        return "ERR unknown command '" + args.text(0, LONGEST_QUOTE) + "'"
                + (args.count() == 1 ? "" : ", with args beginning with: " + shown);
    }

    Layout newLayout(Kind kind, Workspace workspace) {
        return Objects.requireNonNull(layouts.get(kind), "no layout is declared")
                .apply(workspace);
    }

    private static void rename(Map<String, Command> byWord, Config.Rename rename) {
        Command command = byWord.remove(rename.from().toUpperCase(Locale.ROOT));
        if (command == null) {
            throw new ConfigException(rename.origin() + ": there is no command named " + rename.from());
        }
        if (!rename.to().isEmpty() && byWord.put(rename.to().toUpperCase(Locale.ROOT), command) != null) {
            throw new ConfigException(rename.origin() + ": the new name belongs to another command");
        }
    }
}
