package dev.cinnabar.bench;

import static dev.cinnabar.app.bench.Averages.median;

import dev.cinnabar.bench.ProxyLoad.Exchange;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/**
 * Compares the proxy with twemproxy, by requests for each second of the proxy's CPU time. The proxies get the first core to
 * themselves, so this program, whose servers stay with it, should be started on another. See {@code docs/proxy.md}.
 */
public final class ProxyBench {
    private static final String USAGE = """
            Usage: taskset -c 1 java -cp cinnabar-bench.jar dev.cinnabar.bench.ProxyBench CINNABAR REDIS_SERVER [PROTOCOL]
              CINNABAR      the path of bin/cinnabar
              REDIS_SERVER  the path of redis-server; nutcracker and memcached are taken from the PATH
              PROTOCOL      redis or memcached (default: both)""";
    private static final int SHARDS = 2;
    private static final int CONNECTIONS = 50;
    private static final int ROUNDS = 3;
    private static final Duration SAMPLE = Duration.ofSeconds(1);
    private static final Duration WARM_UP = Duration.ofSeconds(3);
    private static final String VALUE = "v".repeat(32);

    private record Row(String name, int pipeline, ProxyLoad load) {
        Row(String name, int pipeline, IntFunction<Exchange> forKey) {
            this(name, pipeline, new ProxyLoad(forKey, pipeline));
        }
    }

    private record Entrant(int port, CpuClock clock) {
        double rate(Row row, Duration duration) throws IOException {
            long before = clock.nanos();
            long requests = row.load.run(port, CONNECTIONS, duration);
            return requests * 1e9 / (double) (clock.nanos() - before);
        }
    }

    private ProxyBench() {}

    public static void main(String[] arguments) throws IOException {
        List<String> protocols = List.of("redis", "memcached");
        if (arguments.length != 2 && !(arguments.length == 3 && protocols.contains(arguments[2]))) {
            System.err.println(USAGE);
            System.exit(2);
        }
        System.out.println(
                "| Protocol | Request | Pipeline | Cinnabar | twemproxy | Ratio |\n|---|---|--:|--:|--:|--:|");
        for (String protocol : arguments.length == 3 ? List.of(arguments[2]) : protocols) {
            try (Servers servers = new Servers()) {
                boolean redis = protocol.equals("redis");
                List<Integer> shards = new ArrayList<>();
                while (shards.size() < SHARDS) {
                    shards.add(
                            redis
                                    ? servers.launch(Product.redis(arguments[1]).server(), "save \"\"", List.of())
                                    : memcached(servers));
                }
                Entrant ours = proxy(servers, Product.cinnabar(arguments[0]), redis, shards);
                Entrant theirs = proxy(servers, Product.redis(arguments[1]), redis, shards);
                compare(redis ? "Redis" : "Memcached", rows(redis), ours, theirs);
            }
        }
    }

    private static void compare(String protocol, List<Row> rows, Entrant ours, Entrant theirs) throws IOException {
        for (Row row : rows) {
            ours.rate(row, WARM_UP);
        }
        for (Row row : rows) {
            List<Double> ourRates = new ArrayList<>();
            List<Double> theirRates = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                ourRates.add(ours.rate(row, SAMPLE));
                theirRates.add(theirs.rate(row, SAMPLE));
            }
            double our = median(ourRates);
            double their = median(theirRates);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %d | %,.0f | %,.0f | %.2f |%n",
                    protocol,
                    row.name,
                    row.pipeline,
                    our,
                    their,
                    our / their);
        }
    }

    /** The first stores all keys. */
    private static List<Row> rows(boolean redis) {
        IntFunction<Exchange> set = redis
                ? key -> new Exchange("*3\r\n" + bulk("SET") + bulk(key(key)) + bulk(VALUE), "+OK\r\n")
                : key -> new Exchange(
                        "set " + key(key) + " 0 0 " + VALUE.length() + "\r\n" + VALUE + "\r\n", "STORED\r\n");
        IntFunction<Exchange> get = redis
                ? key -> new Exchange("*2\r\n" + bulk("GET") + bulk(key(key)), bulk(VALUE))
                : key -> new Exchange(
                        "get " + key(key) + "\r\n",
                        "VALUE " + key(key) + " 0 " + VALUE.length() + "\r\n" + VALUE + "\r\nEND\r\n");
        return List.of(
                new Row("SET", 16, set), new Row("GET", 16, get), new Row("SET", 1, set), new Row("GET", 1, get));
    }

    /** Scrambled, since twemproxy's default hash sends keys that differ only at their ends to one server. */
    private static String key(int number) {
        return "key:%08x:name".formatted(number * 0x9E3779B1);
    }

    private static String bulk(String word) {
        return "$" + word.length() + "\r\n" + word + "\r\n";
    }

    private static int memcached(Servers servers) throws IOException {
        int port = Servers.freePort();
        servers.start(port, List.of("memcached", "-l", "127.0.0.1", "-p", "" + port, "-t", "1", "-u", "nobody"));
        return port;
    }

    private static Entrant proxy(Servers servers, Product product, boolean redis, List<Integer> shards)
            throws IOException {
        int port = product.startProxy(servers, redis, shards);
        return new Entrant(port, new CpuClock(servers.process(port)));
    }
}
