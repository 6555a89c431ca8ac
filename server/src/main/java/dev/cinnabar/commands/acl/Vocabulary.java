package dev.cinnabar.commands.acl;

import static java.util.stream.Collectors.toMap;

import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that rules can use. Commands go by the names that they were declared with, whatever {@code rename-command}
 * says. Redis's commands that are missing here are known too, and select nothing, so that rules written for Redis load.
 */
final class Vocabulary {
    private static final Set<String> MISSING_HERE = Set.of("""
            arcount ardel ardelrange arget argetrange argrep arinfo arinsert arlastitems arlen armget armset arnext
            arop arring arscan arseek arset
            module|load module|loadex module|unload vadd vcard vdim vemb vgetattr vinfo
            vismember vlinks vrandmember vrange vrem vsetattr vsim""".split("\\s", -1));

    private final List<Command> commands;
    private final Map<String, Command> byName;

    Vocabulary(CommandTable table) {
        commands = table.all();
        byName = commands.stream().collect(toMap(Command::name, command -> command));
    }

    static String nameOf(Category category) {
        return Rules.lowerCase(category.name());
    }

    static @Nullable Category category(String name) {
        return Stream.of(Category.values())
                .filter(category -> nameOf(category).equals(name))
                .findFirst()
                .orElse(null);
    }

    List<Command> all() {
        return commands;
    }

    List<Command> in(Category category) {
        return commands.stream()
                .filter(command -> command.categories().contains(category))
                .toList();
    }

    /** None for a name that is unknown or missing here. */
    List<Command> named(String name) {
        Command command = byName.get(name);
        return command == null ? List.of() : List.of(command);
    }

    boolean knows(String name) {
        return byName.containsKey(name) || MISSING_HERE.contains(name);
    }

    boolean hasSubcommands(String name) {
        return Stream.concat(byName.keySet().stream(), MISSING_HERE.stream())
                .anyMatch(other -> other.indexOf('|') == name.length() && other.startsWith(name));
    }
}
