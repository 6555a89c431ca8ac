package dev.cinnabar.commands.acl;

import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Command;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The rules that start with {@code +} or {@code -}: all commands or none, and then exceptions, of which a later one beats
 * an earlier one. Only rules that another has plainly replaced are dropped, so that they read back as they were meant.
 */
final class CommandRules {
    private final Vocabulary vocabulary;
    private boolean startsFromAll;

    /** Whether each {@code @category}, {@code command}, {@code command|subcommand} or {@code command|word} is allowed. */
    private final Map<String, Boolean> exceptions = new LinkedHashMap<>();

    CommandRules(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    CommandRules(CommandRules original) {
        this(original.vocabulary);
        startsFromAll = original.startsFromAll;
        exceptions.putAll(original.exceptions);
    }

    void apply(boolean allow, String subject) {
        String name = Rules.lowerCase(subject);
        if (name.equals("@all")) {
            startsFromAll = allow;
            exceptions.clear();
            return;
        }
        check(allow, name);
        if (name.indexOf('|') < 0) {
            String parts = name + "|";
            exceptions.keySet().removeIf(other -> other.startsWith(parts));
        }
        exceptions.remove(name);
        exceptions.put(name, allow);
    }

    List<String> describe() {
        List<String> rules = new ArrayList<>(List.of(startsFromAll ? "+@all" : "-@all"));
        exceptions.forEach((name, allow) -> rules.add((allow ? "+" : "-") + name));
        return rules;
    }

    CommandSet compile() {
        CommandSet set = new CommandSet(vocabulary.all().size(), startsFromAll);
        exceptions.forEach((name, allow) -> {
            if (name.startsWith("@") || vocabulary.knows(name)) {
                selectedBy(name).forEach(command -> set.put(command, allow));
            } else {
                int bar = name.indexOf('|');
                vocabulary
                        .named(name.substring(0, bar))
                        .forEach(command -> set.allowWithFirstWord(command, name.substring(bar + 1)));
            }
        });
        return set;
    }

    private List<Command> selectedBy(String name) {
        return name.startsWith("@")
                ? vocabulary.in(Objects.requireNonNull(Vocabulary.category(name.substring(1))))
                : vocabulary.named(name);
    }

    private void check(boolean allow, String name) {
        Category category = name.startsWith("@") ? Vocabulary.category(name.substring(1)) : null;
        if (category != null || vocabulary.knows(name)) {
            return;
        }
        int bar = name.lastIndexOf('|');
        String command = name.substring(0, Math.max(bar, 0));
        if (!allow || !vocabulary.knows(command)) {
            throw RuleException.unknownName();
        } else if (command.indexOf('|') >= 0) {
            throw new RuleException("Allowing first-arg of a subcommand is not supported");
        } else if (name.endsWith("|")) {
            throw RuleException.syntax();
        } else if (vocabulary.hasSubcommands(command)) {
            throw RuleException.unknownName();
        } else if (Rules.hasBlank(name)) {
            throw RuleException.syntax();
        }
    }
}
