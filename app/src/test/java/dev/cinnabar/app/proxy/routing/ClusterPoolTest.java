package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.proxy.Talk;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A Cluster of three primaries. The slot of {b}, 3300, starts on the first. */
class ClusterPoolTest extends Rig {
    private int[] nodes;

    @BeforeEach
    void start() {
        nodes = closeLater(Cinnabar.embedded()
                        .set("cluster-node-timeout", "120000")
                        .set("repl-diskless-sync-delay", "0")
                        .startCluster(3, 0))
                .nodes()
                .stream()
                .mapToInt(this::keep)
                .toArray();
    }

    @Test
    void aReshardLosesNothing() {
        checkClusterReshard(nodes);
    }

    @Test
    void aHalfMovedSlotIsServedFromBothNodes() {
        Talk client = talk(proxy(front("")));
        assertThat(client.call("MSET {b}gone 1 {b}left 2 other 3")).isEqualTo("+OK");
        ask(nodes[1], "CLUSTER SETSLOT 3300 IMPORTING " + id(0));
        ask(nodes[0], "CLUSTER SETSLOT 3300 MIGRATING " + id(1));
        migrate("{b}gone");
        assertThat(client.pipeline("GET {b}gone", "GET {b}left", "MULTI", "INCR {b}gone", "INCR {b}gone", "EXEC"))
                .containsExactly("1", "2", "+OK", "+QUEUED", "+QUEUED", "[:2, :3]");
        assertThat(client.pipeline("MGET {b}gone {b}left", "SET {b}left 4"))
                .satisfiesExactly(
                        both -> assertThat(both).startsWith("-TRYAGAIN"),
                        set -> assertThat(set).isEqualTo("+OK"));

        ask(nodes[0], "CONFIG RESETSTAT");
        client.send("MGET {b}gone {b}left");
        await("it has been put off", () -> ask(nodes[0], "INFO errorstats").contains("TRYAGAIN"));
        migrate("{b}left");
        assertThat(client.read()).isEqualTo("[3, 4]");
    }

    @Test
    void aBlockedClientFollowsItsSlot() {
        int proxy = proxy(front(""));
        Talk waiter = talk(proxy).send("BLPOP {b} 0");
        await("it waits", () -> ask(nodes[0], "INFO clients").contains("blocked_clients:1"));
        ask(nodes[1], "CLUSTER SETSLOT 3300 NODE " + id(1));
        ask(nodes[1], "CLUSTER BUMPEPOCH");
        ask(nodes[0], "CLUSTER SETSLOT 3300 NODE " + id(1));
        assertThat(ask(proxy, "RPUSH {b} x")).isEqualTo(":1");
        assertThat(waiter.read()).isEqualTo("[{b}, x]");
    }

    @Test
    void aReplicaServesReadsAndThenTakesOver() {
        int replica = server("cluster-enabled", "yes", "cluster-node-timeout", "120000");
        clusterTool("add-node 127.0.0.1:%d 127.0.0.1:%d --cluster-slave --cluster-master-id %s"
                .formatted(replica, nodes[0], id(0)));
        Talk client = talk(proxy(front("replica_reads: true")));
        assertThat(client.call("SET {b} 1")).isEqualTo("+OK");
        await(
                "the replica serves it",
                () -> client.call("GET {b}").equals("1")
                        && ask(replica, "INFO commandstats").contains("cmdstat_get:"));
        stop(nodes[0]);
        assertThat(ask(replica, "CLUSTER FAILOVER TAKEOVER")).isEqualTo("+OK");
        await("writes go to it", () -> client.call("INCR {b}").equals(":2"));
    }

    @Test
    void aReloadLeadsToAnotherCluster() {
        int proxy = proxy(front(""));
        Talk client = talk(proxy);
        assertThat(client.call("SET {b} old")).isEqualTo("+OK");
        int other =
                keep(closeLater(Cinnabar.embedded().startCluster(1, 0)).nodes().getFirst());
        reload(proxy, front(other, ""));
        await("it has followed", () -> client.call("GET {b}").equals("nil"));
        assertThat(client.call("SET {b} new")).isEqualTo("+OK");
        assertThat(ask(other, "GET {b}")).isEqualTo("new");
    }

    @Test
    void newServersAreAskedUntilOneAnswers() {
        int proxy = proxy(front(""));
        Talk client = talk(proxy);
        assertThat(client.call("SET {b} old")).isEqualTo("+OK");
        int other = server("cluster-enabled", "yes");
        reload(proxy, front(other, ""));
        reload(proxy, front(other, ""));
        assertThat(client.call("GET {b}")).isEqualTo("old");
        assertThat(ask(other, "CLUSTER ADDSLOTSRANGE 0 16383")).isEqualTo("+OK");
        await("it has followed", () -> client.call("GET {b}").equals("nil"));
    }

    private String front(String further) {
        return front(nodes[0], further);
    }

    private static String front(int seed, String further) {
        return "redis: true, cluster: true, servers: ['" + line(seed, 0) + "'], " + further;
    }

    private String id(int index) {
        return ask(nodes[index], "CLUSTER MYID");
    }

    private void migrate(String key) {
        assertThat(ask(nodes[0], "MIGRATE 127.0.0.1 " + nodes[1] + " " + key + " 0 60000"))
                .isEqualTo("+OK");
    }
}
