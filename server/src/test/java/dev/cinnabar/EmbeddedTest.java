package dev.cinnabar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.Test;

class EmbeddedTest {
    @Test
    void serversInOneJvmShareNothing() {
        try (Cinnabar first = Cinnabar.embedded().start();
                Cinnabar second = Cinnabar.embedded().start();
                RespClient one = new RespClient(first.port());
                RespClient other = new RespClient(second.port())) {
            assertThat(one.ask("SET key value")).isEqualTo("+OK");
            assertThat(one.ask("GET key")).isEqualTo("value");
            assertThat(other.ask("GET key")).isEqualTo("nil");
        }
    }

    @Test
    void closingEndsThreadsAndConnectionsAndFreesThePort() {
        long threadsBefore = loopThreads();
        Cinnabar server = Cinnabar.embedded().set("io-threads", "3").start();
        try (RespClient client = new RespClient(server.port())) {
            assertThat(client.ask("PING")).isEqualTo("+PONG");
            assertThat(loopThreads()).isEqualTo(threadsBefore + 4); // One more accepts connections.
            assertThatThrownBy(() -> Cinnabar.embedded().port(server.port()).start())
                    .hasMessageContaining("Could not listen on 127.0.0.1:" + server.port());
            server.close();
            assertThat(client.isClosedByServer()).isTrue();
        }
        assertThat(loopThreads()).isEqualTo(threadsBefore);
        Cinnabar.embedded().port(server.port()).start().close();
    }

    @Test
    void deadKeysLeaveWithoutBeingTouched() {
        try (TestServer server = new TestServer()) {
            RespClient client = server.connect();
            for (int i = 0; i < 5000; i++) {
                client.queue("SET", "key" + i, "x".repeat(i % 400), "EX", i % 2 == 0 ? 100 : 1000);
            }
            for (int i = 0; i < 5000; i++) {
                assertThat(client.read()).hasToString("+OK");
            }
            server.skipMillis(101_000);
            TestServer.await(
                    "half the keys are gone", () -> client.ask("DBSIZE").equals(":2500"));
            assertThat(client.ask("MGET key0 key1")).isEqualTo("[nil, x]");
        }
    }

    private static long loopThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("cinnabar"))
                .count();
    }
}
