package dev.cinnabar.bench;

import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Times a move of slots while a client writes, and checks every key afterwards. See {@code docs/cluster.md}. */
public final class ReshardBench {
    private static final int MOVED_SLOTS = 4000;
    private static final int WARMING_WRITES = 20_000;

    private ReshardBench() {}

    /** The exit status is 1 if Cinnabar with its tool takes more than half of Redis's time, and 2 if a write is wrong. */
    public static void main(String[] arguments) throws InterruptedException {
        List<Product> products = Product.both(ReshardBench.class, arguments);
        Product cinnabar = products.getFirst();
        Product redis = products.getLast();
        System.out.println("| Nodes and tool | Seconds | Writes meanwhile | Slowest write, ms |\n|---|--:|--:|--:|");
        try {
            double theirs = measure("Redis, `redis-cli --cluster`", redis, redis);
            double ours = measure("Cinnabar, `cinnabar cluster`", cinnabar, cinnabar);
            measure("Cinnabar, `redis-cli --cluster`", cinnabar, redis);
            System.out.printf("%nNothing was lost or doubled. Cinnabar takes %.2f of Redis's time.%n", ours / theirs);
            System.exit(ours / theirs <= 0.5 ? 0 : 1);
        } catch (ToolException | IOException | ExecutionException e) {
            System.err.println("Failed: " + e.getMessage());
            System.exit(2);
        }
    }

    /** Prints a row. Returns the seconds from the tool's start to its exit. */
    private static double measure(String name, Product nodes, Product tool)
            throws IOException, InterruptedException, ExecutionException {
        try (Servers servers = new Servers()) {
            List<Integer> ports = nodes.startCluster(servers, 0, "");
            String reshard = "reshard 127.0.0.1:%d --cluster-from %s --cluster-to %s --cluster-slots %d"
                    .formatted(
                            ports.get(0),
                            Servers.ask(ports.get(0), "CLUSTER MYID"),
                            Servers.ask(ports.get(1), "CLUSTER MYID"),
                            MOVED_SLOTS);
            try (Counters counters = new Counters(ports)) {
                for (int write = 0; write < WARMING_WRITES; write++) {
                    counters.increment();
                }
                FutureTask<Double> move = new FutureTask<>(() -> {
                    long start = System.nanoTime();
                    tool.runTool(reshard);
                    return (System.nanoTime() - start) / 1e9;
                });
                Thread.ofPlatform().start(move);
                long writes = 0;
                long slowestNanos = 0;
                for (; !move.isDone(); writes++) {
                    long start = System.nanoTime();
                    counters.increment();
                    slowestNanos = Math.max(slowestNanos, System.nanoTime() - start);
                }
                double seconds = move.get();
                counters.verify(MOVED_SLOTS, 1);
                System.out.printf("| %s | %.2f | %,d | %.0f |%n", name, seconds, writes, slowestNanos / 1e6);
                return seconds;
            }
        }
    }
}
