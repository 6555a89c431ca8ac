package dev.cinnabar.app.bench;

import static java.util.stream.Collectors.joining;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.Program;
import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** {@code cinnabar bench}. See {@code docs/cli.md}. */
public final class BenchProgram extends Program {
    private static final Flag PEERS = new Flag("--peer <host:port,...>", "Further servers, to compare with the first.");
    private static final Flag CLUSTER = new Flag("--cluster", "Load all the primaries of the server's cluster.");
    private static final Flag BESIDE_DATA = new Flag("--beside-data", "Run although the server holds keys.");
    private static final List<Flag> WORKLOAD_FLAGS =
            Stream.concat(Plan.FLAGS.stream(), Stream.of(CLUSTER, BESIDE_DATA)).toList();

    private static final int NAMES_A_LINE = 12;

    private final Supplier<List<Family>> families;

    public BenchProgram(Streams streams) {
        this(streams, Family::builtIn);
    }

    BenchProgram(Streams streams, Supplier<List<Family>> families) {
        super("bench", streams);
        this.families = families;
    }

    @Override
    protected String introduction() {
        return """
                Usage: cinnabar bench [OPTION ...] [WORKLOAD ...]
                       cinnabar bench [OPTION ...] commands [FAMILY | COMMAND ...]

                Measures any server that speaks Redis's protocol; by default with "get" and "set". It refuses a server that
                holds keys. Workloads write under a random prefix, and delete their keys afterwards. "commands" runs every
                data command, and flushes the server as it goes.

                "speed" stands for all of these:
                %s
                "memory" stands for these, which show the bytes that one more item takes:
                %s
                """.formatted(names(Workload.SPEED), names(Workload.MEMORY));
    }

    @Override
    protected List<Flag> flags() {
        return Stream.of(WORKLOAD_FLAGS, List.of(PEERS), CommandBench.FLAGS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    protected int execute(Flags flags) {
        List<String> names = flags.operands().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        boolean everyCommand = !names.isEmpty() && names.getFirst().equals("commands");
        for (Flag flag : everyCommand ? WORKLOAD_FLAGS : CommandBench.FLAGS) {
            UsageException.require(
                    !flags.has(flag) || flag.equals(Plan.PIPELINE),
                    flag + (everyCommand ? " is not for" : " is only for") + " 'commands'");
        }
        try (StopSignal stop = new StopSignal()) {
            if (everyCommand) {
                return new CommandBench(flags, streams, stop)
                        .run(targets(flags), families.get(), names.subList(1, names.size()));
            }
            runWorkloads(names.isEmpty() ? List.of("get", "set") : names, flags, stop);
            return 0;
        }
    }

    private void runWorkloads(List<String> names, Flags flags, StopSignal stop) {
        Plan plan = Plan.of(flags);
        for (String name : names) {
            UsageException.require(
                    !select(Workload.SPEED, "speed", List.of(name), plan).isEmpty()
                            || !select(Workload.MEMORY, "memory", List.of(name), plan)
                                    .isEmpty(),
                    "no workload is called '" + name + "'");
        }
        List<Workload> speed = select(Workload.SPEED, "speed", names, plan);
        List<Workload> memory = select(Workload.MEMORY, "memory", names, plan);
        UsageException.require(speed.isEmpty() || memory.isEmpty(), "speed and memory need separate runs");
        List<Venue> venues = new ArrayList<>();
        try {
            for (Target target : targets(flags)) {
                venues.add(new Venue(target, flags.has(CLUSTER)));
                venues.getLast().inspect(flags.has(BESIDE_DATA));
            }
            if (memory.isEmpty()) {
                new SpeedBench(venues, plan, stop).run(speed, streams);
            } else {
                new FootprintBench(venues, plan, stop).run(memory, streams);
            }
        } finally {
            venues.forEach(Venue::close);
        }
    }

    private static List<Workload> select(List<Workload> table, String tableName, List<String> names, Plan plan) {
        return table.stream()
                .filter(workload -> names.contains(tableName) || names.contains(workload.name()))
                .map(plan::adapt)
                .toList();
    }

    private static List<Target> targets(Flags flags) {
        Target first = Target.of(flags);
        List<Target> targets = new ArrayList<>(List.of(first));
        String peers = flags.text(PEERS);
        if (peers != null) {
            Stream.of(peers.split(",", -1)).map(Address::parse).map(first::at).forEach(targets::add);
        }
        UsageException.require(
                targets.stream().map(Target::address).distinct().count() == targets.size(), "a server is named twice");
        return targets;
    }

    private static String names(List<Workload> table) {
        return table.stream()
                .map(Workload::name)
                .gather(Gatherers.windowFixed(NAMES_A_LINE))
                .map(line -> "  " + String.join(" ", line))
                .collect(joining("\n"));
    }
}
