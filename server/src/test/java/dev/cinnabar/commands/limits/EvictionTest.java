package dev.cinnabar.commands.limits;

import static dev.cinnabar.commands.limits.Fixtures.info;
import static dev.cinnabar.commands.limits.Fixtures.pipeline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvictionTest {
    private static final String OOM = "OOM command not allowed when used memory > 'maxmemory'.";
    private static final String VALUE = "v".repeat(200);

    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void withoutEvictionOnlyGrowthIsRefused() {
        client.expect("""
                MSET a 1 b 2 -> +OK
                CONFIG SET maxmemory 1 -> +OK
                SET c 3 -> -%1$s
                GET a -> 1
                DEL b -> :1
                MULTI -> +OK
                SET c 3 -> -%1$s
                GET a -> +QUEUED
                EXEC -> -EXECABORT Transaction discarded because of previous errors.
                CONFIG SET maxmemory 0 -> +OK
                MULTI -> +OK
                SET c 3 -> +QUEUED
                """.formatted(OOM));
        server.connect().expect("CONFIG SET maxmemory 1 -> +OK");
        client.expect("""
                EXEC -> -EXECABORT Transaction discarded because of: %s
                CONFIG SET maxmemory 1gb -> +OK
                SET c 3 -> +OK
                """.formatted(OOM));
    }

    @Test
    void keysAreEvictedForCompactionsRoom() {
        long limit = fillIntoCompactionsRoom("allkeys-lru");
        Compaction.of(server.server()).setWantsRoom(true);
        client.expect("SET key0 " + VALUE + " -> +OK");
        TestServer.await("there is room", () -> server.server().store().heap().usedBytes() <= limit - limit / 16);
        assertThat(client.call("DBSIZE").integer()).isGreaterThan(1800);
    }

    /** The first loop may ask for room at any moment of another's eviction. */
    @ParameterizedTest
    @ValueSource(strings = {"noeviction", "volatile-lru"})
    void noWriteIsRefusedForCompactionsRoom(String policy) {
        fillIntoCompactionsRoom(policy);
        Compaction compaction = Compaction.of(server.server());
        CompletableFuture<?> writes = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 200; i++) {
                client.expect("SET key" + i + " " + VALUE + " -> +OK");
            }
        });
        while (!writes.isDone()) {
            compaction.setWantsRoom(true);
        }
        writes.join();
        client.expect("DBSIZE -> :2000");
    }

    /** Returns the limit, which the data is a 32nd short of. */
    private long fillIntoCompactionsRoom(String policy) {
        pipeline(client, 2000, i -> "SET key" + i + " " + VALUE);
        long limit = server.server().store().heap().usedBytes() * 32 / 31;
        client.expect("CONFIG SET maxmemory " + limit + " maxmemory-policy " + policy + " -> +OK");
        return limit;
    }

    @Test
    void aScriptIsRefusedWholeOrNotAtAll() {
        client.ask("SET a 1");
        client.ask("CONFIG SET maxmemory 1");
        String write = "return redis.call('set','a',2)";
        assertThat(eval(write)).startsWith("-" + OOM + " script:");
        assertThat(eval("redis.call('del','none') " + write)).isEqualTo("+OK");
        assertThat(eval("#!lua\nreturn 1")).isEqualTo("-" + OOM);
        assertThat(eval("#!lua flags=no-writes\nreturn 1")).isEqualTo(":1");
        assertThat(eval("#!lua flags=allow-oom\n" + write)).isEqualTo("+OK");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lru", "lfu", "lrm", "random", "ttl"})
    void aVolatilePolicySparesLastingKeysAndThenRefuses(String order) {
        pipeline(client, 1000, i -> "SET lasting" + i + " " + VALUE);
        pipeline(client, 20, i -> "SET timed" + i + " " + VALUE + " EX 1000");
        client.ask("CONFIG SET maxmemory 1 maxmemory-policy volatile-" + order);
        TestServer.await("all that can go has gone", () -> info(client, "evicted_keys") == 20);
        TestServer.await(
                "writes are refused", () -> client.ask("SET lasting0 x").equals("-" + OOM));
        client.expect("DBSIZE -> :1000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lru", "lfu", "lrm", "random"})
    void writesGoOnWithinTheLimit(String order) {
        client.ask("CONFIG SET maxmemory 300000 maxmemory-policy allkeys-" + order);
        pipeline(client, 4000, i -> i % 100 == 0 ? "SELECT " + i / 100 % 3 : "SET key" + i + " " + VALUE);
        TestServer.await(
                "memory is within the limit",
                () -> server.server().store().heap().usedBytes() <= 300_000);
        assertThat(info(client, "used_memory")).isGreaterThan(280_000);
        assertThat(info(client, "evicted_keys")).isBetween(2500L, 3200L);
    }

    /** The valued keys are in a database of their own, which must not be thinned out for its share. */
    @ParameterizedTest
    @CsvSource({
        "allkeys-lru, GET %s",
        "allkeys-lfu, GET %s",
        "allkeys-lrm, SETRANGE %s 0 w",
        "volatile-ttl, EXPIRE %s 9000"
    })
    void theKeysThatThePolicyValuesStay(String policy, String use) {
        client.ask("CONFIG SET maxmemory-policy " + policy);
        pipeline(client, 500, i -> "SET valued" + i + " " + VALUE + " EX 1000");
        RespClient other = server.connect();
        other.ask("SELECT 1");
        pipeline(other, 2500, i -> "SET other" + i + " " + VALUE + " EX 1000");
        server.skipMillis(5000);
        pipeline(client, 500, i -> use.formatted("valued" + i));
        long limit = info(client, "used_memory") * 2 / 3;
        client.ask("CONFIG SET maxmemory " + limit);
        TestServer.await(
                "memory is within the limit",
                () -> server.server().store().heap().usedBytes() <= limit);
        assertThat(client.call("DBSIZE").integer()).isGreaterThan(490);
    }

    @Test
    void theLastUseFollowsThePolicy() {
        client.ask("CONFIG SET maxmemory-policy allkeys-lrm");
        client.ask("SET k v");
        server.skipMillis(100_000);
        client.expect("""
                GET k -> v
                TOUCH k -> :1
                SETNX k w -> :0
                """);
        assertThat(client.call("OBJECT", "IDLETIME", "k").integer()).isGreaterThanOrEqualTo(100);
        client.ask("EXPIRE k 1000");
        assertThat(client.call("OBJECT", "IDLETIME", "k").integer()).isLessThan(100);
    }

    @Test
    void aFrequencyRisesSlowlyAndDecays() {
        client.expect("""
                CONFIG SET maxmemory-policy allkeys-lfu lfu-decay-time 0 -> +OK
                SET k v -> +OK
                OBJECT FREQ k -> :5
                GET k -> v
                OBJECT FREQ k -> :6
                """);
        assertThat(client.ask("OBJECT IDLETIME k")).startsWith("-ERR An LFU maxmemory policy is selected");
        pipeline(client, 1000, _ -> "GET k");
        assertThat(client.call("OBJECT", "FREQ", "k").integer()).isBetween(10L, 40L);
        client.call("RESTORE", "copy", 0, client.call("DUMP", "k").bytes(), "FREQ", 100);
        server.skipMillis(35 * 60_000);
        client.expect("""
                OBJECT FREQ copy -> :100
                CONFIG SET lfu-decay-time 10 -> +OK
                OBJECT FREQ copy -> :97
                """);
    }

    @Test
    void ofEqualFrequenciesOneThatHasDecayedStays() {
        try (TestServer alone = new TestServer("io-threads", "1", "maxmemory-policy", "allkeys-lfu")) {
            RespClient user = alone.connect();
            alone.skipMillis(60_000 - System.currentTimeMillis() % 60_000); // Frequencies decay as a minute ends.
            user.call("SET", "used", VALUE);
            user.ask("GET used");
            alone.skipMillis(60_000);
            user.call("SET", "fresh", VALUE);
            user.expect("OBJECT FREQ used -> :5");
            user.call(
                    "CONFIG", "SET", "maxmemory", alone.server().store().heap().usedBytes() - 1);
            user.expect("KEYS * -> [used]");
        }
    }

    @Test
    void anEvictionIsAnnouncedAndTripsWatches() {
        RespClient listener = server.connect();
        listener.ask("SUBSCRIBE __keyevent@0__:evicted");
        client.expect("""
                SET k v -> +OK
                WATCH k -> +OK
                CONFIG SET notify-keyspace-events Ee maxmemory-policy allkeys-lru maxmemory 1 -> +OK
                """);
        assertThat(listener.read().get(2).text()).isEqualTo("k");
        client.ask("MULTI");
        assertThat(client.call("EXEC").isNull()).isTrue();
    }

    @Test
    void aLargeValueThatIsBeingFreedCostsNoOtherKey() {
        client.ask("CONFIG SET maxmemory-policy allkeys-lru");
        pipeline(client, 5000, i -> "HSET large field" + i + " " + VALUE);
        server.skipMillis(5000);
        pipeline(client, 20, i -> "SET small" + i + " v");
        client.ask("CONFIG SET maxmemory 200000");
        TestServer.await("memory is within the limit", () -> info(client, "used_memory") <= 200_000);
        client.expect("DBSIZE -> :20");
    }

    @Test
    void aFlushDuringASnapshotMakesAsMuchRoomAsWasFlushed(@TempDir Path directory) {
        try (TestServer saving = new TestServer("dir", directory.toString(), "save", "")) {
            RespClient writer = saving.connect();
            pipeline(writer, 2000, i -> "SET key" + i + " " + VALUE);
            writer.ask("SELECT 1");
            pipeline(writer, 500, i -> "SET key" + i + " " + VALUE);
            writer.ask("CONFIG SET rdb-key-save-delay 100000000 maxmemory " + info(writer, "used_memory"));
            writer.ask("BGSAVE");
            writer.expect("FLUSHDB ASYNC -> +OK");
            TestServer.await(
                    "only the snapshot's tables are left",
                    () -> saving.server().store().mostGarbageBytes() == 0);
            int written = 0;
            while (writer.call("SET", "key" + written, VALUE).toString().equals("+OK")) {
                written++;
            }
            assertThat(written).isBetween(400, 600);
        }
    }

    @Test
    void nothingIsEvictedDuringAPauseOrOnAReplica() {
        client.expect("""
                SET k v -> +OK
                CLIENT PAUSE 100000 WRITE -> +OK
                CONFIG SET maxmemory-policy allkeys-lru maxmemory 1 -> +OK
                GET k -> v
                """);
        MemoryLimit.of(server.server()).setReplica(true);
        client.expect("""
                CLIENT UNPAUSE -> +OK
                GET k -> v
                CONFIG SET replica-ignore-maxmemory no -> +OK
                """);
        TestServer.await("the key is evicted", () -> client.call("GET", "k").isNull());
    }

    private String eval(String script) {
        return client.call("EVAL", script, 0).toString();
    }
}
