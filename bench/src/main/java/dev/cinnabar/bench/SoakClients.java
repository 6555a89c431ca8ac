package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The soak's clients. Each has a thread, and plays its part on one new connection after another until they are stopped. */
final class SoakClients {
    private static final int WORKERS_PER_CORE = 4;
    private static final int IDLERS = 100;
    private static final Duration LONGEST_STAY = Duration.ofSeconds(20);
    private static final Duration LONGEST_IDLING = Duration.ofMinutes(5);
    private static final Duration BETWEEN_VISITS = Duration.ofMillis(10);
    private static final Duration GLANCE = Duration.ofMillis(100);

    final LongAdder messages = new LongAdder();
    final LongAdder invalidations = new LongAdder();
    final LongAdder wakeUps = new LongAdder();
    final LongAccumulator longestBatchNanos = new LongAccumulator(Math::max, 0);

    /** How often each came. */
    final Map<String, Long> errors = new ConcurrentHashMap<>();

    private final Target target;
    private final List<Thread> threads = new ArrayList<>();
    private volatile int valueBytes = 1;
    private volatile boolean stopped;

    SoakClients(Target target) {
        this.target = target;
    }

    void start() {
        try (Connection connection = target.connect()) {
            connection.call("FUNCTION", "LOAD", SoakMix.LIBRARY);
        }
        for (int i = 0; i < WORKERS_PER_CORE * Runtime.getRuntime().availableProcessors(); i++) {
            SoakMix mix = new SoakMix(() -> valueBytes);
            String greeting = List.of("HELLO 2", "HELLO 3", "PING", "SELECT 1").get(i % 4);
            play(1, connection -> work(connection, greeting, mix));
        }
        play(1, connection -> listen(connection, "SUBSCRIBE news:1 news:2", messages));
        play(1, connection -> listen(connection, "PSUBSCRIBE news:*", messages));
        play(1, connection -> listen(connection, "CLIENT TRACKING ON BCAST PREFIX real:", invalidations));
        play(1, this::track);
        play(2, connection -> block(connection, "BLPOP queue:1 queue:2 queue:3 0.05"));
        play(1, connection -> block(connection, "BLMOVE queue:4 list:1 LEFT RIGHT 0.05"));
        play(1, connection -> block(connection, "BZPOPMIN urgent 0.05"));
        play(1, connection -> block(connection, "XREAD BLOCK 50 STREAMS events $"));
        play(1, this::visit);
        play(IDLERS, this::idle);
        play(2, connection -> stall(connection, "*3\r\n$3\r\nSET\r\n$4\r\nhalf\r\n$200000\r\n" + "x".repeat(100_000)));
        play(2, connection -> stall(connection, "GET large:1\r\nHGETALL hash:1\r\n".repeat(10)));
        play(2, connection -> stall(connection, "WATCH count:1\r\nMULTI\r\nINCR count:1\r\n"));
        play(2, connection -> stall(connection, "BLPOP never 0\r\nPING\r\n"));
        play(2, connection -> stall(connection, "PSUBSCRIBE news:*\r\n"));
    }

    void setValueBytes(int bytes) {
        valueBytes = bytes;
    }

    void noteError(String text) {
        errors.merge(text, 1L, Long::sum);
    }

    void stop() throws InterruptedException {
        stopped = true;
        threads.forEach(LockSupport::unpark);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void play(int clients, Consumer<Connection> part) {
        for (int i = 0; i < clients; i++) {
            threads.add(Thread.ofPlatform().daemon().start(() -> {
                while (!stopped) {
                    try (Connection connection = target.connect()) {
                        part.accept(connection);
                    } catch (RuntimeException e) {
                        noteError(e.toString());
                        rest(GLANCE);
                    }
                }
            }));
        }
    }

    private void work(Connection connection, String greeting, SoakMix mix) {
        connection.callAll(commands(greeting));
        stay(() -> {
            long start = System.nanoTime();
            int due = mix.putBatch(connection);
            connection.flush();
            for (; due > 0; due--) {
                judge(connection.skim());
            }
            longestBatchNanos.accumulate(System.nanoTime() - start);
        });
    }

    private void listen(Connection connection, String subscription, LongAdder heard) {
        connection.callAll(commands("HELLO 3", subscription));
        stay(() -> {
            if (connection.awaitInput(GLANCE)) {
                Reply push = connection.receive();
                heard.add(push.items().getFirst().text().equals("subscribe") ? 0 : 1);
            }
            if (!connection.hasInput()) {
                rest(BETWEEN_VISITS);
            }
        });
    }

    private void track(Connection connection) {
        connection.callAll(commands("HELLO 3", "CLIENT TRACKING ON"));
        stay(() -> {
            connection.put(List.of("GET", "count:" + ThreadLocalRandom.current().nextInt(50_000)));
            connection.flush();
            while (connection.nextType() == '>') {
                judge(connection.skim());
                invalidations.increment();
            }
            judge(connection.skim());
            rest(BETWEEN_VISITS);
        });
    }

    private void block(Connection connection, String command) {
        stay(() -> wakeUps.add(connection.callAll(commands(command)).getFirst() instanceof Reply.Nil ? 0 : 1));
    }

    private void visit(Connection connection) {
        connection.callAll(commands("CLIENT SETNAME visitor", "INCR visits", "GET string:1"));
        rest(BETWEEN_VISITS);
    }

    /** As a connection in a pool does. */
    private void idle(Connection connection) {
        connection.callAll(commands("HELLO 3", "GET string:1"));
        rest(upTo(LONGEST_IDLING));
        connection.call("PING");
    }

    /** Sends this, reads nothing, and leaves without a word. */
    private void stall(Connection connection, String requests) {
        ToolException.require(
                connection.trySendEncoded(requests.getBytes(US_ASCII), requests.length()), "a client could not send");
        rest(upTo(LONGEST_STAY));
    }

    private void stay(Runnable step) {
        long end = System.nanoTime() + upTo(LONGEST_STAY).toNanos();
        while (!stopped && System.nanoTime() - end < 0) {
            step.run();
        }
    }

    private void rest(Duration time) {
        if (!stopped) {
            LockSupport.parkNanos(time.toNanos());
        }
    }

    private void judge(@Nullable Reply refusal) {
        if (refusal != null && SoakMix.EXPECTED_ERRORS.stream().noneMatch(refusal.text()::startsWith)) {
            noteError(refusal.text());
        }
    }

    private static Duration upTo(Duration longest) {
        return Duration.ofNanos(ThreadLocalRandom.current().nextLong(longest.toNanos()));
    }

    private static List<List<String>> commands(String... lines) {
        return Stream.of(lines).map(line -> List.of(line.split(" ", -1))).toList();
    }
}
