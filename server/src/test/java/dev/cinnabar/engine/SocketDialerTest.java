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
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SocketDialerTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void reachesAServerByName() {
        assertThat(dial("localhost", "")).isEqualTo("connected +PONG\r\n+OK\r\nclosed: Connection closed by the peer");
    }

    @Test
    void reportsASourceAddressThatCannotBeUsed() {
        assertThat(dial("127.0.0.1", "::1")).startsWith("closed: ");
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
        Wire wire = call.workspace().loop().dialer().dial(address, new Wire.Listener() {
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
                heard.add("closed: " + reason);
            }
        });
        wire.send("PING\r\nQUIT\r\n".getBytes(US_ASCII));
        call.reply().ok();
    }
}
