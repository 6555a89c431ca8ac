package dev.cinnabar.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Client;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtocolTest {
    @AutoClose
    private final TestServer server = new TestServer();

    private final RespClient client = server.connect();

    @Test
    void requestsMayArriveOneByteAtATime() {
        for (char letter : "*3\r\n$3\r\nsEt\r\n$1\r\nk\r\n$2\r\nhi\r\nGET k\r\n".toCharArray()) {
            client.sendRaw(String.valueOf(letter));
        }
        assertThat(client.read()).hasToString("+OK");
        assertThat(client.read()).hasToString("hi");
    }

    @Test
    void aClientMaySendEverythingBeforeItReads() {
        String value = "v".repeat(1000);
        int requests = 150_000; // Their replies pass the backlog at which a client's requests wait.
        client.call("SET", "k", value);
        for (int i = 0; i < requests; i++) {
            client.queue("GET", "k");
        }
        client.send("INCR", "done");
        assertThat(server.connect().ask("PING")).isEqualTo("+PONG");
        assertThat(IntStream.range(0, requests)
                        .filter(_ -> client.read().text().equals(value))
                        .count())
                .isEqualTo(requests);
        assertThat(client.read()).hasToString(":1");
    }

    @Test
    void largeValuesAndManyArgumentsComeBackWhole() {
        String value = "0123456789".repeat(700_000);
        client.call("SET", "big", value);
        assertThat(client.call("GET", "big").text().equals(value)).isTrue();
        Object[] words = IntStream.rangeClosed(0, 100_000)
                .mapToObj(i -> i == 0 ? "EXISTS" : i % 2 == 0 ? "big" : "absent")
                .toArray();
        assertThat(client.call(words)).hasToString(":50000");
    }

    @Test
    void aMalformedRequestCostsOnlyItsOwnConnection() {
        client.sendRaw("SET k v\r\n*1\r\n$-5\r\nSET k w\r\n");
        assertThat(client.read()).hasToString("+OK");
        assertThat(client.read()).hasToString("-ERR Protocol error: invalid bulk length");
        assertThat(client.isClosedByServer()).isTrue();
        assertThat(server.connect().ask("GET k")).isEqualTo("v");
    }

    @Test
    void announcedLengthsReserveNothing() {
        List<RespClient> clients =
                IntStream.range(0, 40).mapToObj(_ -> server.connect()).toList();
        clients.forEach(each -> each.sendRaw("*2147483647\r\n$500000000\r\nx"));
        TestServer.await(
                "all forty hold just what they sent",
                () -> server.server().clients().all().stream()
                                .filter(each -> each.link().queryBytes() == 26)
                                .count()
                        == clients.size());
    }

    @Test
    void httpIsRefusedBeforeItsBodyRuns() {
        client.sendRaw("POST / HTTP/1.1\r\nHost: x\r\n\r\nSET k v\r\n");
        assertThat(client.isClosedByServer()).isTrue();
        assertThat(server.connect().ask("EXISTS k")).isEqualTo(":0");
    }

    @Test
    void aClientThatHangsUpStillHasItsRequestsRunAndAnswered() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.getOutputStream().write("INCR n\r\n".repeat(1000).getBytes(US_ASCII));
            socket.shutdownOutput();
            assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
                    .endsWith(":999\r\n:1000\r\n");
        }
    }

    @Test
    void aClientIsClosedAtItsQueryBufferLimit() {
        server.server().config().set("client-query-buffer-limit", "1mb");
        client.sendRaw("*2\r\n$3\r\nGET\r\n$2000000\r\n" + "x".repeat(1_048_576));
        assertThat(client.isClosedByServer()).isTrue();
    }

    @Test
    void aWholeRequestPastTheQueryBufferLimitDoesNotRun() {
        server.server().config().set("client-query-buffer-limit", "1mb");
        client.send("SET", "k", "x".repeat(1_048_576 - 20));
        assertThat(client.isClosedByServer()).isTrue();
        assertThat(server.connect().ask("EXISTS k")).isEqualTo(":0");
    }

    @Test
    void aClientThatSendsFasterThanItsRequestsRunIsHeldBackAndNotClosed() {
        int requests = 300_000;
        server.server().config().set("client-query-buffer-limit", "1mb");
        client.call("CONFIG", "SET", "requirepass", "secret");
        RespClient loader = server.connect();
        loader.sendRaw("AUTH secret\r\nCLIENT REPLY OFF\r\n" + "INCR a-rather-long-name\r\n".repeat(requests));
        assertThat(loader.read()).hasToString("+OK");
        assertThat(loader.ask("CLIENT REPLY ON")).isEqualTo("+OK");
        assertThat(loader.ask("GET a-rather-long-name")).isEqualTo(Integer.toString(requests));
    }

    @Test
    void aClientIsClosedAtItsOutputLimit() {
        client.call("SET", "k", "v".repeat(100_000));
        server.server().config().set("client-output-buffer-limit", "normal 1mb 0 0");
        client.sendRaw("GET k\r\n".repeat(1000));
        TestServer.await(
                "it is closed",
                () -> server.server().statistics().total(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS) == 1);
        assertThat(server.connect().ask("EXISTS k")).isEqualTo(":1");
    }

    @Test
    void clientsPastTheLimitAreTurnedAway() {
        client.ask("PING");
        server.server().config().set("maxclients", "1");
        assertThat(server.connect().read()).hasToString("-ERR max number of clients reached");
    }

    @Test
    void idleClientsTimeOut() {
        client.ask("PING");
        server.server().config().set("timeout", "60");
        server.skipMillis(62_000);
        assertThat(client.isClosedByServer()).isTrue();
    }

    @Test
    void aClientInTheMiddleOfALongRequestIsNotIdle() {
        RespClient idle = server.connect();
        idle.ask("PING");
        long id = Long.parseLong(client.ask("CLIENT ID").substring(1));
        Client sender = requireNonNull(server.server().clients().find(id));
        long start = sender.lastActiveMillis();
        server.server().config().set("timeout", "60");
        server.skipMillis(40_000);
        client.sendRaw("*2\r\n$4\r\nECHO\r\n$2\r\nh");
        TestServer.await("its bytes count as activity", () -> sender.lastActiveMillis() >= start + 40_000);
        server.skipMillis(40_000);
        assertThat(idle.isClosedByServer()).isTrue();
        client.sendRaw("i\r\n");
        assertThat(client.read()).hasToString("hi");
    }

    @Test
    void aClientThatQuitsWithoutReadingStillMeetsItsOutputLimit() {
        client.call("SET", "k", "v".repeat(1_000_000));
        client.sendRaw("GET k\r\n".repeat(40) + "QUIT\r\n");
        TestServer.await("it has quit", () -> server.server().clients().count() == 0);
        server.server().config().set("client-output-buffer-limit", "normal 1mb 0 0");
        TestServer.await(
                "it is closed",
                () -> server.server().statistics().total(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS) == 1);
    }

    @Test
    void servesAUnixSocketAndRemovesIt(@TempDir Path directory) throws IOException {
        Path path = directory.resolve("socket");
        Config config = Config.defaults().put(Settings.PORT, 0).put(Settings.UNIXSOCKET, path.toString());
        try (Engine engine = new Engine(config, Catalog.commands(), Platform.portable(System.getLogger("test")))) {
            engine.listen();
            try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
                channel.write(ByteBuffer.wrap("PING\r\n".getBytes(US_ASCII)));
                assertThat(Channels.newInputStream(channel).readNBytes(7))
                        .asString(US_ASCII)
                        .isEqualTo("+PONG\r\n");
            }
        }
        assertThat(path).doesNotExist();
    }
}
