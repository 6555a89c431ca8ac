package dev.cinnabar.commands.limits;

import static dev.cinnabar.commands.limits.Fixtures.pipeline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The system refuses memory. Closing the server checks that it has neither stopped nor leaked. */
class ShortageTest {
    private static final String OOM = "OOM command not allowed: the system refused more memory";
    private static final String VALUE = "v".repeat(20_000);

    private final TestServer server = new TestServer("enable-debug-command", "yes");
    private final RespClient client = server.connect();

    @BeforeEach
    void ration() {
        client.ask("SET first v");
        ((CheckedHeap) server.server().store().heap()).ration(8 << 20);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MSET a%1$d %2$s b%1$d %2$s",
                "HSET k a%1$d %2$s b%1$d %2$s",
                "ZADD k 1 a%1$d%2$s 2 b%1$d%2$s",
                "RPUSH k %2$s %1$d%2$s",
                "XADD k %1$d-1 f %2$s"
            })
    void writesAreRefusedWholeUntilSomethingIsDeleted(String template) {
        int count = 0;
        while (!client.ask(template.formatted(count, VALUE)).startsWith("-")) {
            count++;
        }
        assertThat(count).isGreaterThan(100);
        String digest = client.ask("DEBUG DIGEST");
        assertThat(client.ask(template.formatted(count, VALUE))).isEqualTo("-" + OOM);
        client.expect("""
                MULTI -> +OK
                DEL first -> +QUEUED
                SET second v -> +QUEUED
                EXEC -> -EXECABORT Transaction discarded because of: %s
                DEBUG DIGEST -> %s
                DEL first -> :1
                FLUSHALL -> +OK
                """.formatted(OOM, digest));
        TestServer.await("writes go on", () -> client.ask("SET second v").equals("+OK"));
    }

    @Test
    void aWriteThatIsTooLargeChangesNothing() {
        pipeline(client, 300, i -> "SADD set " + i + VALUE);
        String digest = client.ask("DEBUG DIGEST");
        assertThat(client.call("MSET", "first", "w", "huge", "v".repeat(20 << 20))
                        .toString())
                .isEqualTo("-" + OOM);
        client.expect("""
                BF.RESERVE filter 0.001 100000000 -> -%1$s
                SETRANGE first 100000000 v -> -%1$s
                SETBIT bits 1000000000 1 -> -%1$s
                COPY set first REPLACE -> -%1$s
                DEBUG DIGEST -> %2$s
                SET small v -> +OK
                """.formatted(OOM, digest));
    }

    @Test
    void aResultThatDoesNotFitIsDropped() {
        pipeline(client, 400, i -> "SADD set " + i + VALUE);
        client.expect("""
                SUNIONSTORE first set -> -%1$s
                ZUNIONSTORE first 1 set -> -%1$s
                SORT set ALPHA STORE first -> -%1$s
                GET first -> v
                """.formatted(OOM));
    }

    @Test
    void aFilterThatCannotGrowStaysWhole() {
        client.expect("BF.RESERVE filter 0.0000001 1000 EXPANSION 32768 -> +OK");
        pipeline(client, 1000, i -> "BF.ADD filter " + i);
        client.expect("""
                BF.ADD filter more -> -ERR problem inserting into filter
                BF.EXISTS filter 7 -> :1
                """);
    }
}
