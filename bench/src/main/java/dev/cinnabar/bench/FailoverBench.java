package dev.cinnabar.bench;

import java.util.List;

/** Measures the outage when a primary is killed, with Cinnabar and with Redis in turn. See {@code docs/sentinel.md}. */
public final class FailoverBench {
    private static final String USAGE = """
            Usage: java -cp cinnabar-bench.jar dev.cinnabar.bench.FailoverBench CINNABAR REDIS_SERVER [--redis-servers]
              CINNABAR         the path of bin/cinnabar
              REDIS_SERVER     the path of redis-server
              --redis-servers  Cinnabar's sentinels watch Redis too""";

    private FailoverBench() {}

    /** The exit status is that of {@link Outages#compare}. */
    public static void main(String[] arguments) throws InterruptedException {
        boolean redisServers = arguments.length == 3 && arguments[2].equals("--redis-servers");
        if (arguments.length != 2 && !redisServers) {
            System.err.println(USAGE);
            System.exit(2);
        }
        List<String> cinnabar = Product.cinnabar(arguments[0]).server();
        List<String> redis = Product.redis(arguments[1]).server();
        System.exit(Outages.compare(
                "Sentinel",
                WatchedGroup.DOWN_AFTER,
                trial(redisServers ? redis : cinnabar, cinnabar),
                trial(redis, redis)));
    }

    private static Outages.Trial trial(List<String> server, List<String> sentinel) {
        return (servers, delay) -> {
            WatchedGroup group = new WatchedGroup(servers);
            group.start(server, sentinel);
            Thread.sleep(delay);
            return group.measureOutage();
        };
    }
}
