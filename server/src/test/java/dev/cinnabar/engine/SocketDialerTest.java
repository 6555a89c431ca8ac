package dev.cinnabar.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Wire;
import dev.cinnabar.testing.TestServer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SocketDialerTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final List<String> pieces = new ArrayList<>(List.of("PING\r\n", "QUIT\r\n"));
    private Wire wire;
    private volatile long unsentAtEnd = -1;

    @Test
    void reachesAServerByName() {
        assertThat(dial("localhost", "")).isEqualTo("connected +PONG\r\n+OK\r\nclosed: Connection closed by the peer");
    }

    @Test
    void reportsASourceAddressThatCannotBeUsed() {
        assertThat(dial("127.0.0.1", "::1")).startsWith("closed: ");
    }

    @Test
    void sendsALongBacklogWholeAndInOrder() {
        StringBuilder echoes = new StringBuilder();
        for (int i = 0; i < 20_000; i++) {
            String text = i + "x".repeat(i % 1000 == 0 ? 300_000 : i % 100);
            pieces.addAll(
                    pieces.size() - 1, List.of("*2\r\n$4\r\nECHO\r\n$" + text.length() + "\r\n", "", text, "\r\n"));
            echoes.append("$" + text.length() + "\r\n" + text + "\r\n");
        }
        assertThat(dial("127.0.0.1", "")).startsWith("connected +PONG\r\n" + echoes + "+OK\r\n");
        assertThat(unsentAtEnd).isZero();
    }

    private String dial(String host, String source) {
        Declarations commands = Catalog.commands();
        commands.family("server", _ -> this)
                .add("dial", 3, SocketDialerTest::dialFrom)
                .summary("Dials.");
        try (TestServer server = new TestServer(commands, "bind-source-addr", source)) {
            server.connect().call("DIAL", host, server.port());
            TestServer.await("the wire closes", () -> String.join("", heard).contains("closed"));
            return String.join("", heard);
        }
    }

    private void dialFrom(Call call) {
        Address address = new Address(
                call.args().get(1).toString(),
                Integer.parseInt(call.args().get(2).toString()));
        wire = call.workspace().loop().dialer().dial(address, new Wire.Listener() {
            @Override
            public void connected() {
                heard.add("connected ");
            }

            @Override
            public void received(ByteBuffer data) {
                heard.add(US_ASCII.decode(data).toString());
            }

            @Override
            public void closed(String reason) {
                unsentAtEnd = wire.unsentBytes();
                heard.add("closed: " + reason);
            }
        });
        wire.sendAll(pieces.stream().map(piece -> piece.getBytes(US_ASCII)).toList());
        call.reply().ok();
    }
}
