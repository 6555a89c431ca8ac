package dev.cinnabar.cluster;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestCluster;

/**
 * What two primaries, A and B, and A's replica R must answer, whether they are ours or Redis. The keys b and c are in A's
 * slots 3300 and 7365, and a is in B's slot 15495.
 */
final class Dialogues {
    private final TestCluster cluster;

    Dialogues(TestCluster cluster) {
        this.cluster = cluster;
    }

    void runAll() {
        redirections();
        statistics();
        mistakes();
        aSlotOnTheMove();
        waitersAndSubscribersOfALostSlot();
        aClusterThatIsDown();
    }

    private void redirections() {
        expect(0, """
                SET b 1 -> +OK
                GET a -> -MOVED 15495 127.0.0.1:<B's port>
                MGET b c -> -CROSSSLOT Keys in request don't hash to the same slot
                MSET {b}1 1 {b}2 2 -> +OK
                CLUSTER COUNTKEYSINSLOT 3300 -> :3
                CLUSTER KEYSLOT {b}1 -> :3300
                SPUBLISH a hello -> -MOVED 15495 127.0.0.1:<B's port>
                MULTI -> +OK
                GET b -> +QUEUED
                GET c -> +QUEUED
                EXEC -> -CROSSSLOT Keys in request don't hash to the same slot
                MULTI -> +OK
                GET a -> -MOVED 15495 127.0.0.1:<B's port>
                EXEC -> -EXECABORT Transaction discarded because of previous errors.
                EVAL return(redis.pcall('get','a')) 0 -> -ERR Script attempted to access a non local key in a cluster node
                EVAL return(redis.call('exists','b')+redis.call('exists','c')) 0 -> :1
                SORT {b}x BY {b}* STORE {b}y -> :0
                SORT {b}x BY *{b} -> -ERR BY option of SORT denied in Cluster mode when keys formed by the pattern may be in different slots.
                WAIT 1 0 -> :1
                """);
        expect(2, """
                EXISTS b -> -MOVED 3300 127.0.0.1:<A's port>
                READONLY -> +OK
                EXISTS b -> :1
                DEL b -> -MOVED 3300 127.0.0.1:<A's port>
                EXISTS a -> -MOVED 15495 127.0.0.1:<B's port>
                """);
    }

    private void statistics() {
        expect(0, """
                CONFIG SET cluster-slot-stats-enabled net -> +OK
                CONFIG RESETSTAT -> +OK
                GET b -> 1
                CLUSTER SLOT-STATS ORDERBY cpu-usec -> -ERR Unrecognized sort metric for ORDERBY.
                """);
        Reply busiest = cluster.get(0).client().call("CLUSTER", "SLOT-STATS", "ORDERBY", "key-count", "LIMIT", 1);
        assertThat(busiest.toString())
                .isEqualTo("[[:3300, [key-count, :3, network-bytes-in, :20, network-bytes-out, :7]]]");
    }

    private void mistakes() {
        expect(0, """
                SELECT 1 -> -ERR SELECT is not allowed in cluster mode
                REPLICAOF NO ONE -> -ERR REPLICAOF not allowed in cluster mode.
                CLUSTER MEET name 1 -> -ERR Invalid node address specified: name:1
                CLUSTER ADDSLOTS 1 -> -ERR Slot 1 is already busy
                CLUSTER DELSLOTS 1 1 -> -ERR Slot 1 specified multiple times
                CLUSTER SETSLOT 1 MIGRATING <R> -> -ERR Target node is not a master
                CLUSTER SETSLOT 3300 NODE <B> -> -ERR Can't assign hashslot 3300 to a different node while I still hold keys for this hash slot.
                CLUSTER FORGET <A> -> -ERR I tried hard but I can't forget myself...
                CLUSTER REPLICATE <B> -> -ERR To set a master the node must be empty and without assigned slots.
                CLUSTER FAILOVER -> -ERR You should send CLUSTER FAILOVER to a replica
                CLUSTER RESET -> -ERR CLUSTER RESET can't be called with master nodes containing keys
                """);
    }

    private void aSlotOnTheMove() {
        expect(1, "CLUSTER SETSLOT 3300 IMPORTING <A> -> +OK");
        expect(0, """
                CLUSTER SETSLOT 3300 MIGRATING <B> -> +OK
                EXISTS b -> :1
                SET {b}new 1 -> -ASK 3300 127.0.0.1:<B's port>
                EXISTS b {b}new -> -TRYAGAIN Multiple keys request during rehashing of slot
                MULTI -> +OK
                EXISTS {b}new -> -ASK 3300 127.0.0.1:<B's port>
                DISCARD -> +OK
                MULTI -> +OK
                EXISTS b -> +QUEUED
                EXEC -> [:1]
                DEL b {b}1 {b}2 -> :3
                """);
        expect(1, """
                SET {b}new 1 -> -MOVED 3300 127.0.0.1:<A's port>
                ASKING -> +OK
                SET {b}new 1 -> +OK
                EXISTS {b}new -> -MOVED 3300 127.0.0.1:<A's port>
                ASKING -> +OK
                EXISTS b {b}new -> -TRYAGAIN Multiple keys request during rehashing of slot
                CLUSTER SETSLOT 3300 NODE <B> -> +OK
                EXISTS {b}new -> :1
                """);
        await("the source has heard", () -> cluster.get(0).ask("GET b").startsWith("-MOVED"));
    }

    private void waitersAndSubscribersOfALostSlot() {
        try (RespClient waiter = new RespClient(cluster.get(0).port());
                RespClient subscriber = new RespClient(cluster.get(0).port())) {
            subscriber.call("SSUBSCRIBE", "c");
            expect(2, "SPUBLISH c hello -> :0");
            assertThat(subscriber.read().texts()).containsExactly("smessage", "c", "hello");
            waiter.send("BLPOP", "c", 0);
            await("it waits", () -> cluster.get(0).ask("INFO clients").contains("blocked_clients:1"));
            expect(0, "SET {c}left 1 -> +OK");
            expect(1, """
                    CLUSTER SETSLOT 7365 IMPORTING <A> -> +OK
                    CLUSTER SETSLOT 7365 NODE <B> -> +OK
                    """);
            assertThat(waiter.read().toString()).isEqualTo(filled("-MOVED 7365 127.0.0.1:<B's port>"));
            assertThat(subscriber.read().get(0).text()).isEqualTo("sunsubscribe");
            expect(0, "DBSIZE -> :0");
            await(
                    "the replica has dropped the key",
                    () -> cluster.get(2).ask("DBSIZE").equals(":0"));
        }
    }

    private void aClusterThatIsDown() {
        expect(1, """
                CLUSTER DELSLOTS 15495 -> +OK
                GET a -> -CLUSTERDOWN Hash slot not served
                GET b -> -CLUSTERDOWN The cluster is down
                CONFIG SET cluster-allow-reads-when-down yes -> +OK
                EXISTS b -> :0
                DEL b -> -CLUSTERDOWN The cluster is down and only accepts read commands
                """);
    }

    private void expect(int node, String dialogue) {
        cluster.get(node).client().expect(filled(dialogue));
    }

    private String filled(String text) {
        return text.replace("<A's port>", "" + cluster.get(0).port())
                .replace("<B's port>", "" + cluster.get(1).port())
                .replace("<A>", cluster.get(0).id())
                .replace("<B>", cluster.get(1).id())
                .replace("<R>", cluster.get(2).id());
    }
}
