package dev.cinnabar.app.proxy.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.SelfSigned;
import dev.cinnabar.app.client.Ports;
import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.config.Config;
import dev.cinnabar.net.Requests;
import dev.cinnabar.tls.ClientTls;
import dev.cinnabar.tls.Tls;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientsTest {
    @AutoClose
    private final TestProxy kit = new TestProxy();

    @Test
    void aRequestThatArrivesTogetherWithAResetIsRun() throws IOException {
        int server = kit.newServer().port();
        int port = kit.start(TestProxy.DEFAULTS, server);
        for (int visits = 0; visits < 200; visits++) {
            try (Talk visitor = new Talk(port)) {
                visitor.socket().setTcpNoDelay(true);
                visitor.socket().setSoLinger(true, 0);
                assertThat(visitor.call("PING")).isEqualTo("+PONG");
                visitor.send("INCR n");
            }
        }
        Talk observer = kit.connect(server);
        TestProxy.await("all have run", () -> observer.call("GET n").equals("200"));
    }

    @Test
    void eachSideHasItsOwnPassword() {
        int server = kit.newServer("requirepass", "inner").port();
        var clients = new PoolOptions.Clients(0, Map.of("default", "outer", "app", "other"), true, null);
        int port = kit.start(
                new PoolOptions(clients, new PoolOptions.Servers(2, 0, true, "default", "inner", 5, null)), server);
        Talk client = kit.connect(port);
        assertThat(client.pipeline("GET k", "PING", "HELLO 3", "MULTI")).allMatch(reply -> reply.startsWith("-NOAUTH"));
        assertThat(client.pipeline("AUTH inner", "AUTH app outer", "AUTH nobody outer", "HELLO 3 AUTH default x"))
                .allMatch(reply -> reply.startsWith("-WRONGPASS"));
        assertThat(client.pipeline("AUTH outer", "SET k v", "RESET", "GET k"))
                .containsExactly("+OK", "+OK", "+RESET", "-NOAUTH Authentication required.");
        assertThat(client.pipeline("HELLO 3 AUTH app other", "GET k", "BLPOP q 0.001"))
                .endsWith("v", "nil");
        assertThat(kit.connect(server).pipeline("AUTH inner", "SELECT 5", "GET k"))
                .endsWith("v");
        assertThat(kit.connect(port).sendRaw(Requests.raw("*1\r\n$20000\r\n")).read())
                .contains("unauthenticated bulk length");
    }

    @Test
    void bothSidesCanUseTls(@TempDir Path directory) throws Exception {
        String pem = SelfSigned.write(directory.resolve("both.pem")).toString();
        int securePort = Ports.free();
        kit.newServer("tls-cert-file", pem, "tls-key-file", pem, "tls-ca-cert-file", pem, "tls-port", "" + securePort);
        Config config = Config.defaults();
        Stream.of("cert", "key", "ca-cert", "client-cert", "client-key")
                .forEach(file -> config.set("tls-" + file + "-file", pem));
        Tls tls = new Tls(config, System.getLogger("test"));
        var options = new PoolOptions(
                new PoolOptions.Clients(0, Map.of(), true, tls), new PoolOptions.Servers(1, 0, false, "", "", 0, tls));
        int port = kit.start(options, securePort);

        Socket plain = kit.connect(port).socket();
        Talk client = new Talk(new ClientTls(config, null, false).secure(plain, "127.0.0.1"));
        String large = "v".repeat(300_000);
        assertThat(client.pipeline("SET k " + large, "GET k")).containsExactly("+OK", large);
        assertThat(kit.connect(port).send("PING").socket().getInputStream().readAllBytes())
                .asString(ISO_8859_1)
                .doesNotContain("PONG");

        Config stranger = Config.defaults();
        String otherPem = SelfSigned.write(directory.resolve("other.pem")).toString();
        Stream.of("cert", "key", "ca-cert").forEach(file -> stranger.set("tls-" + file + "-file", otherPem));
        var distrustful = new PoolOptions.Servers(1, 0, false, "", "", 0, new Tls(stranger, System.getLogger("test")));
        assertThat(kit.connect(kit.start(new PoolOptions(TestProxy.DEFAULTS.clients(), distrustful), securePort))
                        .call("GET k"))
                .startsWith("-ERR proxy:")
                .doesNotContain("may or may not");
    }

    @Test
    void bothSidesCanUseUnixSockets(@TempDir Path directory) throws IOException {
        kit.newServer("unixsocket", directory.resolve("server").toString());
        Pool pool = kit.newPool(TestProxy.DEFAULTS);
        Backend server = pool.backend("local", UnixDomainSocketAddress.of(directory.resolve("server")));
        pool.route(_ -> new HashedServers(pool, List.of(server), _ -> _ -> 0, null))
                .join();
        SocketAddress door = pool.listen(
                new PoolOptions.Door(UnixDomainSocketAddress.of(directory.resolve("door")), 8, 0600, false));
        try (SocketChannel client = SocketChannel.open(door)) {
            Channels.newOutputStream(client).write(Requests.raw("INCR k\r\nQUIT\r\n"));
            assertThat(Channels.newInputStream(client)).hasBinaryContent(Requests.raw(":1\r\n+OK\r\n"));
        }
        pool.close();
        assertThat(directory.resolve("door")).doesNotExist();
    }

    @Test
    void runsNothingThatComesAsHttp() {
        int port = kit.start(TestProxy.DEFAULTS, kit.newServer().port());
        assertThat(kit.connect(port)
                        .sendRaw(Requests.raw("POST / HTTP/1.1\r\n\r\nSET k v\r\n"))
                        .isClosed())
                .isTrue();
        assertThat(kit.connect(port).call("GET k")).isEqualTo("nil");
    }

    @Test
    void turnsAwayClientsBeyondTheLimit() {
        var one = new PoolOptions.Clients(1, Map.of(), true, null);
        int port = kit.start(
                new PoolOptions(one, TestProxy.DEFAULTS.servers()),
                kit.newServer().port());
        assertThat(kit.connect(port).call("PING")).isEqualTo("+PONG");
        assertThat(kit.connect(port).isClosed()).isTrue();
    }

    @Test
    void servesAClientThatSendsEverythingBeforeItReads() throws IOException {
        Talk client = kit.connect(kit.start(
                TestProxy.DEFAULTS, kit.newServer().port(), kit.newServer().port()));
        int count = 2000;
        IntStream.range(0, count).forEach(i -> client.send("SET k" + i % 10 + " " + valueOf(i), "GET k" + i % 10));
        client.socket().shutdownOutput();
        for (int i = 0; i < count; i++) {
            assertThat(client.read(2)).containsExactly("+OK", valueOf(i));
        }
        assertThat(client.isClosed()).isTrue();
    }

    /** The reply comes after the end of the input, and is more than the socket takes at once. */
    @Test
    void aClientThatHasStoppedSendingGetsALongReplyWhole() throws IOException {
        Talk client = kit.connect(kit.start(TestProxy.DEFAULTS, kit.newServer().port()));
        client.send("SETRANGE k 19999999 v", "GET k").socket().shutdownOutput();
        assertThat(client.read()).isEqualTo(":20000000");
        assertThat(client.read().length()).isEqualTo(20_000_000);
    }

    @Test
    void aClientThatStopsSendingAndThenBlocksGetsItsEarlierReplies() throws IOException {
        int port = kit.start(TestProxy.DEFAULTS, kit.newServer().port());
        Talk client = kit.connect(port);
        client.send("INCR n", "BLPOP q 0").socket().shutdownOutput();
        assertThat(client.read()).isEqualTo(":1");
        assertThat(client.isClosed()).isTrue();
        assertThat(kit.connect(port).pipeline("RPUSH q a", "LLEN q")).containsExactly(":1", ":1");
    }

    @Test
    void closesASubscriberThatDoesNotRead() {
        int port = kit.start(
                TestProxy.DEFAULTS,
                kit.newServer("client-output-buffer-limit", "pubsub 0 0 0").port());
        kit.connect(port).call("SUBSCRIBE c");
        Talk publisher = kit.connect(port);
        TestProxy.await(
                "it is dropped",
                () -> publisher.call("PUBLISH c " + "m".repeat(1 << 20)).equals(":0"));
    }

    private static String valueOf(int number) {
        return number + "v".repeat(number % 7 * 5000);
    }
}
