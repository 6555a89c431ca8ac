package dev.cinnabar.app.cli;

import static java.util.stream.Collectors.joining;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.commands.introspection.Syntax;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.sentinel.SentinelCatalog;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the declarations of the server's and Sentinel's commands tell a user who is typing. */
final class Manual {
    private static final String OVERVIEW = """
            help COMMAND       a command's arguments and meaning
            help @GROUP        the same for a group
            N COMMAND ...      runs a command N times
            connect HOST PORT  goes to another server
            clear, quit

            Tab completes commands and keywords. Ctrl-R searches the history.
            Groups:\s""";

    private final List<CommandTable> tables = List.of(
            new CommandTable(Catalog.commands(), List.of()), new CommandTable(SentinelCatalog.commands(), List.of()));

    /** The arguments that may follow these words, or nothing. */
    String hint(List<Slice> words) {
        return find(words)
                .map(command -> needsSubcommand(command)
                        ? "subcommand"
                        : expectation(command, words).toString())
                .orElse("");
    }

    /** The keywords that may follow these words, in upper case. */
    List<String> completions(List<Slice> words) {
        if (!words.isEmpty() && words.getFirst().is("HELP")) {
            Stream<String> groups = words.size() == 1 ? groups() : Stream.empty();
            return Stream.concat(completions(words.subList(1, words.size())).stream(), groups)
                    .toList();
        }
        if (words.isEmpty()) {
            return lastWords(tables.stream().flatMap(table -> table.topLevel().all().stream()));
        }
        return find(words)
                .map(command -> needsSubcommand(command)
                        ? lastWords(command.subcommands().all().stream())
                        : expectation(command, words).keywords())
                .orElse(List.of());
    }

    /** Whether it has a word that SLOWLOG and MONITOR would hide. */
    boolean holdsSecret(Request request) {
        Arguments args = arguments(request.words());
        return find(request.words())
                .filter(command -> IntStream.range(0, args.count())
                        .anyMatch(index -> !command.shownWord(args, index).equals(args.get(index))))
                .isPresent();
    }

    /** The answer to "help" with these words after it. */
    String explain(List<Slice> topic) {
        if (topic.isEmpty()) {
            return OVERVIEW + groups().collect(joining(" "));
        }
        String name = topic.stream().map(Slice::toString).collect(joining("|")).toLowerCase(Locale.ROOT);
        String text = tables.stream()
                .flatMap(table -> table.all().stream())
                .filter(command -> (command.name() + "|").startsWith(name + "|")
                        || name.equals("@" + command.docs().group()))
                .filter(command -> !needsSubcommand(command))
                .sorted(Comparator.comparing(Command::name))
                .map(this::entry)
                .distinct()
                .collect(joining("\n"));
        return text.isEmpty() ? "No command or group has that name. Try 'help'." : text;
    }

    private String entry(Command command) {
        String name = command.name().replace('|', ' ').toUpperCase(Locale.ROOT);
        Expectation arguments = new Expectation(Syntax.parse(command.docs().syntax()));
        return (name + " " + arguments).strip() + "\n    " + command.docs().summary();
    }

    private Stream<String> groups() {
        return tables.stream()
                .flatMap(table -> table.all().stream())
                .map(command -> "@" + command.docs().group())
                .distinct()
                .sorted();
    }

    private Optional<Command> find(List<Slice> words) {
        return words.isEmpty()
                ? Optional.empty()
                : tables.stream()
                        .map(table -> table.find(arguments(words)))
                        .filter(Objects::nonNull)
                        .findFirst();
    }

    private static boolean needsSubcommand(Command command) {
        return !command.subcommands().isEmpty();
    }

    private static Expectation expectation(Command command, List<Slice> words) {
        Expectation expectation = new Expectation(Syntax.parse(command.docs().syntax()));
        for (Slice word : words.subList(command.name().contains("|") ? 2 : 1, words.size())) {
            expectation = expectation.after(word.toString());
        }
        return expectation;
    }

    private static List<String> lastWords(Stream<Command> commands) {
        return commands.map(command -> command.name().replaceFirst(".*\\|", "").toUpperCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    private static Arguments arguments(List<Slice> words) {
        Arguments args = new Arguments();
        words.forEach(args::add);
        return args;
    }
}
