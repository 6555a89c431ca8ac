package dev.cinnabar.cluster;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.TestCluster;
import dev.cinnabar.testing.TestCluster.Node;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.exceptions.JedisException;

/** Stock clients keep counting, and never miscount, while a slot moves and while a primary is replaced. */
@Tag("peer")
class ClusterClientsTest {
    private static final int SLOT_OF_B = 3300;
    private static final List<String> COUNTERS = IntStream.range(0, 40)
            .mapToObj(i -> i % 2 == 0 ? "{b}" + i : "counter" + i)
            .toList();

    private final TestCluster cluster = new TestCluster("CCR", "C", "cluster-node-timeout", "2000");
    private long round;

    @Test
    void jedis() {
        try (cluster;
                var client = RedisClusterClient.create(
                        new HostAndPort("127.0.0.1", cluster.get(1).port()))) {
            exercise(client::incr, client::strlen);
        }
    }

    @Test
    void lettuce() {
        RedisURI seed = RedisURI.builder()
                .withHost("127.0.0.1")
                .withPort(cluster.get(1).port())
                .withTimeout(Duration.ofSeconds(5))
                .build();
        try (cluster;
                var client = io.lettuce.core.cluster.RedisClusterClient.create(seed)) {
            var refresh = ClusterTopologyRefreshOptions.builder().enablePeriodicRefresh(Duration.ofMillis(500));
            client.setOptions(ClusterClientOptions.builder()
                    .topologyRefreshOptions(refresh.build())
                    .build());
            var commands = client.connect().sync();
            exercise(commands::incr, commands::strlen);
        }
    }

    private void exercise(ToLongFunction<String> increment, ToLongFunction<String> read) {
        Node source = cluster.get(0);
        Node target = cluster.get(1);
        count(increment);
        target.client().expect("CLUSTER SETSLOT " + SLOT_OF_B + " IMPORTING " + source.id() + " -> +OK");
        source.client().expect("CLUSTER SETSLOT " + SLOT_OF_B + " MIGRATING " + target.id() + " -> +OK");
        for (String key :
                source.client().call("CLUSTER", "GETKEYSINSLOT", SLOT_OF_B, 100).texts()) {
            source.client().call("MIGRATE", "127.0.0.1", target.port(), key, 0, 30_000);
            count(increment);
        }
        List.of(target, source)
                .forEach(node ->
                        node.client().expect("CLUSTER SETSLOT " + SLOT_OF_B + " NODE " + target.id() + " -> +OK"));
        count(increment);

        source.client().expect("SET {bar}last 1 -> +OK\nWAIT 1 0 -> :1");
        cluster.stop(0);
        await("the replica is elected", cluster.get(3)::isPrimary);
        cluster.awaitUp();
        await("the client has found it", () -> reaches(read));
        count(increment);
    }

    private void count(ToLongFunction<String> increment) {
        round++;
        COUNTERS.forEach(key -> assertThat(increment.applyAsLong(key)).as(key).isEqualTo(round));
    }

    private static boolean reaches(ToLongFunction<String> read) {
        try {
            return read.applyAsLong("{bar}last") == 1;
        } catch (JedisException | RedisException stillLost) {
            return false;
        }
    }
}
