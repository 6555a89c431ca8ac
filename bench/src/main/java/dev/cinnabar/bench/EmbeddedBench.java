package dev.cinnabar.bench;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/** Times an embedded server's starts and calls, and looks for what closing leaves behind. See {@code docs/benchmarks.md}. */
public final class EmbeddedBench {
    private static final int FRESH_JVMS = 11;
    private static final int LATER_STARTS = 20;
    private static final int CYCLES = 1000;
    private static final int ROUNDS = 7;
    private static final long ROUND_NANOS = 250_000_000;
    private static final String VALUE = "v".repeat(32);
    private static final List<String> KEYS =
            IntStream.range(0, 10_000).mapToObj(index -> "key:" + index).toList();

    private EmbeddedBench() {}

    public static void main(String[] arguments) {
        if (arguments.length != 1) {
            System.err.println("Usage: EmbeddedBench REDIS_SERVER, which is the path of redis-server");
            System.exit(2);
        }
        try {
            measureStarts();
            measureCalls(arguments[0]);
            System.out.print(Leftovers.measure(CYCLES));
        } catch (ToolException | IOException e) {
            System.err.println("Failed: " + e.getMessage());
            System.exit(2);
        }
    }

    private static void measureStarts() throws IOException {
        double[] first = new double[FRESH_JVMS];
        double[] later = new double[FRESH_JVMS * LATER_STARTS];
        for (int run = 0; run < FRESH_JVMS; run++) {
            double[] millis = FreshJvm.run(List.of(), Starts.class)
                    .lines()
                    .mapToDouble(line -> Long.parseLong(line) / 1e6)
                    .toArray();
            first[run] = millis[0];
            System.arraycopy(millis, 1, later, run * LATER_STARTS, LATER_STARTS);
        }
        System.out.println("| Start, ms | Median | Slowest |\n|---|--:|--:|");
        printStarts("First in a JVM", first);
        printStarts("Later", later);
        printStarts(
                "Primary, 2 replicas, 3 sentinels", () -> Cinnabar.embedded().startReplicated(2, 3));
        printStarts(
                "Cluster of 3 primaries and 3 replicas",
                () -> Cinnabar.embedded().startCluster(3, 1));
    }

    private static void printStarts(String name, Supplier<AutoCloseable> starter) {
        double[] millis = new double[3];
        for (int run = 0; run < millis.length; run++) {
            long start = System.nanoTime();
            try (var _ = starter.get()) {
                millis[run] = (System.nanoTime() - start) / 1e6;
            } catch (Exception e) {
                throw new ToolException(name + " failed: " + e);
            }
        }
        printStarts(name, millis);
    }

    private static void printStarts(String name, double[] millis) {
        System.out.printf(
                "| %s | %.1f | %.1f |%n",
                name, median(millis), Arrays.stream(millis).max().orElseThrow());
    }

    private static void measureCalls(String redisServer) throws IOException {
        try (Servers servers = new Servers();
                Jedis jedis = new Jedis("127.0.0.1", servers.launch(List.of(redisServer), "save \"\"", List.of()));
                Cinnabar embedded = Cinnabar.embedded().start()) {
            System.out.println("\n| Microseconds a call | In process | Jedis to Redis | Ratio |\n|---|--:|--:|--:|");
            compare(
                    "SET",
                    key -> expect("OK", embedded.call("SET", key, VALUE).toString()),
                    key -> expect("OK", jedis.set(key, VALUE)));
            compare(
                    "GET",
                    key -> expect(VALUE, embedded.call("GET", key).toString()),
                    key -> expect(VALUE, jedis.get(key)));
            String script = "return redis.call('GET', KEYS[1])";
            compare(
                    "EVAL of one GET",
                    key -> expect(VALUE, embedded.call("EVAL", script, 1, key).toString()),
                    key -> expect(VALUE, jedis.eval(script, 1, key)));
        }
    }

    /** They take turns, so that both meet the same noise. The median leaves out the rounds that warm up. */
    private static void compare(String name, Consumer<String> ours, Consumer<String> theirs) {
        double[] ourMicros = new double[ROUNDS];
        double[] theirMicros = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            ourMicros[round] = microsPerCall(ours);
            theirMicros[round] = microsPerCall(theirs);
        }
        double inProcess = median(ourMicros);
        double remote = median(theirMicros);
        System.out.printf("| %s | %.2f | %.1f | %.1f |%n", name, inProcess, remote, remote / inProcess);
    }

    private static double microsPerCall(Consumer<String> call) {
        long start = System.nanoTime();
        long calls = 0;
        do {
            KEYS.forEach(call);
            calls += KEYS.size();
        } while (System.nanoTime() - start < ROUND_NANOS);
        return (double) (System.nanoTime() - start) / 1e3 / (double) calls;
    }

    private static void expect(String expected, Object reply) {
        if (!expected.equals(reply)) {
            throw new ToolException("expected " + expected + ", but got " + reply);
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    /** Prints the nanoseconds from each start's beginning to its first reply. Nothing has warmed the JVM up for it. */
    static final class Starts {
        private Starts() {}

        public static void main(String[] arguments) {
            for (int count = 0; count <= LATER_STARTS; count++) {
                long start = System.nanoTime();
                try (Cinnabar server = Cinnabar.embedded().start()) {
                    server.call("SET", "key", "value");
                    System.out.println(System.nanoTime() - start);
                }
            }
        }
    }
}
