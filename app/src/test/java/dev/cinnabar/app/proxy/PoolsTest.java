package dev.cinnabar.app.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.SelfSigned;
import dev.cinnabar.app.proxy.core.Proxy;
import dev.cinnabar.app.proxy.settings.ProxyFile;
import dev.cinnabar.app.proxy.statistics.Statistics;
import dev.cinnabar.engine.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Reloading, and the statistics. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PoolsTest {
    @AutoClose
    private final Cinnabar one = Cinnabar.embedded().set("io-threads", "1").start();

    @AutoClose
    private final Cinnabar two = Cinnabar.embedded().set("io-threads", "1").start();

    @AutoClose
    private final Pools pools = new Pools(2, Proxy.DEFAULT_BUFFER_BYTES, Transport.NIO, System.getLogger("proxy"));

    @TempDir
    Path directory;

    private String pool(String name, String socket, Cinnabar server) {
        return name + ":\n  listen: " + directory.resolve(socket) + "\n  redis: true\n  servers:\n   - 127.0.0.1:"
                + server.port() + ":1 first\n";
    }

    private void follow(String yaml) {
        pools.follow(ProxyFile.parse(yaml));
    }

    private TextClient connect(String socket) throws IOException {
        return TextClient.to(directory.resolve(socket));
    }

    private String ask(String socket, String command) throws IOException {
        try (TextClient client = connect(socket)) {
            return client.ask(command);
        }
    }

    @Test
    void reloadsLoseAndReorderNoWrite() throws IOException {
        String file = pool("a", "a", one) + "   - 127.0.0.1:" + two.port() + ":1 second\n";
        follow(file);
        try (TextClient client = connect("a")) {
            CompletableFuture<Void> reloads = CompletableFuture.runAsync(() -> {
                for (int round = 0; round < 100; round++) {
                    follow(file + "  server_connections: " + (1 + round % 3) + "\n  server_failure_limit: " + round / 2
                            + "\n  backlog: " + (100 + round) + "\n" + (round % 4 == 0 ? pool("b", "b", two) : ""));
                }
            });
            for (int count = 1; !reloads.isDone() || count == 1; count += 50) {
                client.send("INCR a\r\nINCR b\r\nINCR user:1\r\nINCR another\r\n".repeat(50));
                for (int reply = 0; reply < 200; reply++) {
                    assertThat(client.readThrough("\n")).isEqualTo(":" + (count + reply / 4) + "\r\n");
                }
            }
            reloads.join();
        }
    }

    @Test
    void clientsStayWhilePoolsSwapAddressesAndServers() throws IOException {
        follow(pool("a", "x", one) + pool("b", "y", two) + pool("c", "z", one));
        try (TextClient ofA = connect("x");
                TextClient ofC = connect("z")) {
            assertThat(ofA.ask("INCRBY k 100")).isEqualTo(":100");
            assertThat(ofC.ask("INCR k")).isEqualTo(":101");
            follow(pool("a", "y", two) + pool("b", "x", one));
            assertThat(ask("y", "INCR k")).isEqualTo(":1");
            assertThat(ask("x", "INCR k")).isEqualTo(":102");
            assertThat(ofA.ask("INCR k")).isEqualTo(":2");
            assertThat(ofC.readAll()).isEmpty();
            assertThat(directory.resolve("z")).doesNotExist();
        }
    }

    @Test
    void aReloadThatFailsChangesNothing() throws IOException {
        follow(pool("a", "x", one));
        assertThat(ask("x", "INCR k")).isEqualTo(":1");
        Files.createFile(directory.resolve("taken"));
        String moved = pool("a", "y", two) + pool("b", "x", two);
        assertThatThrownBy(() -> follow(moved + pool("c", "taken", two)))
                .hasMessageStartingWith("pool 'c', key 'listen': Could not listen on");
        assertThatThrownBy(() -> follow(moved + "  tls: {cert_file: none.pem, key_file: none.pem}"))
                .hasMessageStartingWith("pool 'b', key 'tls': ")
                .hasMessageContaining("none.pem");
        assertThat(ask("x", "INCR k")).isEqualTo(":2");
        assertThat(directory.resolve("y")).doesNotExist();
        assertThat(pools.proxy().pools()).hasSize(1);
    }

    @Test
    void aNewDatabaseAlsoHoldsForAClientsOwnConnections() throws IOException {
        follow(pool("a", "a", one));
        try (TextClient client = connect("a")) {
            assertThat(client.ask("BLPOP q 0.001")).isEqualTo("*-1");
            follow(pool("a", "a", one) + "  redis_db: 1\n");
            client.send("WATCH k\r\nMULTI\r\nINCR k\r\nEXEC\r\n").readThrough("*1\r\n:1\r\n");
            assertThat(client.ask("INCR k")).isEqualTo(":2");
        }
    }

    @Test
    void aNewPasswordBindsOnlyNewClients() throws IOException {
        String file = pool("a", "a", one) + "  users: {zoë: PASSWORD}\n";
        follow(file.replace("PASSWORD", "old"));
        try (TextClient client = connect("a")) {
            assertThat(client.ask("AUTH zo\u00c3\u00ab old")).isEqualTo("+OK");
            follow(file.replace("PASSWORD", "new"));
            assertThat(client.ask("INCR k")).isEqualTo(":1");
        }
        assertThat(ask("a", "INCR k")).startsWith("-NOAUTH");
        assertThat(ask("a", "AUTH zo\u00c3\u00ab old")).startsWith("-WRONGPASS");
    }

    @Test
    void onePoolReachesAnotherByTlsAndFollowsItsCertificates() throws Exception {
        Path served = SelfSigned.write(directory.resolve("served.pem"));
        Path trusted = Files.copy(served, directory.resolve("trusted.pem"));
        String file = pool("inner", "inner", one) + "  tls: {cert_file: " + served + ", key_file: " + served + "}\n"
                + "outer: {listen: " + directory.resolve("outer") + ", redis: true, server_tls: {ca_cert_file: "
                + trusted + "}, servers: ['" + directory.resolve("inner") + ":1']}";
        follow(file);
        assertThat(ask("outer", "INCR k")).isEqualTo(":1");
        SelfSigned.write(served);
        follow(file);
        assertThat(ask("outer", "INCR k")).startsWith("-ERR proxy: server ");
        Files.write(trusted, Files.readAllBytes(served));
        follow(file);
        assertThat(ask("outer", "INCR k")).isEqualTo(":2");
    }

    @Test
    void countsUnderAnyNameAndAcrossReloads() throws IOException {
        String file = pool("'say \"hi\"'", "a", one);
        follow(file);
        Statistics statistics = new Statistics(pools.proxy());
        try (TextClient client = connect("a")) {
            assertThat(client.ask("INCR k")).isEqualTo(":1");
            follow(file + "  hash: md5");
            assertThat(client.ask("INCR k")).isEqualTo(":2");
            assertThat(statistics.toJson())
                    .startsWith("{\"service\":\"nutcracker\",\"source\":")
                    .contains("\"say \\\"hi\\\"\":{\"client_eof\":0,\"client_err\":0,\"client_connections\":1,")
                    .contains(
                            "\"first\":{\"server_eof\":0,", "\"requests\":2,", "\"responses\":2,\"response_bytes\":8,");
            assertThat(statistics.toPrometheus())
                    .contains(
                            "# TYPE cinnabar_proxy_server_requests_total counter\n",
                            "cinnabar_proxy_server_requests_total{pool=\"say \\\"hi\\\"\",server=\"first\"} 2\n");
        }
    }
}
