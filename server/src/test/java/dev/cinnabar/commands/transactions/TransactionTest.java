package dev.cinnabar.commands.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest {
    private final TestServer server = new TestServer("client-query-buffer-limit", "1mb");
    private final RespClient client = server.connect();
    private final RespClient other = server.connect();

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void runsQueuedCommandsInOrderAndGoesOnAfterAnError() {
        assertThat(client.ask("MULTI")).isEqualTo("+OK");
        assertThat(client.ask("SET a x")).isEqualTo("+QUEUED");
        assertThat(client.ask("MULTI")).isEqualTo("-ERR MULTI calls can not be nested");
        assertThat(client.ask("WATCH a")).isEqualTo("-ERR WATCH inside MULTI is not allowed");
        client.ask("INCR a");
        client.ask("INCR b");
        client.ask("DBSIZE");
        assertThat(other.ask("GET a")).isEqualTo("nil");
        assertThat(client.ask("EXEC")).isEqualTo("[+OK, -ERR value is not an integer or out of range, :1, :2]");
        assertThat(client.ask("EXEC")).isEqualTo("-ERR EXEC without MULTI");
        assertThat(client.ask("DISCARD")).isEqualTo("-ERR DISCARD without MULTI");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NOSUCH", "GET", "DISCARD now"})
    void aRefusedRequestDiscardsTheWhole(String request) {
        assertThat(transact("SET a 1", request, "SET b 1"))
                .isEqualTo("-EXECABORT Transaction discarded because of previous errors.");
        assertThat(transact("EXISTS a b")).isEqualTo("[:0]");
    }

    @Test
    void aRefusedExecEndsTheTransactionAndItsWatches() {
        client.ask("WATCH a");
        client.ask("MULTI");
        assertThat(client.ask("EXEC now"))
                .isEqualTo("-EXECABORT Transaction discarded because of: wrong number of arguments for 'exec' command");
        other.ask("SET a 1");
        assertThat(transact("GET a")).isEqualTo("[1]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET a 1", "DEL a", "FLUSHALL"})
    void aChangeTripsAWatchOnce(String change) {
        client.ask("SET a 1");
        client.ask("WATCH b a a");
        other.ask(change);
        assertThat(transact("PING")).isEqualTo("*nil");
        assertThat(transact("PING")).isEqualTo("[+PONG]");
        assertThat(WatchedKeys.of(server.server()).keyCount()).isZero();
    }

    @Test
    void whatChangesNothingTripsNoWatch() {
        client.ask("SET a 1");
        client.ask("WATCH a b");
        other.ask("SET a 2 NX");
        other.ask("DEL b");
        other.ask("SELECT 1");
        other.ask("SET a 1");
        other.ask("FLUSHDB");
        assertThat(transact("GET a")).isEqualTo("[1]");
    }

    @Test
    void expiryTripsOnlyAWatchThatSawTheKeyAlive() {
        server.server().store().setSweeping(false);
        client.ask("SET a 1 EX 100");
        client.ask("WATCH a");
        server.skipMillis(200_000);
        assertThat(transact("PING")).isEqualTo("*nil");

        client.ask("WATCH a");
        assertThat(other.ask("GET a")).isEqualTo("nil");
        assertThat(transact("PING")).isEqualTo("[+PONG]");
    }

    @Test
    void watchesEndWithTheirConnection() {
        WatchedKeys watched = WatchedKeys.of(server.server());
        other.ask("WATCH a b");
        assertThat(watched.watcherCount()).isOne();
        other.close();
        TestServer.await("the watches are gone", () -> watched.keyCount() == 0 && watched.watcherCount() == 0);
    }

    @Test
    void queuedRequestsCountTowardsTheQueryBufferLimit() {
        other.ask("PING");
        client.ask("MULTI");
        assertThat(client.call("SET", "a", new byte[1_040_000])).hasToString("+QUEUED");
        client.send("SET", "b", new byte[10_000]);
        TestServer.await("it is dropped", () -> server.server().clients().count() == 1);
        assertThat(other.ask("EXISTS a b")).isEqualTo(":0");
    }

    private String transact(String... requests) {
        client.ask("MULTI");
        for (String request : requests) {
            client.ask(request);
        }
        return client.ask("EXEC");
    }
}
