package dev.cinnabar.bench;

import static dev.cinnabar.bench.Servers.ask;
import static dev.cinnabar.bench.Servers.await;

import dev.cinnabar.app.bench.Pipeline;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;

/** Measures the outage when a primary of a six-node cluster is killed. See {@code docs/cluster.md}. */
public final class ClusterFailoverBench {
    private static final Duration NODE_TIMEOUT = Duration.ofSeconds(2);
    private static final int SHARDS = 3;

    private ClusterFailoverBench() {}

    /** The exit status is that of {@link Outages#compare}. */
    public static void main(String[] arguments) throws InterruptedException {
        List<Product> products = Product.both(ClusterFailoverBench.class, arguments);
        System.exit(Outages.compare("Cluster", NODE_TIMEOUT, trial(products.getFirst()), trial(products.getLast())));
    }

    private static Outages.Trial trial(Product product) {
        return (servers, delay) -> {
            List<Integer> ports = product.startCluster(
                    servers, 1, "repl-diskless-sync-delay 0\ncluster-node-timeout " + NODE_TIMEOUT.toMillis());
            int primary = ports.getFirst();
            int replica = awaitReplica(ports);
            int busPort =
                    Integer.parseInt(ask(primary, "CONFIG GET cluster-port").split(" ", -1)[1]);
            Thread.sleep(delay);
            long killedAt = System.nanoTime();
            servers.kill(primary);
            try (Socket _ = Servers.reserveOnceFree(primary);
                    Socket _ = Servers.reserveOnceFree(busPort)) {
                await("a write is accepted", () -> Servers.acceptsWrite(replica));
                return Duration.ofNanos(System.nanoTime() - killedAt);
            }
        };
    }

    /** Returns the first primary's, once it has acknowledged a write and all nodes know all replicas. */
    private static int awaitReplica(List<Integer> ports) throws IOException {
        for (int port : ports) {
            await("all know the replicas", () -> ask(port, "CLUSTER NODES").split("slave", -1).length > SHARDS);
        }
        try (Pipeline primary = Servers.connect(ports.getFirst())) {
            primary.ask("SET " + Servers.PROBE + " 0");
            await("the replica is in step", () -> primary.ask("WAIT 1 100").equals("1"));
            // The reply is: master, an offset, then the replica's host, port and offset.
            return Integer.parseInt(primary.ask("ROLE").split(" ", -1)[3]);
        }
    }
}
