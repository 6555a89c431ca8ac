package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.junit.jupiter.api.Test;

/** What a client from another machine may do. Its socket is on loopback too, and only claims another address. */
class OutsideClientTest {
    private static RespClient connectFromOutside(TestServer server) throws IOException {
        InetSocketAddress claimed = new InetSocketAddress(InetAddress.ofLiteral("192.0.2.1"), 5000);
        try (var door = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            RespClient client = new RespClient(door.socket().getLocalPort());
            server.engine().reception().receive(new NioSocketChannel(door.accept()) {
                @Override
                public InetSocketAddress remoteAddress() {
                    return claimed;
                }
            });
            return client;
        }
    }

    @Test
    void protectedModeTurnsItAwayUntilThereIsAPassword() throws IOException {
        try (var server = new TestServer();
                var early = connectFromOutside(server)) {
            assertThat(early.read().toString()).startsWith("-DENIED Redis is running in protected mode");
            assertThat(early.isClosedByServer()).isTrue();
            assertThat(server.connect().ask("CONFIG SET requirepass p")).isEqualTo("+OK");
            try (var late = connectFromOutside(server)) {
                assertThat(late.ask("GET a")).startsWith("-NOAUTH");
                assertThat(late.ask("AUTH p")).isEqualTo("+OK");
                assertThat(late.ask("CLIENT INFO")).contains(" addr=192.0.2.1:5000 ");
            }
        }
    }

    @Test
    void whatIsOpenToLocalClientsIsClosedToIt() throws IOException {
        try (var server = new TestServer(
                        "protected-mode", "no", "enable-debug-command", "local", "enable-protected-configs", "local");
                var outside = connectFromOutside(server)) {
            RespClient local = server.connect();
            assertThat(outside.ask("PING")).isEqualTo("+PONG");
            assertThat(outside.ask("DEBUG SLEEP 0")).startsWith("-ERR DEBUG command not allowed");
            assertThat(outside.ask("CONFIG SET dir .")).endsWith("can't set protected config");
            assertThat(local.ask("DEBUG SLEEP 0")).isEqualTo("+OK");
            assertThat(local.ask("CONFIG SET dir .")).isEqualTo("+OK");
        }
    }
}
