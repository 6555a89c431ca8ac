package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.app.SelfSigned;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.proxy.Talk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What each kind of request sees of a reshard, and what the command refuses. */
class ReshardTest extends Rig {
    private static final List<String> KEYS =
            IntStream.range(0, 60).mapToObj(index -> "{" + index + ":tag}").toList();

    private int first;
    private int second;
    private int spare;
    private String pool;
    private int proxy;
    private Talk client;

    @BeforeEach
    void start() {
        first = server();
        second = server();
        spare = server();
        pool = pool("distribution: modula", first, second);
        proxy = proxy(pool);
        client = talk(proxy);
    }

    @Test
    void valuesKeepTheirTypesAndDeadlines() {
        forEachKey("HSET %s a 1 b 2", ":2");
        forEachKey("HPEXPIREAT %s 5000000000000 FIELDS 1 a", "[:1]");
        forEachKey("PEXPIREAT %s 6000000000000", ":1");
        forEachKey("RPUSH %s.list x y", ":2");
        succeed("--add=" + line(spare, 2), "--remove=s0");
        forEachKey("HPEXPIRETIME %s FIELDS 2 a b", "[:5000000000000, :-1]");
        forEachKey("PEXPIRETIME %s", ":6000000000000");
        forEachKey("LRANGE %s.list 0 -1", "[x, y]");
        forEachKey("TTL %s.list", ":-1");
        assertThat(client.call("DBSIZE")).isEqualTo(":" + 2 * KEYS.size());
    }

    @Test
    void commandsWithSeveralKeysFindThemAll() {
        forEachKey("SADD %s.a x", ":1");
        forEachKey("SADD %s.b y", ":1");
        begin();
        assertThat(client.call("DBSIZE")).isEqualTo(":" + 2 * KEYS.size());
        forEachKey("SUNIONSTORE %1$s.c %1$s.a %1$s.b", ":2");
    }

    @Test
    void scriptsFindTheKeysOfTheirTag() {
        forEachKey("SET %s.hidden 7", "+OK");
        String script = "return(redis.call('GET',KEYS[1]..'.hidden'))";
        forEachKey("EVAL " + script + " 1 %s", "7");
        fail("--script-keys", "--add=" + line(spare, 2));
        begin("--script-keys=tagged");
        forEachKey("EVAL " + script + " 1 %s", "7");
    }

    @Test
    void aNewServerGetsTheFunctions() {
        client.callWords("FUNCTION", "LOAD", "#!lua name=l\nredis.register_function('f', function() return 7 end)");
        succeed("--add=" + line(spare, 2));
        forEachKey("FCALL f 1 %s", ":7");
    }

    @Test
    void blockedClientsGoOnWaiting() {
        List<String> keys = KEYS.subList(0, 12);
        List<Talk> waiters = keys.stream()
                .map(key -> talk(proxy).send("BLPOP " + key + " 0"))
                .toList();
        await("all wait", () -> blockedAt(first) + blockedAt(second) == keys.size());
        assertThat(succeed("--add=" + line(spare, 2), "--remove=s0")).doesNotContain("Closed");
        forEachKey("RPUSH %s x", ":1");
        assertThat(waiters.stream().map(Talk::read))
                .isEqualTo(keys.stream().map(key -> "[" + key + ", x]").toList());
    }

    @Test
    void aWatchNeverMissesAWriteAtTheNewServer() {
        List<String> keys = KEYS.subList(0, 12);
        List<Talk> watchers = keys.stream().map(_ -> talk(proxy)).toList();
        for (int index = 0; index < keys.size(); index++) {
            assertThat(watchers.get(index).call("WATCH " + keys.get(index))).isEqualTo("+OK");
        }
        succeed("--add=" + line(spare, 2));
        forEachKey("SET %s 1", "+OK");
        assertThat(watchers)
                .allSatisfy(watcher ->
                        assertThat(watcher.pipeline("MULTI", "PING", "EXEC")).endsWith("nil"));
    }

    @Test
    void aBusyScriptCanStillBeKilled() {
        ask(first, "CONFIG SET busy-reply-threshold 10");
        Talk runner = talk(first).send("EVAL while(true)do\nend 0");
        await("the server is busy", () -> ask(first, "PING").startsWith("-BUSY"));
        assertThat(client.call("SCRIPT KILL")).isEqualTo("+OK");
        assertThat(runner.read()).contains("killed");
    }

    @Test
    void subscribersStay() {
        Talk subscriber = talk(proxy);
        subscriber.call("SUBSCRIBE news");
        assertThat(succeed("--add=" + line(spare, 2), "--remove=s0", "--remove=s1"))
                .doesNotContain("Closed");
        await("it is heard", () -> client.call("PUBLISH news hello").equals(":1"));
        assertThat(subscriber.read()).isEqualTo("[message, news, hello]");
    }

    /** At each step of the scan, a further key moves. */
    @Test
    void aScanMissesNoKey() {
        forEachKey("SET %s 1", "+OK");
        Set<String> seen = new HashSet<>();
        Connection scanner = closeLater(dial(proxy));
        String cursor = "0";
        int step = 0;
        do {
            List<Reply> page = scanner.call("SCAN", cursor, "COUNT", 1).items();
            cursor = page.get(0).text();
            page.get(1).items().forEach(key -> seen.add(key.text()));
            if (step == 1) {
                begin();
            }
            KEYS.stream().filter(key -> !seen.contains(key)).limit(5).forEach(key -> client.call("GET " + key));
            step++;
        } while (!cursor.equals("0"));
        assertThat(step).isGreaterThan(2);
        assertThat(seen).containsExactlyInAnyOrderElementsOf(KEYS);
    }

    @Test
    void whatCannotBeAnsweredTrulyWaits() {
        begin();
        assertThat(client.pipeline("KEYS *", "FLUSHDB", "FLUSHALL")).allMatch(reply -> reply.startsWith("-TRYAGAIN"));
        fail("another reshard is unfinished", "--remove=s1");
        succeed();
        await("the proxy has followed", () -> client.call("FLUSHDB").equals("+OK"));
    }

    @Test
    void noClientCanEraseThePlans() {
        forEachKey("SET %s 1", "+OK");
        succeed("--add=" + line(spare, 2));
        assertThat(client.pipeline(
                        "FUNCTION FLUSH", "FUNCTION RESTORE x FLUSH", "FUNCTION DELETE cinnabar_pool_p_db0_epoch1"))
                .allMatch(reply -> reply.contains("could change the plans"));
        client.callWords("FUNCTION", "LOAD", "#!lua name=l\nredis.register_function('f', function() end)");
        assertThat(client.call("FUNCTION DELETE l")).isEqualTo("+OK");
        client = talk(proxy(pool));
        forEachKey("GET %s", "1");
    }

    @Test
    void ofTwoCommandsAtOnceOneGivesWay() {
        forEachKey("SET %s 1", "+OK");
        Outcome later = reshard(
                pool,
                line -> {
                    if (line.startsWith("Checking")) {
                        begin();
                    }
                },
                "--remove=s0");
        assertThat(later.errors()).contains("later plan");
        succeed();
        forEachKey("GET %s", "1");
        assertThat(ask(first, "DBSIZE")).isNotEqualTo(":0");
    }

    @Test
    void serversMayDemandTlsAndAPassword() throws Exception {
        String pem = SelfSigned.write(directory.resolve("both.pem")).toString();
        int[] secure = new int[2];
        for (int index = 0; index < secure.length; index++) {
            secure[index] = freePort();
            server(
                    "tls-cert-file",
                    pem,
                    "tls-key-file",
                    pem,
                    "tls-ca-cert-file",
                    pem,
                    "tls-port",
                    "" + secure[index],
                    "requirepass",
                    "secret");
        }
        pool = pool(
                "redis_auth: secret, server_tls: {cert_file: '%1$s', key_file: '%1$s', ca_cert_file: '%1$s'}"
                        .formatted(pem),
                secure[0]);
        client = talk(proxy(pool));
        client.call("AUTH secret");
        forEachKey("SET %s 1", "+OK");
        spare = secure[1];
        begin();
        forEachKey("INCR %s", ":2");
        succeed();
        succeed("--remove=s0");
        forEachKey("GET %s", "2");
    }

    @Test
    void aServerThatIsDownFailsOnlyItsKeys() {
        forEachKey("SET %s 1", "+OK");
        begin();
        stop(spare);
        assertThat(KEYS.stream().map(key -> client.call("GET " + key)))
                .contains("1")
                .anyMatch(reply -> reply.contains("could not be moved"))
                .doesNotContain("nil");
        fail("cannot connect");
    }

    @Test
    void anOldFileStillWorksWhenARemovedServerIsGone() {
        forEachKey("SET %s 1", "+OK");
        assertThat(succeed("--add=" + line(spare, 2), "--remove=s0")).contains("   - " + line(spare, 2));
        stop(first);
        int successor = server();
        succeed("--add=" + line(successor, 0));
        client = talk(proxy(pool));
        await("it has the plans", () -> client.call("DBSIZE").equals(":" + KEYS.size()));
        forEachKey("GET %s", "1");
    }

    @Test
    void straysDoNotComeBack() {
        forEachKey("SET %s 1", "+OK");
        Talk direct = talk(second);
        KEYS.forEach(key -> direct.call("SET " + key + " stale NX"));
        fail("--delete-strays", "--remove=s0");
        succeed("--remove=s0", "--delete-strays");
        forEachKey("GET %s", "1");
    }

    @Test
    void unfitServersAreRefusedBeforeAnythingChanges() {
        forEachKey("SET %s 1", "+OK");
        fail("are the same server", "--add=localhost:" + first + ":1 s2");
        fail("already has a server named 's1'", "--add=" + line(spare, 1));
        fail("no key would move", "--add=" + line(second, 1));
        fail("is not of the form", "--add=nonsense");
        fail("has no server 's9'", "--remove=s9");
        fail("at least one server", "--remove=s0", "--remove=s1");
        fail("node of a Cluster", "--add=" + line(server("cluster-enabled", "yes"), 2));
        ask(spare, "SET used 1");
        fail("is not empty", "--add=" + line(spare, 2));
        ask(spare, "REPLICAOF 127.0.0.1 " + first);
        fail("is a replica", "--add=" + line(spare, 2));
        assertThat(client.call("FUNCTION LIST")).isEqualTo("[]");
    }

    @Test
    void aServerWithAnotherPoolsPlansIsRefused() {
        int other = server();
        assertThat(reshard(pool("", other), _ -> {}, "--add=" + line(server(), 1))
                        .status())
                .isZero();
        succeed("--add=" + line(spare, 2));
        fail("plans of another pool", "--add=" + line(other, 3));
    }

    @Test
    void anIdlePoolOnTheSameServersIsNotRobbedOfItsKeys() {
        pool += "}\nq: {listen: '127.0.0.1:2', " + pool;
        fail("the pool 'q' uses the same database", "--add=" + line(spare, 2));
    }

    /** Leaves the pool in a reshard in which no key has moved yet. */
    private void begin(String... options) {
        String[] words = Stream.concat(Stream.of("--add=" + line(spare, 2), "--grace=120000"), Stream.of(options))
                .toArray(String[]::new);
        assertThatThrownBy(() ->
                        reshard(pool, line -> assertThat(line).as("interrupted").doesNotStartWith("Moving"), words))
                .hasMessageContaining("interrupted");
        await("the proxy has followed", () -> client.call("KEYS none").startsWith("-TRYAGAIN"));
    }

    private String succeed(String... options) {
        String[] words =
                Stream.concat(Stream.of("--grace=120000"), Stream.of(options)).toArray(String[]::new);
        Outcome outcome = reshard(pool, _ -> {}, words);
        assertThat(outcome.status()).as("%s", outcome).isZero();
        return outcome.output();
    }

    private void fail(String error, String... options) {
        Outcome outcome = reshard(pool, _ -> {}, options);
        assertThat(outcome.status()).as("%s", outcome).isPositive();
        assertThat(outcome.errors()).hasLineCount(1).contains(error);
    }

    private void forEachKey(String command, String reply) {
        assertThat(client.pipeline(KEYS.stream().map(command::formatted).toArray(String[]::new)))
                .as(command)
                .containsOnly(reply);
    }

    private static long blockedAt(int server) {
        return ask(server, "CLIENT LIST")
                .lines()
                .filter(line -> line.contains(" flags=b "))
                .count();
    }
}
