package dev.cinnabar.bench;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;

/** Prints a table of every data command on two servers. See {@code docs/benchmarks.md}. */
public final class CommandBench {
    private static final String USAGE = """
            Usage: java -jar cinnabar-bench.jar PORT PEER_PORT [--size ELEMENTS]... [--millis N] [--pipeline N] [NAME]...
              PORT, PEER_PORT  two empty servers on loopback; the ratio is the first over the second
              --size           the elements in a value (default: 32 and 1000000)
              --millis         the length of one sample (default: 50)
              --pipeline       the most commands sent at once (default: 256, which is also the limit)
              NAME             only the rows of this family, or those with this command""";
    private static final List<Long> DEFAULT_SIZES = List.of(32L, 1_000_000L);
    private static final int LAST_PORT = 65_535;

    private final int port;
    private final int peerPort;
    private final List<Long> sizes = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private Duration sampleTime = Duration.ofMillis(50);
    private int pipeline = Contender.MOST_BATCH_COMMANDS;

    private CommandBench(Queue<String> arguments) {
        port = number(arguments, "PORT", LAST_PORT);
        peerPort = number(arguments, "PEER_PORT", LAST_PORT);
        if (port == peerPort) {
            throw new BenchException("the two ports are the same");
        }
        while (!arguments.isEmpty()) {
            String argument = arguments.remove();
            switch (argument) {
                case "--size" -> sizes.add((long) number(arguments, argument, Integer.MAX_VALUE));
                case "--millis" -> sampleTime = Duration.ofMillis(number(arguments, argument, Integer.MAX_VALUE));
                case "--pipeline" -> pipeline = number(arguments, argument, Contender.MOST_BATCH_COMMANDS);
                default -> names.add(argument.toUpperCase(Locale.ROOT));
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        System.exit(run(List.of(arguments), Family.builtIn(), System.out, System.err));
    }

    /** Returns the exit status. */
    static int run(List<String> arguments, List<Family> families, PrintStream out, PrintStream err) {
        try {
            List<String> failures = new CommandBench(new ArrayDeque<>(arguments)).compare(families, out, err);
            failures.forEach(failure -> err.println("Failed: " + failure));
            return failures.isEmpty() ? 0 : 1;
        } catch (BenchException | IOException e) {
            err.println("Cannot measure: " + e.getMessage());
            return 2;
        }
    }

    private List<String> compare(List<Family> families, PrintStream out, PrintStream progress) throws IOException {
        for (String name : names) {
            if (select(families, Set.of(name)).isEmpty()) {
                throw new BenchException("no family or command is called %s%n%s".formatted(name, USAGE));
            }
        }
        try (var first = new Contender(port, pipeline);
                var second = new Contender(peerPort, pipeline)) {
            Contest contest = new Contest(first, second, sampleTime);
            for (Family family : select(families, names)) {
                for (long size : !family.hasSize() ? List.of(1L) : sizes.isEmpty() ? DEFAULT_SIZES : sizes) {
                    progress.printf("%s, %d elements%n", family.name(), size);
                    contest.run(family, size);
                }
            }
            out.println(Result.header(first.name(), second.name()));
            contest.results().forEach(out::println);
            return contest.failures();
        }
    }

    private static List<Family> select(List<Family> families, Set<String> names) {
        return families.stream()
                .map(family -> family.only(names))
                .filter(family -> !family.rows().isEmpty())
                .toList();
    }

    private static int number(Queue<String> arguments, String name, int most) {
        String text = arguments.isEmpty() ? "" : arguments.remove();
        if (!text.matches("[1-9]\\d{0,9}") || Long.parseLong(text) > most) {
            throw new BenchException("%s needs a number from 1 to %d%n%s".formatted(name, most, USAGE));
        }
        return Integer.parseInt(text);
    }
}
