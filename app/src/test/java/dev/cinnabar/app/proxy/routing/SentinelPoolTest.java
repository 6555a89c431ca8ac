package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.ReplicatedGroup;
import dev.cinnabar.app.proxy.Talk;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Shard s0 has a replica, and s1 has none. */
class SentinelPoolTest extends Rig {
    private int primary;
    private int replica;
    private int other;
    private int sentinel;

    @BeforeEach
    void start() {
        ReplicatedGroup group = closeLater(Cinnabar.embedded().startReplicated(1, 1));
        primary = keep(group.primary());
        replica = keep(group.replicas().getFirst());
        sentinel = keep(group.sentinels().getFirst());
        other = server();
        assertThat(talk(sentinel)
                        .pipeline(
                                "SENTINEL DEBUG info-period 200 tilt-trigger 60000",
                                "SENTINEL REMOVE " + group.name(),
                                "SENTINEL MONITOR s0 127.0.0.1 " + primary + " 1",
                                "SENTINEL MONITOR s1 127.0.0.1 " + other + " 1"))
                .containsOnly("+OK");
        await(
                "it knows the replica",
                () -> ask(sentinel, "SENTINEL REPLICAS s0").contains("master-link-status, ok"));
    }

    /** Only what was written after the last write that the replica confirmed may be lost. */
    @Test
    void aCrashGivesNoWrongReply() {
        Traffic traffic = closeLater(new Traffic(proxy(watched())));
        traffic.mayLoseWrites = true;
        assertThat(talk(primary).pipeline("SET mark 1", "WAIT 1 0")).endsWith(":1");
        stop(primary);
        ask(sentinel, "SENTINEL SET s0 down-after-milliseconds 500");
        await(
                "the replica is promoted",
                () -> ask(sentinel, "SENTINEL GET-MASTER-ADDR-BY-NAME s0").equals("[127.0.0.1, " + replica + "]"));
        traffic.advance();
        traffic.mayLoseWrites = false;
        traffic.verify();
        assertThat(traffic.errors).isNotEmpty();
    }

    @Test
    void aPlannedFailoverLosesNothing() {
        Traffic traffic = closeLater(new Traffic(proxy(watched())));
        assertThat(ask(sentinel, "SENTINEL FAILOVER s0")).isEqualTo("+OK");
        await(
                "the roles are swapped",
                () -> ask(sentinel, "SENTINEL GET-MASTER-ADDR-BY-NAME s0").equals("[127.0.0.1, " + replica + "]"));
        traffic.advance();
        traffic.proxies.add(proxy(watched()));
        traffic.verify();
    }

    @Test
    void aSentinelThatMissedAFailoverIsOutvoted() {
        int behind = keep(closeLater(Cinnabar.embedded().startReplicated(0, 1))
                .sentinels()
                .getFirst());
        assertThat(ask(behind, "SENTINEL MONITOR s0 127.0.0.1 " + server() + " 1"))
                .isEqualTo("+OK");
        Talk client =
                talk(proxy(pool("sentinels: ['127.0.0.1:%d', '127.0.0.1:%d']".formatted(behind, sentinel), primary)));
        assertThat(talk(primary).pipeline("SET k true", "WAIT 1 0")).endsWith(":1");
        assertThat(client.call("GET k")).isEqualTo("nil");
        assertThat(ask(sentinel, "SENTINEL FAILOVER s0")).isEqualTo("+OK");
        await("the later epoch counts", () -> client.call("GET k").equals("true"));
    }

    @Test
    void aReplicaIsNotTakenForThePrimary() {
        stop(sentinel);
        int proxy = proxy(pool("sentinels: ['127.0.0.1:" + sentinel + "']", replica));
        assertThat(ask(proxy, "GET k")).contains("it has become a replica");
    }

    @Test
    void rolesAreCheckedOnlyWhileTheFileHasSentinels() {
        stop(sentinel);
        int proxy = proxy(pool("", replica));
        reload(proxy, pool("sentinels: ['127.0.0.1:" + sentinel + "']", replica));
        assertThat(ask(proxy, "GET k")).contains("it has become a replica");
        reload(proxy, pool("", replica));
        assertThat(ask(proxy, "GET k")).isEqualTo("nil");
    }

    @Test
    void readsGoToTheReplicaWhileItIsThere() {
        Talk client = talk(proxy(pool("replica_reads: true, sentinels: ['127.0.0.1:" + sentinel + "']", primary)));
        assertThat(client.call("HSET k f v")).isEqualTo(":1");
        await("the replica has it", () -> client.call("HGET k f").equals("v"));
        assertThat(client.call("HSCAN k 0")).isEqualTo("[0, [f, v]]");
        assertThat(ask(replica, "INFO commandstats")).contains("cmdstat_hget:").doesNotContain("cmdstat_hscan");
        stop(replica);
        assertThat(client.call("HGET k f")).isEqualTo("v");
    }

    @Test
    void aReadThatAHungReplicaHoldsGoesToThePrimary() {
        Talk client = talk(proxy(pool("replica_reads: true, sentinels: ['127.0.0.1:" + sentinel + "']", primary)));
        assertThat(client.call("MSET a 1 b 2")).isEqualTo("+OK");
        await("the replica has it", () -> client.call("GET b").equals("2"));
        assertThat(ask(replica, "CLIENT PAUSE 120000 ALL")).isEqualTo("+OK");
        client.send("GET a", "MGET a b");
        assertThat(ask(sentinel, "SENTINEL SET s0 quorum 2 down-after-milliseconds 500"))
                .isEqualTo("+OK");
        assertThat(client.read(2)).containsExactly("1", "[1, 2]");
    }

    @Test
    void itCanBeResharded() {
        String pool = pool("sentinels: ['127.0.0.1:" + sentinel + "']", replica);
        Traffic traffic = closeLater(new Traffic(proxy(pool)));
        assertThat(reshard(pool, _ -> {}, "--add=" + line(other, 7)).errors()).contains("no Sentinel knows");
        Outcome outcome = reshard(pool, _ -> {}, "--add=" + line(other, 1), "--script-keys=declared", "--grace=120000");
        assertThat(outcome.status()).as("%s", outcome).isZero();
        traffic.verify();
        assertThat(traffic.errors).isEmpty();
        assertThat(ask(other, "DBSIZE")).isNotEqualTo(":0");
    }

    /** Redis's Sentinel promotes a replica while the old primary still takes writes, which are then thrown away. */
    @Test
    void aFailoverDuringAReshardLosesNoKey() {
        String pool = "redis: true, sentinels: ['127.0.0.1:%d'], servers: ['%s']".formatted(sentinel, line(other, 1));
        String[] options = {"--add=" + line(primary, 0), "--remove=s1", "--grace=120000"};
        Talk client = talk(proxy(pool));
        IntStream.range(0, 20).forEach(key -> client.call("SET " + key + " 1"));
        CompletableFuture<Void> promoted = new CompletableFuture<>();
        CompletableFuture<Outcome> command = CompletableFuture.supplyAsync(
                () -> reshard(
                        pool,
                        line -> {
                            if (line.startsWith("Moving")) {
                                ask(sentinel, "SENTINEL DEBUG publish-period 600000"); // Or it would undo this.
                                ask(replica, "REPLICAOF NO ONE");
                                await(
                                        "it is gone",
                                        () -> ask(primary, "INFO replication").contains("connected_slaves:0"));
                                promoted.complete(null);
                            }
                        },
                        options),
                Thread.ofPlatform()::start);
        await(
                "the command waits for the replica",
                () -> command.isDone()
                        || (promoted.isDone() && ask(primary, "INFO clients").contains("blocked_clients:1")));
        stop(primary);
        assertThat(command.join().errors()).contains("nothing is lost");

        assertThat(talk(sentinel).pipeline("SENTINEL REMOVE s0", "SENTINEL MONITOR s0 127.0.0.1 " + replica + " 1"))
                .containsOnly("+OK");
        Outcome resumed = reshard(pool, _ -> {}, options);
        assertThat(resumed.status()).as("%s", resumed).isZero();
        assertThat(ask(replica, "DBSIZE")).isEqualTo(":20");
        await("the proxy has followed", () -> client.call("GET 7").equals("1"));
    }

    private String watched() {
        return pool("sentinels: ['127.0.0.1:" + sentinel + "']", primary, other);
    }
}
