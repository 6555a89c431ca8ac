package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.ToolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Writers on threads of their own. Each sends every pipeline through any one of the proxies, so those must agree. */
final class Traffic implements AutoCloseable {
    private static final int WRITERS = 3;
    private static final int STREAK = 25;

    /** Their ports. A test may change them at any time. */
    final List<Integer> proxies = new CopyOnWriteArrayList<>();

    final Queue<String> errors = new ConcurrentLinkedQueue<>();
    volatile boolean mayLoseWrites;

    private final List<Writer> writers = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();

    /** Each writer's pipelines since its last error. */
    private final AtomicIntegerArray streaks = new AtomicIntegerArray(WRITERS);

    private volatile boolean stopped;

    /** Two that start with different numbers of proxies have different keys. */
    Traffic(int... ports) {
        IntStream.of(ports).forEach(proxies::add);
        try (Connection proxy = Rig.dial(ports[0])) {
            for (int number = 0; number < WRITERS; number++) {
                writers.add(new Writer(ports.length * WRITERS + number, errors::add));
                writers.getLast().fill(proxy);
            }
        }
        IntStream.range(0, WRITERS)
                .forEach(number -> threads.add(Thread.ofPlatform().start(() -> run(number))));
        advance();
    }

    /** Waits until every writer has had a further run of pipelines without an error. */
    void advance() {
        IntStream.range(0, WRITERS).forEach(number -> streaks.set(number, 0));
        await("the writers get on", () -> {
            assertThat(faults).isEmpty();
            return IntStream.range(0, WRITERS).allMatch(number -> streaks.get(number) >= STREAK);
        });
    }

    /** Stops the writers, and checks every key through every proxy. */
    void verify() {
        advance();
        close();
        assertThat(faults).isEmpty();
        for (int port : proxies) {
            try (Connection proxy = Rig.dial(port)) {
                writers.forEach(writer ->
                        assertThat(writer.readAll(proxy)).as("%s", errors).isTrue());
            }
        }
    }

    @Override
    public void close() {
        stopped = true;
        for (Thread thread : threads) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private void run(int number) {
        Map<Integer, Connection> connections = new HashMap<>();
        try {
            while (!stopped) {
                List<Integer> ports = List.copyOf(proxies);
                int port = ports.get(ThreadLocalRandom.current().nextInt(ports.size()));
                boolean clean = false;
                try {
                    clean = writers.get(number).step(connections.computeIfAbsent(port, Rig::dial), () -> mayLoseWrites);
                } catch (ToolException lost) {
                    connections.remove(port);
                }
                streaks.accumulateAndGet(number, clean ? 1 : 0, (streak, more) -> more * (streak + 1));
                LockSupport.parkNanos(clean ? 200_000 : 10_000_000); // The servers share the machine with them.
            }
        } catch (RuntimeException | AssertionError fault) {
            faults.add(fault);
        } finally {
            connections.values().forEach(Connection::close);
        }
    }
}
