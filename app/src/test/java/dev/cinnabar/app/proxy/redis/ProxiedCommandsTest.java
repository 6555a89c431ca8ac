package dev.cinnabar.app.proxy.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Requests;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProxiedCommandsTest {
    @AutoClose
    private final TestProxy kit = new TestProxy();

    private final int[] ports =
            IntStream.range(0, 3).map(_ -> kit.newServer().port()).toArray();
    private final List<Talk> servers =
            IntStream.of(ports).mapToObj(kit::connect).toList();
    private final Pool pool = kit.newPool(TestProxy.DEFAULTS);
    private int port;
    private Talk client;

    @BeforeEach
    void start() {
        TestProxy.route(pool, null, ports);
        port = TestProxy.listen(pool);
        client = kit.connect(port);
    }

    @Test
    void sendsEachKeyToItsShardAndAnswersInOrder() {
        assertThat(client.pipeline("SET k1 a", "PING", "SET k2 b", "GET k1", "NOPE", "GET", "GET k2", "GET k0"))
                .containsExactly(
                        "+OK",
                        "+PONG",
                        "+OK",
                        "a",
                        "-ERR unknown command 'NOPE'",
                        "-ERR wrong number of arguments for 'get' command",
                        "b",
                        "nil");
        assertThat(servers.stream().map(server -> server.call("KEYS *"))).containsExactly("[]", "[k1]", "[k2]");
    }

    @Test
    void splitsAndMerges() {
        assertThat(client.pipeline(
                        "MSET k0 a k1 b k2 c k3 d k1 e",
                        "MGET k1 k0 none1 k2 k3 k1",
                        "EXISTS k0 k1 k1 k5",
                        "TOUCH k0 k2",
                        "DEL k0 k1 k8",
                        "UNLINK k2 k3 k4",
                        "MSET k0 a k1",
                        "DBSIZE"))
                .containsExactly(
                        "+OK",
                        "[e, a, nil, c, d, e]",
                        ":3",
                        ":2",
                        ":2",
                        ":2",
                        "-ERR wrong number of arguments for 'mset' command",
                        ":0");
    }

    @Test
    void refusesWhatCannotWork() {
        assertThat(client.pipeline(
                        "SUNION k0 k1",
                        "MSETNX k0 a k1 b",
                        "RENAME k0 k1",
                        "BLPOP k0 k1 0",
                        "SORT k0 STORE k1",
                        "EVAL return 2 k0 k1",
                        "WATCH k0 k1",
                        "XREAD STREAMS k0 k1 0 0"))
                .allMatch(reply -> reply.startsWith("-CROSSSLOT"));
        assertThat(client.pipeline(
                        "SHUTDOWN",
                        "CONFIG GET port",
                        "MONITOR",
                        "WAIT 1 0",
                        "CLIENT TRACKING on",
                        "SWAPDB 0 1",
                        "CLIENT REPLY off",
                        "PSYNC ? -1"))
                .allMatch(reply -> reply.contains("is not available through the proxy"));
        assertThat(client.pipeline("SELECT 0", "SELECT 1").toString())
                .startsWith("[+OK, -ERR DB index is out of range");
    }

    @Test
    void speaksEitherProtocolToEachClient() {
        Talk other = kit.connect(port);
        Talk third = kit.connect(port);
        List<String> replies = client.pipeline(
                "HSET h1 f v", "HGETALL h1", "HELLO 3", "HGETALL h1", "MGET k1 k2", "RESET", "HGETALL h1");
        assertThat(replies.get(2)).startsWith("%[server, redis, version, 8.8.0, proto, :3");
        assertThat(replies).containsSubsequence("[f, v]", "%[f, v]", "[nil, nil]", "+RESET", "[f, v]");
        assertThat(other.call("HGETALL h1")).isEqualTo(third.call("HGETALL h1")).isEqualTo("[f, v]");
    }

    @Test
    void answersForTheConnectionItself() {
        assertThat(client.pipeline("CLIENT GETNAME", "CLIENT SETNAME me", "CLIENT GETNAME", "ECHO hi", "PING x"))
                .containsExactly("nil", "+OK", "me", "hi", "x");
        assertThat(client.call("INFO")).contains("redis_version:8.8.0\r\n", "shards:3\r\n");
        assertThat(client.sendRaw(Requests.raw("set k1 \"a b\"\r\n\r\nget k1\r\nquit\r\nget k1\r\n"))
                        .read(3))
                .containsExactly("+OK", "a b", "+OK");
        assertThat(client.isClosed()).isTrue();
    }

    @Test
    void spansThePool() {
        Set<String> keys = IntStream.range(0, 300).mapToObj(i -> "k" + i).collect(Collectors.toSet());
        assertThat(client.call("RANDOMKEY")).isEqualTo("nil");
        client.pipeline(keys.stream().map(key -> "SET " + key + " v").toArray(String[]::new));
        Set<String> scanned = new HashSet<>();
        String cursor = "0";
        do {
            List<String> words = wordsOf(client.call("SCAN " + cursor + " COUNT 20"));
            cursor = words.getFirst();
            assertThat(new BigInteger(cursor).bitLength()).isLessThan(Long.SIZE);
            scanned.addAll(words.subList(1, words.size()));
        } while (!cursor.equals("0"));
        assertThat(scanned).isEqualTo(keys);
        assertThat(wordsOf(client.call("KEYS *"))).containsExactlyInAnyOrderElementsOf(keys);
        assertThat(client.call("RANDOMKEY")).isIn(keys);
        servers.get(1).pipeline("SELECT 1", "SET other v");
        assertThat(client.pipeline("DBSIZE", "SCAN 7", "SCAN x", "FLUSHALL", "DBSIZE"))
                .containsExactly(":300", "-ERR invalid cursor", "-ERR invalid cursor", "+OK", ":0");
        assertThat(servers.get(1).call("GET other")).isEqualTo("v");
    }

    @Test
    void runsScriptsOnTheShardOfTheirKeys() {
        String sha = client.callWords("SCRIPT", "LOAD", "return redis.call('incr', KEYS[1])");
        assertThat(client.pipeline(
                        "EVALSHA " + sha + " 1 k1",
                        "EVALSHA " + sha + " 1 k2",
                        "EVAL return(7) 0",
                        "SCRIPT EXISTS " + sha + " no"))
                .containsExactly(":1", ":1", ":7", "[:1, :0]");
        servers.get(2).call("SCRIPT FLUSH");
        assertThat(client.call("SCRIPT EXISTS " + sha)).isEqualTo("[:0]");
        assertThat(client.call("SCRIPT KILL")).startsWith("-NOTBUSY");
    }

    @Test
    void runsATransactionOnOneShard() {
        assertThat(client.pipeline(
                        "MULTI", "INCR k1", "MULTI", "MGET k1 k4", "PING", "EXEC", "GET k1", "MULTI", "EXEC", "EXEC"))
                .containsExactly(
                        "+OK",
                        "+QUEUED",
                        "-ERR MULTI calls can not be nested",
                        "+QUEUED",
                        "+QUEUED",
                        "[:1, [1, nil], +PONG]",
                        "1",
                        "+OK",
                        "[]",
                        "-ERR EXEC without MULTI");
        for (String misfit : List.of("INCR k2", "DBSIZE", "NOPE", "SUBSCRIBE c")) {
            List<String> replies = client.pipeline("MULTI", "INCR k1", misfit, "EXEC", "GET k1");
            assertThat(replies.get(2)).startsWith("-");
            assertThat(replies).endsWith("-EXECABORT Transaction discarded because of previous errors.", "1");
        }
        assertThat(client.pipeline("MULTI", "INCR k1", "EXEC x", "GET k1"))
                .endsWith(
                        "-EXECABORT Transaction discarded because of: wrong number of arguments for 'exec' command",
                        "1");
        servers.get(1).call("CONFIG SET maxmemory 1");
        assertThat(client.pipeline("MULTI", "INCR k1", "EXEC").getLast())
                .startsWith("-EXECABORT")
                .contains("OOM");
    }

    @Test
    void doesNotCallATransactionDiscardedWhoseCommandsHaveRun() {
        servers.get(1).call("ACL SETUSER default -multi");
        assertThat(client.pipeline("MULTI", "INCR k1", "EXEC").getLast())
                .startsWith("-ERR proxy: the server refused MULTI, so the commands may have run one by one: NOPERM");
        assertThat(client.call("GET k1")).isEqualTo("1");
    }

    @Test
    void aWatchingClientReadsFromNoReplica() {
        List<Backend> backends = pool.backends();
        Router withStaleReplica = new Router() {
            @Override
            public int shardOf(Slice key) {
                return key.length();
            }

            @Override
            public Backend backendOf(int shard) {
                return backends.getFirst();
            }

            @Override
            public List<Backend> primaries() {
                return backends;
            }

            @Override
            public void dispatch(Request request, Backend primary) {
                request.sendTo(request.isReadOnly() ? backends.getLast() : primary);
            }
        };
        pool.route(_ -> withStaleReplica).join();
        assertThat(client.pipeline("SET k new", "GET k", "WATCH k", "GET k", "MGET k other", "UNWATCH", "GET k"))
                .containsExactly("+OK", "nil", "+OK", "new", "[new, nil]", "+OK", "nil");
    }

    @Test
    void watches() {
        assertThat(client.pipeline("SET k1 1", "WATCH k1", "WATCH k4", "MULTI", "INCR k1", "EXEC", "GET k1"))
                .endsWith("[:2]", "2");
        assertThat(client.pipeline("WATCH k1", "INCR k1", "MULTI", "INCR k1", "EXEC"))
                .endsWith("nil");
        assertThat(client.pipeline("WATCH k1", "INCR k1", "UNWATCH", "WATCH k4", "MULTI", "INCR k1", "EXEC"))
                .endsWith("[:5]");
        assertThat(client.pipeline("WATCH k1", "MULTI", "INCR k2", "DISCARD").get(2))
                .startsWith("-CROSSSLOT");
    }

    @Test
    void aWatchTripsWhenItsLinkIsLostOrItsKeyMoves() {
        client.call("WATCH k1");
        servers.get(1).call("CLIENT KILL TYPE normal");
        TestProxy.await(
                "the loss is seen", () -> pool.backends().get(1).counts().get(Backend.Count.SERVER_CONNECTIONS) == 0);
        assertThat(client.pipeline("WATCH k4", "MULTI", "INCR k1", "EXEC", "WATCH k1"))
                .containsExactly("+OK", "+OK", "+QUEUED", "nil", "+OK");
        TestProxy.route(pool, null, ports[1], ports[0]);
        assertThat(client.pipeline("MULTI", "INCR k1", "EXEC", "DBSIZE")).endsWith("nil", ":0");
    }

    @Test
    void blocksOnlyItsOwnClient() {
        client.send("SET k4 before", "BLPOP q1 0", "GET k4");
        assertThat(client.read()).isEqualTo("+OK");
        awaitBlocked(1, 1);
        for (int loop = 0; loop < 2; loop++) {
            assertThat(kit.connect(port).call("SET k4 after")).isEqualTo("+OK");
        }
        kit.connect(port).call("RPUSH q1 x");
        assertThat(client.read(2)).containsExactly("[q1, x]", "after");
        assertThat(client.call("XREAD BLOCK 1 STREAMS s1 $")).isEqualTo("nil");
    }

    @Test
    void aBlockedClientThatLeavesTakesNothing() {
        client.send("BLPOP q1 0");
        awaitBlocked(1, 1);
        client.close();
        awaitBlocked(1, 0);
        TestProxy.await("it is counted out", () -> pool.counts().get(Pool.Count.CLIENT_CONNECTIONS) == 0);
    }

    @Test
    void aBlockedClientFollowsItsKey() {
        Talk staying = kit.connect(port).send("BLPOP q0 0");
        client.send("BLPOP q1 0");
        awaitBlocked(0, 1);
        awaitBlocked(1, 1);
        TestProxy.route(pool, null, ports[0], ports[2]);
        kit.connect(port).pipeline("RPUSH q1 x", "RPUSH q0 y");
        assertThat(client.read()).isEqualTo("[q1, x]");
        assertThat(staying.read()).isEqualTo("[q0, y]");
    }

    @Test
    void subscribersHearTheWholePool() {
        assertThat(client.send("SUBSCRIBE c1 c2", "PSUBSCRIBE p*", "SSUBSCRIBE s1", "PING", "GET k")
                        .read(6))
                .startsWith(
                        "[subscribe, c1, :1]",
                        "[subscribe, c2, :2]",
                        "[psubscribe, p*, :3]",
                        "[ssubscribe, s1, :1]",
                        "[pong, ]")
                .last()
                .asString()
                .startsWith("-ERR Can't execute 'get'");
        Talk other = kit.connect(port);
        assertThat(other.call("PUBLISH c2 a")).isEqualTo(":1");
        assertThat(client.read()).isEqualTo("[message, c2, a]");
        assertThat(other.call("EVAL return(redis.call('publish','p0','b')) 1 k1"))
                .isEqualTo(":1");
        assertThat(client.read()).isEqualTo("[pmessage, p*, p0, b]");
        assertThat(other.pipeline("SPUBLISH s1 c", "PUBSUB NUMSUB c1")).containsExactly(":1", "[c1, :1]");
        assertThat(client.read()).isEqualTo("[smessage, s1, c]");
        assertThat(client.send("UNSUBSCRIBE", "PUNSUBSCRIBE", "SUNSUBSCRIBE s1", "UNSUBSCRIBE", "GET k")
                        .read(6))
                .containsExactly(
                        "[unsubscribe, c1, :2]",
                        "[unsubscribe, c2, :1]",
                        "[punsubscribe, p*, :0]",
                        "[sunsubscribe, s1, :0]",
                        "[unsubscribe, nil, :0]",
                        "nil");
        assertThat(other.call("PUBLISH c2 a")).isEqualTo(":0");
    }

    @Test
    void subscriptionsOutlastLinksAndReachNewServers() {
        assertThat(client.pipeline("HELLO 3", "SUBSCRIBE c", "GET k")).endsWith(">[subscribe, c, :1]", "nil");
        int added = kit.newServer().port();
        TestProxy.route(pool, null, ports[0], added);
        servers.get(0).call("CLIENT KILL TYPE pubsub");
        for (Talk server : List.of(servers.get(0), kit.connect(added))) {
            TestProxy.await(
                    "it is subscribed there", () -> server.call("PUBLISH c m").equals(":1"));
            assertThat(client.read()).isEqualTo(">[message, c, m]");
        }
        assertThat(servers.get(1).call("PUBLISH c m")).isEqualTo(":0");
        client.call("HELLO 2");
        servers.get(0).call("PUBLISH c m");
        assertThat(client.read()).isEqualTo("[message, c, m]");
    }

    private void awaitBlocked(int server, int clients) {
        TestProxy.await(
                clients + " are blocked",
                () -> servers.get(server).call("INFO clients").contains("blocked_clients:" + clients));
    }

    private static List<String> wordsOf(String reply) {
        return Stream.of(reply.split("[\\[\\], ]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
