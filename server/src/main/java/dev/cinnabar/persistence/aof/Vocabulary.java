package dev.cinnabar.persistence.aof;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.resp.Arguments;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands that a file may hold. They go by their own names too, whatever {@code rename-command} says. */
public final class Vocabulary {
    private static final List<CommandFlag> ABOUT_DATA =
            List.of(CommandFlag.WRITE, CommandFlag.MAY_REPLICATE, CommandFlag.READONLY);
    private static final Set<String> OTHERS = Set.of("select", "multi", "exec", "ping", "script|load");
    private static final int LONGEST_NAME = 64;

    private final CommandTable table;
    private final Map<String, Command> byOwnName;
    private final boolean[] allowed;

    public Vocabulary(CommandTable table) {
        this.table = table;
        byOwnName = table.all().stream().collect(Collectors.toMap(Command::name, Function.identity()));
        allowed = new boolean[byOwnName.size()];
        for (Command command : table.all()) {
            allowed[command.id()] =
                    OTHERS.contains(command.name()) || ABOUT_DATA.stream().anyMatch(command::has);
        }
    }

    public @Nullable Command find(Arguments words) {
        Command command = table.find(words);
        if (command != null) {
            return command;
        }
        String name = words.text(0, LONGEST_NAME).toLowerCase(Locale.ROOT);
        String second = words.count() > 1 ? words.text(1, LONGEST_NAME).toLowerCase(Locale.ROOT) : "";
        return byOwnName.getOrDefault(name + "|" + second, byOwnName.get(name));
    }

    /** Why the command cannot be replayed, or null. */
    @Nullable
    String objection(Arguments words) {
        Command command = find(words);
        if (command == null) {
            return "Unknown command '" + words.text(0, LONGEST_NAME).replaceAll("[^ -~]", "?") + "'";
        }
        if (!command.accepts(words.count())) {
            return "Wrong number of arguments for '" + command.name() + "'";
        }
        return allowed[command.id()] ? null : "Command '" + command.name() + "', which is not about data,";
    }
}
