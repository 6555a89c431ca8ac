package dev.cinnabar.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Measures the outage when a primary is killed, with Cinnabar and with Redis in turn. See {@code docs/sentinel.md}. */
public final class FailoverBench {
    private static final String USAGE = """
            Usage: java -cp cinnabar-bench.jar dev.cinnabar.bench.FailoverBench CINNABAR REDIS_SERVER [--redis-servers]
              CINNABAR         the path of bin/cinnabar
              REDIS_SERVER     the path of redis-server
              --redis-servers  Cinnabar's sentinels watch Redis too""";
    private static final int ROUNDS = 5;

    /** Each round kills at another point of the second in which the sentinels' periodic work repeats. */
    private static final Duration PHASE_STEP = Duration.ofSeconds(1).dividedBy(ROUNDS);

    private FailoverBench() {}

    /** The exit status is 1 if Cinnabar takes more than half of Redis's time, not counting the detection. */
    public static void main(String[] arguments) throws InterruptedException {
        boolean redisServers = arguments.length == 3 && arguments[2].equals("--redis-servers");
        if (arguments.length != 2 && !redisServers) {
            System.err.println(USAGE);
            System.exit(2);
        }
        List<String> cinnabar = List.of(Path.of(arguments[0]).toAbsolutePath().toString(), "server");
        List<String> redis = List.of(Path.of(arguments[1]).toAbsolutePath().toString());
        List<Long> ours = new ArrayList<>();
        List<Long> theirs = new ArrayList<>();
        try {
            for (int round = 0; round < ROUNDS; round++) {
                ours.add(outageMillis(redisServers ? redis : cinnabar, cinnabar, round));
                theirs.add(outageMillis(redis, redis, round));
            }
        } catch (BenchException | IOException e) {
            System.err.println("Cannot measure: " + e.getMessage());
            System.exit(2);
        }
        System.out.println("| Sentinel | Outages, ms | Median | Less the detection |\n|---|---|--:|--:|");
        double share = (double) printRow("Cinnabar", ours) / printRow("Redis", theirs);
        System.out.printf("%nCinnabar takes %.2f of Redis's time after the detection.%n", share);
        System.exit(share <= 0.5 ? 0 : 1);
    }

    private static long outageMillis(List<String> server, List<String> sentinel, int round)
            throws IOException, InterruptedException {
        try (WatchedGroup group = new WatchedGroup()) {
            group.start(server, sentinel);
            Thread.sleep(PHASE_STEP.multipliedBy(round));
            return group.measureOutage().toMillis();
        }
    }

    /** Returns the last column. */
    private static long printRow(String name, List<Long> outages) {
        long median = outages.stream().sorted().toList().get(ROUNDS / 2);
        long rest = median - WatchedGroup.DOWN_AFTER.toMillis();
        System.out.printf("| %s | %s | %d | %d |%n", name, outages, median, rest);
        return rest;
    }
}
