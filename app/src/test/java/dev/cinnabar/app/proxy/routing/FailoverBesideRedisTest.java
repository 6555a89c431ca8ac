package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The proxy in front of Redis's own Sentinel and Cluster. */
@Tag("peer")
class FailoverBesideRedisTest extends Rig {
    private int primary;
    private int replica;
    private int sentinel;

    @Test
    void aSentinelFailoverGivesNoWrongReply() {
        startGroup();
        Traffic traffic = closeLater(new Traffic(proxy(pool("sentinels: ['127.0.0.1:" + sentinel + "']", primary))));
        traffic.mayLoseWrites = true;
        assertThat(talk(primary).pipeline("SET mark 1", "WAIT 1 0")).endsWith(":1");
        stop(primary);
        ask(sentinel, "SENTINEL SET s0 down-after-milliseconds 1000");
        awaitPromotion();
        traffic.advance();
        traffic.mayLoseWrites = false;
        traffic.verify();
    }

    /** The old primary takes writes until the Sentinel demotes it, and then throws them away. */
    @Test
    void aPlannedFailoverDuringAReshardLosesNoKey() {
        startGroup();
        int source = realRedis();
        IntStream.range(0, 20).forEach(key -> ask(source, "SET " + key + " 1"));
        ask(sentinel, "SENTINEL MONITOR s1 127.0.0.1 " + source + " 1");
        String pool = "redis: true, sentinels: ['127.0.0.1:%d'], servers: ['%s']".formatted(sentinel, line(source, 1));
        String[] options = {"--add=" + line(primary, 0), "--remove=s1"};
        Outcome stopped = reshard(
                pool,
                line -> {
                    if (line.startsWith("Moving")) {
                        assertThat(ask(sentinel, "SENTINEL FAILOVER s0")).isEqualTo("+OK");
                        awaitPromotion();
                    }
                },
                options);
        assertThat(stopped.errors()).contains("nothing is lost");
        ask(sentinel, "SENTINEL DEBUG publish-period 200");
        await("it has resumed", () -> reshard(pool, _ -> {}, options).status() == 0);
        assertThat(ask(replica, "DBSIZE")).isEqualTo(":20");
    }

    @Test
    void aClusterReshardLosesNothing() {
        int[] nodes = IntStream.range(0, 3)
                .map(index -> realRedis(
                        "cluster-enabled yes\ncluster-node-timeout 120000\ncluster-config-file nodes%d.conf\ncluster-port %d"
                                .formatted(index, freePort())))
                .toArray();
        clusterTool("create 127.0.0.1:%d 127.0.0.1:%d 127.0.0.1:%d".formatted(nodes[0], nodes[1], nodes[2]));
        checkClusterReshard(nodes);
    }

    private void startGroup() {
        primary = realRedis("repl-diskless-sync-delay 0");
        replica = realRedis("repl-diskless-sync-delay 0\nreplicaof 127.0.0.1 " + primary);
        await("the replica is online", () -> ask(primary, "INFO replication").contains("state=online"));
        sentinel = realRedis("sentinel monitor s0 127.0.0.1 " + primary + " 1");
        ask(sentinel, "SENTINEL DEBUG info-period 200 tilt-trigger 60000");
        await(
                "it knows the replica",
                () -> ask(sentinel, "SENTINEL REPLICAS s0").contains("master-link-status, ok"));
    }

    private void awaitPromotion() {
        await(
                "the replica is promoted",
                () -> ask(sentinel, "SENTINEL GET-MASTER-ADDR-BY-NAME s0").equals("[127.0.0.1, " + replica + "]"));
    }
}
