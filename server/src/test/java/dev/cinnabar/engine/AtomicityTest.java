package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Eight pipelining clients on four loops. */
class AtomicityTest {
    private static final int CLIENTS = 8;
    private static final int ROUNDS = 100;
    private static final int PIPELINE = 20;

    private interface Step {
        void queue(RespClient client, int number);
    }

    private interface Check {
        void read(RespClient client);
    }

    @AutoClose
    private final TestServer server = new TestServer();

    @Test
    void everyIncrementGetsItsOwnNumber() throws Exception {
        Set<Long> seen = ConcurrentHashMap.newKeySet();
        race(
                (client, _) -> client.queue("INCR", "n"),
                client -> seen.add(client.read().integer()));
        assertThat(seen.size()).isEqualTo(CLIENTS * ROUNDS * PIPELINE);
    }

    @Test
    void msetIsNeverSeenHalfDone() throws Exception {
        race(
                (client, number) -> {
                    String value = "v".repeat(number % 300) + number; // Changing sizes make the entries move.
                    List<String> keys = number % 2 == 0 ? List.of("a", "b", "c", "d") : List.of("d", "c", "b", "a");
                    client.queue(
                            "MSET", keys.get(0), value, keys.get(1), value, keys.get(2), value, keys.get(3), value);
                    client.queue("MGET", "c", "a", "d", "b");
                },
                client -> {
                    assertThat(client.read()).hasToString("+OK");
                    assertThat(Set.copyOf(client.read().texts())).hasSize(1);
                });
    }

    @Test
    void aRenamedKeyIsAlwaysUnderExactlyOneName() throws Exception {
        server.connect().ask("SET k0 token");
        race(
                (client, number) -> {
                    client.queue("RENAME", "k" + number % 4, "k" + number / 4 % 4);
                    client.queue("EXISTS", "k0", "k1", "k2", "k3");
                    client.queue("DBSIZE");
                },
                client -> {
                    assertThat(client.read().toString()).isIn("+OK", "-ERR no such key");
                    assertThat(client.read()).hasToString(":1");
                    assertThat(client.read()).hasToString(":1");
                });
    }

    private void race(Step step, Check check) throws Exception {
        List<Callable<Void>> racers = new ArrayList<>();
        for (int racer = 0; racer < CLIENTS; racer++) {
            RespClient client = server.connect();
            int first = racer * ROUNDS * PIPELINE;
            racers.add(() -> {
                for (int round = 0; round < ROUNDS; round++) {
                    for (int i = 0; i < PIPELINE; i++) {
                        step.queue(client, first + round * PIPELINE + i);
                    }
                    for (int i = 0; i < PIPELINE; i++) {
                        check.read(client);
                    }
                }
                return null;
            });
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(CLIENTS)) {
            for (Future<Void> result : threads.invokeAll(racers)) {
                result.get();
            }
        }
    }
}
