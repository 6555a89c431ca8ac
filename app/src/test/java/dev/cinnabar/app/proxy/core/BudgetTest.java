package dev.cinnabar.app.proxy.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.net.Requests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BudgetTest {
    private static final int MB = 1 << 20;

    @AutoClose
    private final TestProxy kit = new TestProxy(8 * MB);

    private final Pool pool = kit.newPool(TestProxy.DEFAULTS);

    @Test
    void closesTheClientThatHoldsMostAndNoOther() {
        int port = start(kit.newServer().port());
        Talk largest = beginSet(port, 4 * MB);
        List<Talk> others = Stream.generate(() -> beginSet(port, MB)).limit(5).toList();
        assertThat(largest.isClosed()).isTrue();
        for (Talk other : others) {
            assertThat(other.sendRaw(Requests.raw("\r\n")).read()).isEqualTo("+OK");
        }
        assertThat(pool.counts().get(Pool.Count.CLIENT_ERR)).isOne();
    }

    @Test
    void countsRepliesThatAreNotRead() {
        int port = start(kit.newServer().port());
        Talk bystander = kit.connect(port);
        assertThat(bystander.call("SET k " + "v".repeat(MB))).isEqualTo("+OK");
        kit.connect(port).send(Collections.nCopies(100, "GET k").toArray(String[]::new));
        awaitOneClosed();
        assertThat(bystander.call("STRLEN k")).isEqualTo(":" + MB);
    }

    @Test
    void countsTransactions() {
        Talk client = kit.connect(start(kit.newServer().port()));
        client.call("MULTI");
        int queued = 0;
        try {
            for (; queued < 100; queued++) {
                client.call("SET k " + "v".repeat(MB));
            }
        } catch (UncheckedIOException closed) {
            awaitOneClosed();
        }
        assertThat(queued).isBetween(7, 99);
    }

    @Test
    void failsTheRequestsThatPileUpForASilentServer() throws IOException {
        ServerSocket silent = kit.closeLater(new ServerSocket(0, 8, InetAddress.getLoopbackAddress()));
        int port = start(kit.newServer().port(), silent.getLocalPort());
        Talk first = kit.connect(port).send("SET k1 v");
        for (int i = 0; i < 100 && first.socket().getInputStream().available() == 0; i++) {
            kit.connect(port).send("SET k1 " + "v".repeat(MB / 2));
            int sent = i + 2;
            TestProxy.await(
                    "it is sent", () -> pool.backends().getLast().counts().get(Backend.Count.REQUESTS) >= sent);
        }
        assertThat(first.read()).startsWith("-ERR proxy: the proxy's buffers are full");
        assertThat(first.call("SET k0 v")).isEqualTo("+OK");
    }

    private int start(int... servers) {
        TestProxy.route(pool, null, servers);
        return TestProxy.listen(pool);
    }

    /** All of it but its last line's end. */
    private Talk beginSet(int port, int bytes) {
        return kit.connect(port)
                .sendRaw(Requests.raw("*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$" + bytes + "\r\n" + "v".repeat(bytes)));
    }

    private void awaitOneClosed() {
        TestProxy.await("it is closed", () -> pool.counts().get(Pool.Count.CLIENT_ERR) == 1);
    }
}
