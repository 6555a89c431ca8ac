package dev.cinnabar.commands.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServerCommandsTest {
    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    private static ServerSocket takePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private static void assertServes(int port) {
        try (var fresh = new RespClient(port)) {
            assertThat(fresh.ask("PING")).isEqualTo("+PONG");
        }
    }

    @Test
    void thePortMovesAndATakenOneChangesNothing() throws IOException {
        int old = server.port();
        int next;
        try (ServerSocket taken = takePort()) {
            next = taken.getLocalPort();
            assertThat(client.ask("CONFIG SET timeout 77 port " + next))
                    .endsWith("'port') - Unable to listen on this port. Check server logs.");
        }
        assertThat(client.ask("CONFIG GET timeout port")).isEqualTo("[timeout, 0, port, " + old + "]");
        assertServes(old);
        assertThat(client.ask("CONFIG SET port " + next)).isEqualTo("+OK");
        assertServes(next);
        assertThatThrownBy(() -> assertServes(old)).hasStackTraceContaining("ConnectException");
    }

    @Test
    void eachLoopReportsItsOwnReads() {
        for (int loop = 0; loop < server.server().workspaces().size(); loop++) {
            assertThat(server.connect().ask("PING")).isEqualTo("+PONG");
        }
        assertThat(client.ask("INFO threads")).contains("io_thread_1:").doesNotContain("reads=0,");
    }

    @Test
    void anAddressIsFreeAgainAtOnceFromAnyLoop() {
        for (int round = 0; round < 8; round++) {
            RespClient admin = server.connect();
            assertThat(admin.call("CONFIG", "SET", "bind", "")).hasToString("+OK");
            assertThatThrownBy(() -> assertServes(server.port())).hasStackTraceContaining("ConnectException");
            assertThat(admin.call("CONFIG", "SET", "bind", "127.0.0.1 -::1")).hasToString("+OK");
            assertThat(admin.call("CONFIG", "SET", "bind", "127.0.0.1")).hasToString("+OK");
        }
    }

    @Test
    void infoAddsUpAllLoopsAndResets() {
        for (int i = 0; i < 4; i++) {
            RespClient other = server.connect();
            other.ask("SELECT " + i % 2);
            other.ask("SET k" + i + " x EX 1000");
            other.ask("INCR k" + i);
            other.ask("GET none");
            other.ask("GET");
        }
        assertThat(client.ask("INFO"))
                .startsWith("# Server\r\nredis_version:8.8.0\r\ncinnabar_version:0.")
                .contains(
                        "connected_clients:5\r",
                        "total_commands_processed:16\r",
                        "keyspace_misses:4\r",
                        "errorstat_ERR:count=8\r",
                        "db0:keys=2,expires=2,",
                        "db1:keys=2,",
                        "tcp_port:" + server.port())
                .doesNotContain("cmdstat_");
        assertThat(client.ask("INFO commandstats"))
                .containsPattern(
                        "cmdstat_get:calls=4,usec=\\d+,usec_per_call=\\d+\\.\\d\\d,rejected_calls=4,failed_calls=0\r")
                .containsPattern("cmdstat_incr:calls=4,.*,failed_calls=4\r");
        client.ask("CONFIG RESETSTAT");
        assertThat(client.ask("INFO everything"))
                .contains("keyspace_misses:0\r", "rdb_changes_since_last_save:4\r")
                .doesNotContain("cmdstat_get", "errorstat_");
        assertThat(client.ask("INFO nothing CLUSTER modules"))
                .isEqualTo("# Modules\r\n\r\n# Cluster\r\ncluster_enabled:0\r\n");
    }

    @Test
    void memoryFiguresFollowTheData() {
        client.call("SET", "a", "x".repeat(3 << 20));
        assertThat(client.call("MEMORY", "USAGE", "a").integer()).isBetween(3L << 20, 4L << 20);
        assertThat(client.ask("INFO memory")).containsPattern("used_memory_human:3\\.\\d\\dM");
        client.ask("FLUSHALL");
        assertThat(client.ask("INFO memory")).containsPattern("used_memory_peak_human:3\\.\\d\\dM");
        assertThat(client.ask("MEMORY USAGE a")).isEqualTo("nil");
    }

    @Test
    void timeStandsStillOnlyWithinARequest() {
        server.server().config().set("enable-debug-command", "yes");
        List.of("MULTI", "TIME", "DEBUG SLEEP 0.002", "TIME").forEach(client::ask);
        Reply times = client.call("EXEC");
        assertThat(times.get(2)).isEqualTo(times.get(0)).isNotEqualTo(client.call("TIME"));
    }

    @Test
    void aKeyThatDiesDuringItsTransactionFeedsNoWaiter() {
        server.server().config().set("enable-debug-command", "yes");
        RespClient waiter = server.connect();
        waiter.send("BLPOP", "a", "0");
        server.awaitWaiters(1);
        List.of("MULTI", "RPUSH a dead", "PEXPIRE a 1", "DEBUG SLEEP 0.01", "EXEC", "RPUSH a live")
                .forEach(client::ask);
        assertThat(waiter.read()).hasToString("[a, live]");
    }

    @Test
    void debugIsOffByDefault() {
        assertThat(client.ask("DEBUG POPULATE 1")).startsWith("-ERR DEBUG command not allowed");
        assertThat(client.ask("DBSIZE")).isEqualTo(":0");
    }

    @Test
    void aDigestDependsOnContentAlone() {
        server.server().config().set("enable-debug-command", "yes");
        List.of("SADD a x y", "CONFIG SET set-max-listpack-entries 0", "SADD b y x", "RPUSH c x y", "RPUSH d y x")
                .forEach(client::ask);
        Reply digests = client.call("DEBUG", "DIGEST-VALUE", "a", "b", "c", "d");
        assertThat(digests.get(0)).isEqualTo(digests.get(1));
        assertThat(digests.items().subList(1, 4)).doesNotHaveDuplicates();
    }

    @Test
    void shutdownStopsTheServerUnlessItCannotSave() {
        assertThat(client.ask("SHUTDOWN SAVE")).contains("Errors trying to SHUTDOWN");
        assertThat(client.ask("SHUTDOWN NOSAVE ABORT")).isEqualTo("-ERR syntax error");
        client.send("SHUTDOWN", "NOSAVE", "NOW");
        assertThat(client.isClosedByServer()).isTrue();
        TestServer.await("the server stops", server.server().lifetime()::isOver);
    }
}
