package dev.cinnabar.app.proxy.reshard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Dialer;
import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One mover stalls with a value in its hands, while another moves the key and a client uses it. */
class MoverTest {
    private static final List<Slice> KEY = List.of(Slice.of("k"));

    private final TestProxy site = new TestProxy();
    private final int sourcePort = site.newServer().port();
    private final int targetPort = site.newServer().port();
    private final Talk source = site.connect(sourcePort);
    private final Talk target = site.connect(targetPort);
    private final Mover prompt = mover(targetPort, () -> {});

    @BeforeEach
    void fill() {
        source.call("SET k old");
    }

    @AfterEach
    void close() throws IOException {
        site.close();
    }

    @Test
    void aDeletedKeyDoesNotReturn() throws IOException {
        moveWithStall(() -> {
            prompt.move(KEY);
            target.call("DEL k");
        });
        assertThat(target.call("GET k")).isEqualTo("nil");
    }

    @Test
    void aWriteIsNotUndone() throws IOException {
        moveWithStall(() -> {
            prompt.move(KEY);
            target.call("APPEND k er");
        });
        assertThat(target.call("GET k")).isEqualTo("older");
    }

    @Test
    void aKeyThatWasEvictedAndThenDeletedDoesNotReturn() throws IOException {
        moveWithStall(() -> {
            source.call("DEL k");
            prompt.move(KEY);
            prompt.tripWatches(KEY);
            target.call("DEL k");
        });
        assertThat(target.call("GET k")).isEqualTo("nil");
    }

    @Test
    void theCopyThatADeadMoverLeftIsRemoved() {
        target.call("SET k old");
        prompt.move(KEY);
        assertThat(List.of(source.call("GET k"), target.call("GET k"))).containsExactly("nil", "old");
    }

    @Test
    void aKeyThatTheTargetRefusesStaysWhereItIs() {
        target.call("ACL SETUSER default -restore");
        assertThatThrownBy(() -> prompt.move(KEY)).hasMessageContaining("NOPERM");
        assertThat(source.call("GET k")).isEqualTo("old");
    }

    @Test
    void aDeposedSourceDeliversNothing() {
        Mover mover = mover(targetPort, () -> {
            throw new IllegalStateException("deposed");
        });
        assertThatThrownBy(() -> mover.move(KEY)).hasMessage("deposed");
        assertThat(target.call("GET k")).isEqualTo("nil");
    }

    @Test
    void largeValuesGoInSeveralBatches() {
        List<String> keys =
                IntStream.range(0, 4).mapToObj(index -> "big" + index).toList();
        keys.forEach(key -> source.call("SETRANGE " + key + " 3000000 x"));
        prompt.move(keys.stream().map(Slice::of).toList());
        assertThat(keys).allMatch(key -> target.call("STRLEN " + key).equals(":3000001"));
        assertThat(target.call("INFO commandstats")).contains("cmdstat_exec:calls=2,");
    }

    /** A relay runs the action before it passes the mover's RESTORE on. */
    private void moveWithStall(Runnable meanwhile) throws IOException {
        AtomicBoolean stalled = new AtomicBoolean();
        ServerSocket door = site.closeLater(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        Socket far = site.connect(targetPort).socket();
        Thread.startVirtualThread(() -> {
            try (Socket near = door.accept()) {
                Thread.startVirtualThread(() -> pump(far, near, () -> {}));
                pump(near, far, () -> {
                    meanwhile.run();
                    stalled.set(true);
                });
            } catch (IOException closed) {
                // The test is over.
            }
        });
        mover(door.getLocalPort(), () -> {}).move(KEY);
        assertThat(stalled).isTrue();
        assertThat(source.call("GET k")).isEqualTo("nil");
    }

    private static void pump(Socket from, Socket to, Runnable beforeRestore) {
        byte[] bytes = new byte[4096];
        try {
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
                if (new String(bytes, 0, count, ISO_8859_1).contains("RESTORE")) {
                    beforeRestore.run();
                }
                to.getOutputStream().write(bytes, 0, count);
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private Mover mover(int toPort, Runnable awaitSourceReplicas) {
        return new Mover(dial(sourcePort), dial(toPort), awaitSourceReplicas, () -> {});
    }

    private Connection dial(int port) {
        return site.closeLater(
                new Dialer(new Login(null, null), null, Duration.ZERO).dial(new Address("127.0.0.1", port)));
    }
}
