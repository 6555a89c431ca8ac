package dev.cinnabar.commands.limits;

import static dev.cinnabar.commands.limits.Fixtures.info;
import static dev.cinnabar.commands.limits.Fixtures.pipeline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hash tags make slots differ in size, and in what their keys are worth. */
class ClusterEvictionTest {
    private static final String VALUE = "v".repeat(200);

    private final TestServer server = new TestServer("cluster-enabled", "yes");
    private final RespClient client = server.connect();

    @BeforeEach
    void takeAllSlots() {
        client.expect("CLUSTER ADDSLOTSRANGE 0 16383 -> +OK");
        TestServer.await("the cluster is up", () -> client.ask("EXISTS k").equals(":0"));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "allkeys-lru, used%d, {idle}%d",
        "allkeys-lru, {used}%d, {idle}%d",
        "allkeys-lru, {used}%d, idle%d",
        "volatile-lru, used%d, {idle}%d",
        "volatile-lru, {used}%d, {idle}%d"
    })
    void usedKeysStayWhateverTheirSlots(String policy, String used, String idle) {
        pipeline(client, 3000, i -> "SET " + idle.formatted(i) + " " + VALUE + " EX 1000");
        server.skipMillis(5000);
        pipeline(client, 300, i -> "SET " + used.formatted(i) + " " + VALUE + " EX 1000");
        long limit = info(client, "used_memory") - 1000L * VALUE.length();
        client.ask("CONFIG SET maxmemory-policy " + policy + " maxmemory " + limit);
        TestServer.await(
                "memory is within the limit",
                () -> server.server().store().heap().usedBytes() <= limit);
        assertThat(IntStream.range(0, 300)
                        .filter(i -> client.ask("EXISTS " + used.formatted(i)).equals(":1"))
                        .count())
                .isGreaterThan(280);
    }

    @Test
    void loopsThatEvictFromTheSameFewSlotsAllGetOn() {
        long limit = info(client, "used_memory") + 2_000_000;
        client.ask("CONFIG SET maxmemory-policy allkeys-lru maxmemory " + limit);
        IntStream.range(0, 4)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> pipeline(server.connect(), 4000, i -> "SET {" + i % 4 + "}" + n + ":" + i + " " + VALUE),
                        Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
        TestServer.await("memory is within the limit", () -> info(client, "used_memory") <= limit);
        assertThat(info(client, "evicted_keys")).isPositive();
    }

    @Test
    void writesAreRefusedOnlyWhileNothingCanGo() {
        pipeline(client, 50, i -> "SET lasting" + i + " " + VALUE);
        pipeline(client, 50, i -> "SET timed" + i + " " + VALUE + " EX 1000");
        client.ask("CONFIG SET maxmemory-policy volatile-lru maxmemory 1");
        TestServer.await("all that can go has gone", () -> info(client, "evicted_keys") == 50);
        TestServer.await(
                "writes are refused", () -> client.ask("SET lasting0 x").startsWith("-OOM"));
        client.expect("EXPIRE lasting1 1000 -> :1");
        TestServer.await("the key has gone too", () -> info(client, "evicted_keys") == 51);
    }
}
