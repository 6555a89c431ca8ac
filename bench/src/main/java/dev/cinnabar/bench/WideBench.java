package dev.cinnabar.bench;

import dev.cinnabar.app.client.StopSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Times every family of commands by every route, beside Redis and twemproxy. See {@code docs/wide-speed.md}. */
public final class WideBench {
    private static final String USAGE = """
            Usage: taskset -c 1 java -cp CLASS_PATH dev.cinnabar.bench.WideBench CINNABAR REDIS_SERVER [NAME ...]
              CINNABAR      the path of bin/cinnabar
              REDIS_SERVER  the path of redis-server; nutcracker and openssl are taken from the PATH
              NAME          narrows the run to a family or "edges", a route, or the log's setting: "off" or "everysec\"""";

    private static final List<String> LOG_SETTINGS = List.of("off", "everysec");
    private static final Set<String> UNKNOWN_TO_TWEMPROXY = Set.of("streams", "arrays", "pub/sub");
    private static final String EDGES = "edges";

    private static final int ROUNDS = 3;
    private static final Duration SAMPLE = Duration.ofMillis(150);
    private static final Duration LATENCY_SAMPLE = Duration.ofSeconds(2);

    /** Spread over all trials, in a few passes. */
    private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("warm-up", 75));

    private static final int WARM_UP_PASSES = 3;

    private final Stage ours;
    private final Stage theirs;

    private WideBench(Stage ours, Stage theirs) {
        this.ours = ours;
        this.theirs = theirs;
    }

    public static void main(String[] arguments) throws IOException {
        List<String> names = Arrays.stream(arguments).skip(2).toList();
        List<Mix> mixes = Mix.ofAllFamilies();
        List<String> families =
                Stream.concat(mixes.stream().map(Mix::family), Stream.of(EDGES)).toList();
        List<String> routes = Stream.of(Route.values()).map(WideBench::name).toList();
        if (arguments.length < 2
                || !Stream.of(families, routes, LOG_SETTINGS)
                        .flatMap(List::stream)
                        .toList()
                        .containsAll(names)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        List<String> chosenFamilies = narrow(families, names);
        List<String> chosenRoutes = narrow(routes, names);
        List<Trial> grid = mixes.stream()
                .filter(mix -> chosenFamilies.contains(mix.family()))
                .flatMap(mix -> Stream.of(Route.values()).map(route -> Trial.of(mix, route)))
                .filter(trial -> chosenRoutes.contains(name(trial.route())))
                .toList();
        List<Trial> edges = Trial.edges().stream()
                .filter(trial -> chosenFamilies.contains(EDGES) && chosenRoutes.contains(name(trial.route())))
                .toList();
        run(Product.cinnabar(arguments[0]), Product.redis(arguments[1]), narrow(LOG_SETTINGS, names), grid, edges);
    }

    private static void run(
            Product cinnabar, Product redis, List<String> logSettings, List<Trial> grid, List<Trial> edges)
            throws IOException {
        try (StopSignal stop = new StopSignal();
                Servers servers = new Servers();
                InProcess embedded =
                        new InProcess(Files.createDirectory(servers.directory().resolve("embedded")))) {
            Certificate certificate = Certificate.make(servers.directory());
            try (Stage ours = new Stage(servers, cinnabar, certificate, embedded, stop);
                    Stage theirs = new Stage(servers, redis, certificate, null, stop)) {
                for (String setting : logSettings) {
                    WideTable table = new WideTable(grid, edges);
                    new WideBench(ours, theirs).fill(table, !setting.equals("off"));
                    System.out.println("## Append-only file: " + setting + "\n\n" + table);
                }
            }
        }
    }

    /** Each round goes through all cells, so that noise or a compiler at work spoils one sample of a cell and not all. */
    private void fill(WideTable table, boolean logs) throws IOException {
        List<WideTable.Cell> cells = table.cells();
        for (WideTable.Cell cell : cells) {
            ours.prepare(cell.trial());
            theirs.prepare(cell.trial());
        }
        for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
            restartLogs(logs && pass == 0);
            for (WideTable.Cell cell : cells) {
                ours.measure(cell.trial(), WARM_UP.dividedBy((long) WARM_UP_PASSES * cells.size()));
            }
        }
        for (int round = 0; round < ROUNDS; round++) {
            restartLogs(logs);
            for (WideTable.Cell cell : cells) {
                sample(cell);
            }
        }
    }

    private void sample(WideTable.Cell cell) throws IOException {
        Trial trial = cell.trial();
        Duration time = trial.rate() > 0 ? LATENCY_SAMPLE : SAMPLE;
        cell.ours().add(ours.measure(trial, time));
        if (trial.route() != Route.PROXY
                || !UNKNOWN_TO_TWEMPROXY.contains(trial.mix().family())) {
            cell.theirs().add(theirs.measure(trial, time));
        }
    }

    private void restartLogs(boolean isDue) throws IOException {
        if (isDue) {
            ours.restartLogs();
            theirs.restartLogs();
        }
    }

    /** Those that are named, or all if none is. */
    private static List<String> narrow(List<String> choices, List<String> names) {
        List<String> named = choices.stream().filter(names::contains).toList();
        return named.isEmpty() ? choices : named;
    }

    private static String name(Route route) {
        return route.name().toLowerCase(Locale.ROOT);
    }
}
