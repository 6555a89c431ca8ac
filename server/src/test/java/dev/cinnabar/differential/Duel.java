package dev.cinnabar.differential;

import static java.util.stream.Collectors.joining;

import dev.cinnabar.testing.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One round: empties two servers, sends both the same commands, and compares the replies and then the contents. */
final class Duel {
    static final int STEPS = 1000;
    private static final int PIPELINED_STEPS = 100;
    private static final int DATABASES = 16;
    private static final int SHOWN_COMMANDS = 12;
    private static final int SHOWN_CHARACTERS = 600;

    private final Side ours;
    private final Side theirs;
    private final Generator generator;
    private final List<Check> history = new ArrayList<>();
    private String difference;

    Duel(Side ours, Side theirs, Generator generator) {
        this.ours = ours;
        this.theirs = theirs;
        this.generator = generator;
    }

    /** The first difference, after which the servers may hold different data. */
    Optional<String> run(int protocol) {
        if (protocol == 3) {
            ask(Comparison.IGNORED, "HELLO", "3");
        }
        ask(Comparison.EXACT, "FLUSHALL");
        for (int done = 0; done < STEPS && difference == null; done += PIPELINED_STEPS) {
            run(Stream.generate(generator::step)
                    .limit(PIPELINED_STEPS)
                    .flatMap(List::stream)
                    .toList());
        }
        for (int database = 0; database < DATABASES && difference == null; database++) {
            ask(Comparison.EXACT, "SELECT", "" + database);
            for (String key : ask(Comparison.UNORDERED, "KEYS", "*").texts()) {
                run(generator.inspect(key, ask(Comparison.EXACT, "TYPE", key).text()));
            }
        }
        return Optional.ofNullable(difference);
    }

    private Reply ask(Comparison comparison, String... command) {
        return run(List.of(new Check(comparison, command))).getFirst();
    }

    /** Returns Redis's replies. */
    private List<Reply> run(List<Check> checks) {
        ours.send(checks);
        theirs.send(checks);
        List<Reply> replies = new ArrayList<>();
        for (Check check : checks) {
            Reply expected = theirs.read(check);
            Reply actual = ours.read(check);
            if (difference == null && !check.comparison().accepts(actual, expected)) {
                difference = "%s%n> %s%n  Redis: %s%n  ours:  %s"
                        .formatted(
                                leadUp(check),
                                check.closesStep() ? "keyspace events" : check,
                                show(expected),
                                show(actual));
            }
            history.add(check);
            replies.add(expected);
        }
        return replies;
    }

    private String leadUp(Check failed) {
        List<String> keys = failed.command().stream().filter(generator::isKey).toList();
        return history.reversed().stream()
                .filter(check -> !check.command().getFirst().equals("OBJECT") && !check.closesStep())
                .filter(check -> keys.isEmpty() || !Collections.disjoint(check.command(), keys))
                .limit(SHOWN_COMMANDS)
                .toList()
                .reversed()
                .stream()
                .map(check -> "  " + shorten(check.toString()))
                .collect(joining("\n"));
    }

    private static String show(Reply reply) {
        return shorten(Check.escape(reply.toString()));
    }

    private static String shorten(String text) {
        return text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "..." : text;
    }
}
