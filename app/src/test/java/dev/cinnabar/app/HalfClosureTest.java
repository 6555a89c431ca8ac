package dev.cinnabar.app;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.SystemDisk;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.Platform;
import dev.cinnabar.engine.Transport;
import dev.cinnabar.memory.AddressSpace;
import dev.cinnabar.memory.Heap;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** It tests the server, but only this module has the native transports. */
class HalfClosureTest {
    private static final String VALUE = "v".repeat(1_000_000);
    private static final int GETS = 100;
    private static final int VISITS = 4000;
    private static final int VISITS_WITHIN_BACKLOG = 400;

    static Stream<Transport> transports() {
        return Stream.of(Transport.fastest(), Transport.fastestThatPolls(), Transport.NIO)
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("transports")
    void aClientThatHasStoppedSendingGetsAllItsLongReplies(Transport transport) throws IOException {
        try (Engine engine = newEngine(transport);
                Talk other = new Talk(listen(engine));
                Talk client = new Talk(other.socket().getPort())) {
            assertThat(client.call("SET k " + VALUE)).isEqualTo("+OK");
            other.send("DEBUG SLEEP 0.2"); // So the loop meets the end of the input before it has anything to write.
            client.send(Collections.nCopies(GETS, "GET k").toArray(String[]::new));
            client.socket().shutdownOutput();
            assertThat(other.read()).isEqualTo("+OK");
            for (int i = 0; i < GETS; i++) {
                assertThat(client.read().equals(VALUE)).as("reply " + i).isTrue();
            }
            assertThat(client.isClosed()).isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("transports")
    void clientsThatHangUpAtOnceHaveTheirRequestsRunAndLeave(Transport transport) throws IOException {
        try (Engine engine = newEngine(transport);
                Talk observer = new Talk(listen(engine))) {
            for (int visits = 1; visits <= VISITS; visits++) {
                try (Talk visitor = new Talk(observer.socket().getPort())) {
                    visitor.send("INCR n");
                }
                if (visits % VISITS_WITHIN_BACKLOG == 0) {
                    String count = String.valueOf(visits);
                    await("n is " + count, () -> observer.call("GET n").equals(count));
                }
            }
            await("all have left", () -> observer.call("INFO clients").contains("connected_clients:1\r"));
        }
    }

    private static int listen(Engine engine) {
        engine.listenOnFreePort();
        return engine.server().config().get(Settings.PORT);
    }

    private static Engine newEngine(Transport transport) {
        Config config = Config.defaults()
                .set("bind", "127.0.0.1")
                .set("io-threads", "1")
                .set("save", "")
                .set("appendonly", "no")
                .set("enable-debug-command", "yes");
        Heap heap = Heap.over(AddressSpace.portable());
        return new Engine(
                config,
                Catalog.commands(),
                new Platform(heap, transport, new SystemDisk(), InstantSource.system(), System.getLogger("test")));
    }
}
