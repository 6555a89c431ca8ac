package dev.cinnabar;

import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class InProcessTest {
    @AutoClose
    private final Cinnabar redis =
            Cinnabar.embedded().set("loglevel", "nothing").start();

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @Test
    void repliesHaveTheirForms() {
        assertThat(redis.call("SET", "grüße", "héllo").text()).isEqualTo("OK");
        assertThat(redis.call("MGET", "grüße", "absent").texts()).containsExactly("héllo", null);
        assertThat(redis.call("GET", "absent").isNull()).isTrue();
        assertThat(redis.call("INCRBY", "n", Long.MIN_VALUE).integer()).isEqualTo(Long.MIN_VALUE);
        assertThat(redis.call("ZINCRBY", "z", 1.5, "a").real()).isEqualTo(1.5);
        assertThat(redis.call("ZINCRBY", "z", Double.POSITIVE_INFINITY, "a").real())
                .isInfinite();
        redis.call("HSET", "h", "a", 1, "b", "");
        assertThat(redis.call("HGETALL", "h")).hasToString("{a=1, b=}");
        assertThat(redis.call("HGETALL", "h").map().get("a").integer()).isOne();
        assertThat(redis.call("BF.ADD", "filter", "a").integer()).isOne();
        assertThat(redis.call("SMEMBERS", "absent").list()).isEmpty();
        assertThat(redis.call("INFO", "server").text()).startsWith("# Server");
        assertThatIllegalStateException()
                .isThrownBy(() -> redis.call("GET", "grüße").integer())
                .withMessage("The reply is not an integer: héllo");
    }

    @Test
    void valuesOfAnySizeComeBackOnBothWays() {
        Random random = new Random(1);
        for (int size : new int[] {0, 1, 7, 65_520, 65_529, 65_536, 400_000, 3_000_000}) {
            byte[] value = new byte[size];
            random.nextBytes(value);
            redis.call("SET", value, value);
            assertThat(redis.call("GET", value).bytes()).isEqualTo(value);
            assertThat(redis.call("EVAL", "return {redis.call('GET', KEYS[1]), 7, ARGV[1]}", 1, value, value)
                            .list())
                    .map(Reply::bytes)
                    .containsExactly(value, new byte[] {'7'}, value);
        }
        assertThat(redis.call("EVAL", "local t = {} for i = 1, 100000 do t[i] = i end return t", 0)
                        .list())
                .map(Reply::integer)
                .isEqualTo(IntStream.rangeClosed(1, 100_000)
                        .mapToObj(i -> (long) i)
                        .toList());
    }

    @Test
    void mistakesAreNamedAndLeaveTheSessionUsable() {
        redis.call("SET", "key", "text");
        assertThatThrownBy(() -> redis.call("LPUSH", "key", 1))
                .isInstanceOf(CinnabarException.class)
                .hasMessageStartingWith("WRONGTYPE");
        assertThatThrownBy(() -> redis.call("GET key")).hasMessageStartingWith("ERR unknown command 'GET key'");
        assertThatThrownBy(() -> redis.call("GET")).hasMessageContaining("wrong number of arguments");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> redis.call("SET", "key", null))
                .withMessageStartingWith("Word 3 of the command is null");
        assertThatIllegalArgumentException().isThrownBy(() -> redis.call("DEL", List.of("key")));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> redis.call("multi"))
                .withMessageContaining("openSession");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> redis.call("SUBSCRIBE", "news"))
                .withMessageContaining("socket");
        assertThat(redis.call("GET", "key").text()).isEqualTo("text");
    }

    @Test
    void aSessionHasItsOwnDatabaseTransactionAndWatches() {
        try (Session session = redis.openSession()) {
            session.call("WATCH", "n");
            redis.call("INCR", "n");
            session.call("MULTI");
            assertThat(session.call("INCR", "n").text()).isEqualTo("QUEUED");
            assertThat(session.call("EXEC").isNull()).isTrue();

            session.call("SELECT", 3);
            session.call("MULTI");
            session.call("INCRBY", "n", 10);
            session.call("LPOP", "n");
            List<Reply> replies = session.call("EXEC").list();
            assertThat(replies.get(0).integer()).isEqualTo(10);
            assertThat(replies.get(1).isError()).isTrue();
            assertThatThrownBy(replies.get(1)::text).isInstanceOf(CinnabarException.class);
            assertThat(redis.call("GET", "n").integer()).isOne();
        }
    }

    @Test
    void itNeedsNoPasswordUntilItLogsIn() {
        redis.call("CONFIG", "SET", "requirepass", "secret");
        redis.call("ACL", "SETUSER", "reader", "on", ">pw", "~*", "+get");
        try (Session session = redis.openSession()) {
            session.call("SET", "key", "value");
            session.call("AUTH", "reader", "pw");
            assertThatThrownBy(() -> session.call("DEL", "key")).hasMessageStartingWith("NOPERM");
        }
    }

    @Test
    void blockingCallsAndSocketsWakeEachOther() {
        try (RespClient socket = new RespClient(redis.port());
                RespClient subscriber = new RespClient(redis.port())) {
            CompletableFuture<Reply> popped = blockOn("jobs");
            socket.ask("RPUSH jobs first");
            assertThat(popped.join().texts()).containsExactly("jobs", "first");

            socket.send("BLPOP", "jobs", 0);
            awaitBlocked(1);
            redis.call("RPUSH", "jobs", "second");
            assertThat(socket.read()).hasToString("[jobs, second]");

            redis.call("CONFIG", "SET", "notify-keyspace-events", "E$");
            subscriber.ask("SUBSCRIBE __keyevent@0__:set");
            redis.call("SET", "heard", 1);
            assertThat(subscriber.read().get(2).text()).isEqualTo("heard");
        }
        assertThat(redis.call("BLPOP", "jobs", 0.01).isNull()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "3"})
    void publishedMessagesReachASocketInEachCallersOrder(String loops) {
        int messages = 5000;
        List<String> channels = List.of("a", "b");
        try (Cinnabar server = Cinnabar.embedded().set("io-threads", loops).start();
                RespClient subscriber = new RespClient(server.port())) {
            subscriber.ask("PSUBSCRIBE *");
            List<CompletableFuture<Long>> deliveries = channels.stream()
                    .map(channel -> supplyAsync(() -> publishNumbers(server, channel, messages), threads))
                    .toList();
            int[] heard = new int[channels.size()];
            for (int i = 0; i < messages * channels.size(); i++) {
                var message = subscriber.read();
                int expected = heard[channels.indexOf(message.get(2).text())]++;
                assertThat(message.get(3).text()).isEqualTo(String.valueOf(expected));
            }
            assertThat(deliveries).map(CompletableFuture::join).containsOnly((long) messages);
        }
    }

    @Test
    void anInterruptEndsABlockedCallAndTakesNothing() {
        CompletableFuture<Reply> popped = blockOn("jobs");
        threads.shutdownNow();
        assertThatThrownBy(popped::join).hasCauseInstanceOf(CancellationException.class);
        redis.call("RPUSH", "jobs", "kept");
        awaitBlocked(0);
        assertThat(redis.call("LPOP", "jobs").text()).isEqualTo("kept");
    }

    @Test
    void closingEndsBlockedAndLaterCalls() {
        CompletableFuture<Reply> popped = blockOn("jobs");
        redis.close();
        assertThatThrownBy(popped::join).hasCauseInstanceOf(IllegalStateException.class);
        assertThatIllegalStateException().isThrownBy(() -> redis.call("PING")).withMessageContaining("closed");
        redis.advanceClock(Duration.ofSeconds(1));
    }

    @Test
    void aKilledSessionIsReplaced() {
        redis.call("PING");
        try (RespClient socket = new RespClient(redis.port())) {
            assertThat(socket.ask("CLIENT KILL TYPE normal")).isEqualTo(":1");
        }
        assertThat(redis.call("PING").text()).isEqualTo("PONG");
    }

    @Test
    void aPauseHoldsCallsUp() {
        redis.call("CLIENT", "PAUSE", 100_000, "WRITE");
        CompletableFuture<Reply> written = supplyAsync(() -> redis.call("INCR", "n"), threads);
        awaitBlocked(1);
        assertThat(redis.call("GET", "n").isNull()).isTrue();
        redis.call("CLIENT", "UNPAUSE");
        assertThat(written.join().integer()).isOne();
    }

    @Test
    void nothingRunsInsideAScriptButItCanBeKilled() {
        redis.call("CONFIG", "SET", "busy-reply-threshold", 1);
        CompletableFuture<Reply> script = supplyAsync(() -> redis.call("EVAL", "while true do end", 0), threads);
        TestServer.await("the server is busy", () -> refusalOfGet().startsWith("BUSY"));
        assertThat(refusalOfGet()).startsWith("BUSY");
        redis.call("SCRIPT", "KILL");
        assertThatThrownBy(script::join).hasMessageContaining("killed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "3"})
    void callersScriptsAndSocketsLoseNoUpdate(String loops) {
        try (Cinnabar shared = Cinnabar.embedded().set("io-threads", loops).start();
                RespClient socket = new RespClient(shared.port())) {
            String move = "redis.call('DECR', 'n') return redis.call('INCRBY', 'n', 2)";
            List<Runnable> steps = List.of(
                    () -> shared.call("INCR", "n"),
                    () -> shared.call("INCRBY", "n", 1),
                    () -> shared.call("EVAL", move, 0),
                    () -> socket.ask("INCR n"));
            List<CompletableFuture<Void>> work = new ArrayList<>();
            steps.forEach(step ->
                    work.add(runAsync(() -> IntStream.range(0, 2000).forEach(_ -> step.run()), threads)));
            work.forEach(CompletableFuture::join);
            assertThat(shared.call("GET", "n").integer()).isEqualTo(8000);
        }
    }

    @Test
    void aWriteIsInTheFileBeforeItsReply(@TempDir Path directory) throws IOException {
        try (Cinnabar durable = Cinnabar.embedded().directory(directory).start()) {
            for (int i = 0; i < 20; i++) {
                durable.call("SET", "key", "value" + i);
                assertThat(Files.readString(directory.resolve("appendonlydir/appendonly.aof.1.incr.aof")))
                        .contains("value" + i);
            }
        }
    }

    @Test
    void interruptsOfAWritingThreadLeaveTheFileOpen(@TempDir Path directory) throws IOException {
        try (Cinnabar durable = Cinnabar.embedded().directory(directory).start()) {
            Thread writer = Thread.ofPlatform().start(() -> {
                for (int written = 0; written < 3000; ) {
                    try {
                        durable.call("SET", "key", "value");
                        written++;
                    } catch (CancellationException interrupted) {
                        Thread.interrupted();
                    }
                }
            });
            while (writer.isAlive()) {
                writer.interrupt();
                LockSupport.parkNanos(50_000);
            }
            durable.call("SET", "key", "the last");
            assertThat(Files.readString(directory.resolve("appendonlydir/appendonly.aof.1.incr.aof")))
                    .contains("the last");
        }
    }

    @Test
    void movingTheClockExpiresWhatIsDue() {
        IntStream.range(0, 3000).forEach(i -> redis.call("SET", i, "value", "EX", i % 3 == 0 ? 7200 : 3600));
        redis.advanceClock(Duration.ofMinutes(61));
        assertThat(redis.call("DBSIZE").integer()).isEqualTo(1000);
        assertThat(redis.call("TTL", 0).integer()).isBetween(3000L, 3540L);
        assertThatIllegalArgumentException().isThrownBy(() -> redis.advanceClock(Duration.ofMillis(-1)));
        assertThatIllegalArgumentException().isThrownBy(() -> redis.advanceClock(Duration.ofSeconds(Long.MAX_VALUE)));
    }

    @Test
    void movingTheClockByExactlyALifetimeEndsIt() {
        for (int round = 0; round < 50; round++) {
            redis.call("SET", "token", "abc", "EX", 60);
            redis.advanceClock(Duration.ofSeconds(60));
            assertThat(redis.call("DBSIZE").integer()).isZero();
        }
    }

    private String refusalOfGet() {
        try {
            return redis.call("GET", "key").toString();
        } catch (CinnabarException refused) {
            return refused.getMessage();
        }
    }

    private CompletableFuture<Reply> blockOn(String key) {
        CompletableFuture<Reply> popped = supplyAsync(() -> redis.call("BLPOP", key, 0), threads);
        awaitBlocked(1);
        return popped;
    }

    private void awaitBlocked(int count) {
        TestServer.await(
                count + " clients are blocked",
                () -> redis.call("INFO", "clients").text().contains("blocked_clients:" + count));
    }

    private static long publishNumbers(Cinnabar server, String channel, int count) {
        return IntStream.range(0, count)
                .mapToLong(number -> server.call("PUBLISH", channel, number).integer())
                .sum();
    }
}
