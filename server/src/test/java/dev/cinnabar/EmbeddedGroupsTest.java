package dev.cinnabar;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.params.SetParams;

class EmbeddedGroupsTest {
    private final Cinnabar.Builder builder = Cinnabar.embedded().set("loglevel", "nothing");

    @Test
    void replicasFollowThePrimaryAndItsClock() {
        try (ReplicatedGroup group = builder.startReplicated(2, 0);
                Session session = group.primary().openSession()) {
            session.call("SET", "key", "value", "EX", 3600);
            assertThat(session.call("WAIT", 2, 0).integer()).isEqualTo(2);
            Cinnabar replica = group.replicas().getLast();
            assertThat(replica.call("GET", "key").text()).isEqualTo("value");
            assertThatThrownBy(() -> replica.call("DEL", "key")).hasMessageStartingWith("READONLY");
            group.advanceClock(Duration.ofHours(2));
            assertThat(replica.call("GET", "key").isNull()).isTrue();
            TestServer.await(
                    "the deletion has come", () -> replica.call("DBSIZE").integer() == 0);
        }
    }

    @Test
    void sentinelsReplaceAClosedPrimaryThatHasAPassword() {
        try (ReplicatedGroup group = builder.set("requirepass", "sécret").startReplicated(1, 3)) {
            Cinnabar replica = group.replicas().getFirst();
            for (Cinnabar sentinel : group.sentinels()) {
                sentinel.call(
                        "SENTINEL", "SET", group.name(), "down-after-milliseconds", 500, "failover-timeout", 2000);
            }
            group.primary().close();
            assertThat(group.primary()).isSameAs(replica);
        }
    }

    @Test
    void aClusterServesAClientAndSurvivesAPrimary() {
        try (CinnabarCluster cluster = builder.startCluster(3, 1)) {
            Set<HostAndPort> seeds = cluster.nodes().stream()
                    .map(node -> new HostAndPort(node.host(), node.port()))
                    .collect(toSet());
            try (RedisClusterClient client = RedisClusterClient.create(seeds)) {
                IntStream.range(0, 30)
                        .forEach(i -> client.set(
                                "key" + i, "value", SetParams.setParams().ex(60)));
            }
            Cinnabar owner = cluster.primaryOf("key7");
            assertThat(owner.call("GET", "key7").text()).isEqualTo("value");
            cluster.advanceClock(Duration.ofDays(1));
            assertThat(owner.call("DBSIZE").integer()).isZero();

            cluster.nodes().forEach(node -> node.call("CONFIG", "SET", "cluster-node-timeout", 1000));
            owner.close();
            assertThat(cluster.primaryOf("key7")).isIn(cluster.nodes().subList(3, 6));
        }
    }

    @Test
    void aClusterWithADirectoryComesBack(@TempDir Path directory) {
        builder.directory(directory);
        try (CinnabarCluster cluster = builder.startCluster(2, 1)) {
            cluster.primaryOf("key").call("SET", "key", "kept");
        }
        assertThatThrownBy(() -> builder.startCluster(2, 0)).hasMessageContaining("a cluster of 4 nodes, not 2");
        try (CinnabarCluster cluster = builder.startCluster(2, 1)) {
            assertThat(cluster.primaryOf("key").call("GET", "key").text()).isEqualTo("kept");
        }
    }

    @Test
    void mistakesAreNamed() {
        assertThatIllegalArgumentException().isThrownBy(() -> builder.startCluster(0, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.startReplicated(-1, 0));
        assertThatThrownBy(
                        () -> builder.configure("databases 4\nmaxmemory lots").startReplicated(1, 1))
                .isInstanceOf(CinnabarException.class)
                .hasMessageContaining(":2: 'maxmemory lots'");
    }
}
