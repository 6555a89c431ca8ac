package dev.cinnabar.app.bench;

import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.Program;
import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.UsageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Prints a table of every data command on some servers. See {@code docs/benchmarks.md}. */
final class CommandBench {
    private static final Flag SIZE =
            new Flag("--size <n>", "For 'commands': the elements in a value (default 32, then 1000000).");
    private static final Flag MILLIS = new Flag("--millis <n>", "For 'commands': the length of a sample (default 50).");
    static final List<Flag> FLAGS = List.of(SIZE, MILLIS);

    private final Streams streams;
    private final StopSignal stop;
    private final List<Integer> sizes;
    private final Duration sampleTime;
    private final int pipeline;

    CommandBench(Flags flags, Streams streams, StopSignal stop) {
        this.streams = streams;
        this.stop = stop;
        sizes = flags.has(SIZE) ? List.of(flags.number(SIZE, 1, Integer.MAX_VALUE, 0)) : List.of(32, 1_000_000);
        sampleTime = Duration.ofMillis(flags.number(MILLIS, 1, Integer.MAX_VALUE, 50));
        pipeline = flags.number(Plan.PIPELINE, 1, Contender.MOST_BATCH_COMMANDS, Contender.MOST_BATCH_COMMANDS);
    }

    /** The names are of families or commands; none selects all. Returns the exit status. */
    int run(List<Target> targets, List<Family> families, List<String> names) {
        for (String name : names) {
            UsageException.require(
                    !select(families, List.of(name)).isEmpty(), "no family or command is called '" + name + "'");
        }
        List<Contender> contenders = new ArrayList<>();
        try {
            targets.forEach(target -> contenders.add(new Contender(target, pipeline)));
            Contest contest = new Contest(contenders, sampleTime, stop);
            for (Family family : select(families, names)) {
                for (int size : family.hasSize() ? sizes : List.of(1)) {
                    stop.check();
                    streams.remark(family.name() + ", " + size + " elements");
                    contest.run(family, size);
                }
            }
            streams.say(Result.header(contenders.stream().map(Contender::name).toList()));
            contest.results().forEach(result -> streams.say(result.toString()));
            contest.failures().forEach(failure -> streams.complain("failed: " + failure));
            return contest.failures().isEmpty() ? 0 : Program.FAILURE;
        } finally {
            contenders.forEach(Contender::close);
        }
    }

    private static List<Family> select(List<Family> families, List<String> names) {
        Set<String> capitals =
                names.stream().map(name -> name.toUpperCase(Locale.ROOT)).collect(Collectors.toSet());
        return families.stream()
                .map(family -> family.only(capitals))
                .filter(family -> !family.rows().isEmpty())
                .toList();
    }
}
