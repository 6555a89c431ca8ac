package dev.cinnabar.testing;

import static dev.cinnabar.testing.TestServer.await;
import static dev.cinnabar.testing.TestServer.freePort;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A cluster on loopback, of our servers and real Redis in any mix. */
public final class TestCluster implements AutoCloseable {
    private static final int SLOTS = 16_384;

    private static final List<String> SETTINGS =
            List.of("cluster-enabled", "yes", "repl-diskless-sync-delay", "0", "repl-ping-replica-period", "1");

    /** One of its servers, with a client of its own. */
    public record Node(int port, RespClient client, String id, Runnable stop) {
        public String ask(String line) {
            return client.ask(line);
        }

        public boolean isPrimary() {
            return client.call("ROLE").get(0).text().equals("master");
        }

        /** The fields of its line about a node in CLUSTER NODES, or none. */
        public List<String> viewOf(Node other) {
            return client.call("CLUSTER", "NODES")
                    .text()
                    .lines()
                    .filter(line -> line.startsWith(other.id))
                    .flatMap(line -> Stream.of(line.split(" ", -1)))
                    .toList();
        }
    }

    private final List<Node> nodes = new ArrayList<>();
    private final List<Node> running = new ArrayList<>();

    /**
     * Forms the cluster and waits until it serves.
     *
     * @param primaries a letter for each: C for Cinnabar, R for Redis
     * @param replicas the same for the replicas of the first primaries
     */
    public TestCluster(String primaries, String replicas, String... settings) {
        for (char kind : (primaries + replicas).toCharArray()) {
            nodes.add(start(
                    kind, Stream.concat(SETTINGS.stream(), Stream.of(settings)).toList()));
            running.add(nodes.getLast());
        }
        int shards = primaries.length();
        for (int i = 0; i < nodes.size(); i++) {
            order(i, "CLUSTER SET-CONFIG-EPOCH " + (i + 1));
            if (i < shards) {
                order(i, "CLUSTER ADDSLOTSRANGE " + i * SLOTS / shards + " " + ((i + 1) * SLOTS / shards - 1));
            }
        }
        nodes.stream().skip(1).forEach(this::introduce);
        awaitUp();
        for (int i = shards; i < nodes.size(); i++) {
            order(i, "CLUSTER REPLICATE " + get(i - shards).id);
        }
        for (int i = shards; i < nodes.size(); i++) {
            awaitFollowing(get(i), get(i - shards));
        }
    }

    public Node get(int index) {
        return nodes.get(index);
    }

    /** Adds a primary with no slots, which is closed with the cluster. */
    public Node join(TestServer server) {
        Node node = node(server.port(), server.connect(), server::close);
        nodes.add(node);
        running.add(node);
        introduce(node);
        awaitUp();
        return node;
    }

    public void stop(int index) {
        running.remove(get(index));
        get(index).stop.run();
    }

    /** Until every running node knows all others and serves. */
    public void awaitUp() {
        await(
                "the cluster is up",
                () -> running.stream()
                        .allMatch(node -> node.ask("CLUSTER INFO").contains("cluster_state:ok")
                                && running.stream()
                                        .noneMatch(other -> node.viewOf(other).isEmpty())));
    }

    public void awaitFollowing(Node replica, Node primary) {
        await(
                "all know of the replica",
                () -> running.stream().allMatch(node -> node.viewOf(replica).contains(primary.id)));
        await("it is in step", () -> replica.ask("INFO replication").contains("master_link_status:up"));
    }

    @Override
    public void close() {
        running.reversed().forEach(node -> node.stop.run());
    }

    private void introduce(Node node) {
        String busPort = get(0).viewOf(get(0)).get(1).replaceAll(".*@|,.*", "");
        node.ask("CLUSTER MEET 127.0.0.1 " + get(0).port + " " + busPort);
    }

    private void order(int index, String command) {
        assertThat(get(index).ask(command)).as(command).isEqualTo("+OK");
    }

    private static Node start(char kind, List<String> settings) {
        if (kind == 'C') {
            Stream<String> ownPort =
                    settings.contains("tls-cluster") ? Stream.of("tls-port", "" + freePort()) : Stream.empty();
            TestServer server =
                    new TestServer(Stream.concat(settings.stream(), ownPort).toArray(String[]::new));
            return node(server.port(), server.connect(), server::close);
        }
        List<String> options = new ArrayList<>(List.of("--cluster-port", Integer.toString(freePort())));
        for (int i = 0; i < settings.size(); i += 2) {
            options.addAll(List.of("--" + settings.get(i), settings.get(i + 1)));
        }
        RealRedis redis = RealRedis.start(options.toArray(String[]::new));
        return node(redis.port(), redis.connect(), redis::close);
    }

    private static Node node(int port, RespClient client, Runnable stop) {
        return new Node(port, client, client.call("CLUSTER", "MYID").text(), stop);
    }
}
