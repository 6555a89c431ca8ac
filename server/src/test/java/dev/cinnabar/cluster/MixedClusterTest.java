package dev.cinnabar.cluster;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestCluster;
import dev.cinnabar.testing.TestCluster.Node;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("peer")
class MixedClusterTest {
    @ParameterizedTest
    @CsvSource({"RR, R", "CR, R", "RC, C"})
    void anyMixAnswersAlike(String primaries, String replicas) {
        try (TestCluster cluster = new TestCluster(primaries, replicas, "cluster-node-timeout", "4000")) {
            new Dialogues(cluster).runAll();
        }
    }

    @ParameterizedTest
    @CsvSource({"CRR, R", "RCC, C", "RRR, C"})
    void failsOverOnRequestAndOnFailure(String primaries, String replicas) {
        try (TestCluster cluster = new TestCluster(primaries, replicas, "cluster-node-timeout", "2000")) {
            Node first = cluster.get(0);
            Node second = cluster.get(3);
            first.client().expect("INCR b -> :1");
            second.client().expect("CLUSTER FAILOVER -> +OK");
            cluster.awaitFollowing(first, second);
            second.client().expect("INCR b -> :2\nWAIT 1 0 -> :1");

            cluster.stop(3);
            await("the first is elected", first::isPrimary);
            cluster.awaitUp();
            first.client().expect("INCR b -> :3");
        }
    }

    @Test
    void namesAndMessagesCrossTheBus() {
        try (TestCluster cluster =
                new TestCluster("CR", "", "cluster-announce-hostname", "node.test", "cluster-node-timeout", "4000")) {
            for (int i = 0; i < 2; i++) {
                Node near = cluster.get(i);
                Node far = cluster.get(1 - i);
                await("the name is known", () -> near.viewOf(far).get(1).endsWith(",node.test"));
                try (RespClient subscriber = new RespClient(near.port())) {
                    subscriber.call("SUBSCRIBE", "news" + i);
                    String message = "m".repeat(300_000);
                    far.client().call("PUBLISH", "news" + i, message);
                    assertThat(subscriber.read().texts()).containsExactly("message", "news" + i, message);
                }
            }
            assertThat(cluster.get(0).ask("CLUSTER SLOTS"))
                    .isEqualTo(cluster.get(1).ask("CLUSTER SLOTS"));
        }
    }
}
