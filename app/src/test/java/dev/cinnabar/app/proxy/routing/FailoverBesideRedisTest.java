package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The proxy in front of Redis's own Sentinel and Cluster. */
@Tag("peer")
class FailoverBesideRedisTest extends Rig {
    @Test
    void aSentinelFailoverGivesNoWrongReply() {
        int primary = realRedis("repl-diskless-sync-delay 0");
        int replica = realRedis("replicaof 127.0.0.1 " + primary);
        await("the replica is online", () -> ask(primary, "INFO replication").contains("state=online"));
        int sentinel = realRedis("sentinel monitor s0 127.0.0.1 " + primary + " 1");
        ask(sentinel, "SENTINEL DEBUG info-period 200 tilt-trigger 60000");
        await(
                "it knows the replica",
                () -> ask(sentinel, "SENTINEL REPLICAS s0").contains("master-link-status, ok"));
        Traffic traffic = closeLater(new Traffic(proxy(pool("sentinels: ['127.0.0.1:" + sentinel + "']", primary))));
        traffic.mayLoseWrites = true;
        assertThat(talk(primary).pipeline("SET mark 1", "WAIT 1 0")).endsWith(":1");
        stop(primary);
        ask(sentinel, "SENTINEL SET s0 down-after-milliseconds 1000");
        await(
                "the replica is promoted",
                () -> ask(sentinel, "SENTINEL GET-MASTER-ADDR-BY-NAME s0").equals("[127.0.0.1, " + replica + "]"));
        traffic.advance();
        traffic.mayLoseWrites = false;
        traffic.verify();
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
}
