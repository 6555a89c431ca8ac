package dev.cinnabar.log;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.stats.Counter;
import dev.cinnabar.testing.LogRecorder;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DurabilityTest {
    private static final Executor OWN_THREAD = Thread::startVirtualThread;

    private final TestServer server = new TestServer();
    private final Durability durability = server.server().writeLog().durability();
    private final LogRecorder file = new LogRecorder(server.server().writeLog().file());

    @AfterEach
    void close() {
        durability.advanceTo(Long.MAX_VALUE);
        server.close();
    }

    @Test
    void nobodyHearsOfAWriteUntilItIsSafe() {
        RespClient waiter = server.connect();
        waiter.send("BLPOP", "q", 0);
        server.awaitWaiters(1);
        var popped = CompletableFuture.supplyAsync(waiter::read, OWN_THREAD);
        var pushed = ask("RPUSH q a b");
        await("the push is logged", () -> file.position() > 0);
        var read = ask("LLEN q");
        await("the read has run", () -> server.server().statistics().total(Counter.KEYSPACE_HITS) > 0);

        durability.advanceTo(file.position() - 1);
        assertThat(server.server().statistics().total(Counter.TOTAL_WRITES_PROCESSED))
                .isZero();

        durability.advanceTo(file.position());
        assertThat(pushed.join()).isEqualTo(":2");
        assertThat(read.join()).isEqualTo(":1");
        assertThat(popped.join().toString()).contains("a");
    }

    @Test
    void readsGoOnWhileTheLogFailsAndItsWriterWaits() {
        var written = ask("SET a 1");
        await("the write is logged", () -> file.position() > 0);
        var read = ask("EXISTS b");
        durability.failAt(0);
        assertThat(read.join()).isEqualTo(":0");
        assertThat(written).isNotDone();

        durability.advanceTo(file.position());
        assertThat(written.join()).isEqualTo("+OK");
    }

    private CompletableFuture<String> ask(String command) {
        RespClient client = server.connect();
        return CompletableFuture.supplyAsync(() -> client.ask(command), OWN_THREAD);
    }
}
