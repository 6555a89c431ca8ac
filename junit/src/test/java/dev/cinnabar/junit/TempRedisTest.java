package dev.cinnabar.junit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.CinnabarCluster;
import dev.cinnabar.ReplicatedGroup;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class TempRedisTest {
    private static final int AT_ONCE = 4;

    @TempRedis({"maxmemory 10mb", "databases 2"})
    private Cinnabar configured;

    @Test
    void aTokenLastsAnHour(@TempRedis Cinnabar redis) {
        redis.call("SET", "token", "abc", "EX", 3600);
        redis.advanceClock(Duration.ofMinutes(61));
        assertThat(redis.call("GET", "token").isNull()).isTrue();
    }

    @Test
    void aUriLeadsToAServer(@TempRedis URI address) throws IOException {
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            socket.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
            assertThat(socket.getInputStream().readNBytes(5)).asString(US_ASCII).isEqualTo("+PONG");
        }
    }

    @Test
    void theTypeSaysWhatIsStarted(
            @TempRedis(replicas = 2, sentinels = 1) ReplicatedGroup group,
            @TempRedis(primaries = 2, replicas = 0) CinnabarCluster cluster) {
        assertThat(group.replicas()).hasSize(2);
        assertThat(group.sentinels()).hasSize(1);
        assertThat(cluster.nodes()).hasSize(2);
    }

    @Nested
    class Inside {
        @Test
        void theOuterFieldHasItsSettings() {
            assertThat(configured.call("CONFIG", "GET", "databases")).hasToString("{databases=2}");
        }
    }

    @Test
    void parallelTestsShareOnlyTheStaticServerAndAllAreClosed() {
        run(Parallel.class).assertStatistics(tests -> tests.succeeded(AT_ONCE).failed(0));
        assertThat(Parallel.SEEN.stream().distinct()).hasSize(3 * AT_ONCE + 1).noneMatch(Cinnabar::isRunning);
    }

    @Test
    void mistakesAreNamed() {
        assertThat(run(Mistaken.class).failed().stream())
                .map(event -> event.getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow()
                        .getMessage())
                .satisfiesExactlyInAnyOrder(
                        message -> assertThat(message).contains("but not a java.lang.String"),
                        message -> assertThat(message).contains("maxmemroy"));
    }

    private static Events run(Class<?> tests) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(tests))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
                .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
                .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
                .configurationParameter("junit.jupiter.execution.parallel.config.fixed.parallelism", "" + 2 * AT_ONCE)
                .configurationParameter("junit.jupiter.execution.parallel.config.executor-service", "FORK_JOIN_POOL")
                .execute()
                .testEvents();
    }

    static class Parallel {
        static final List<Cinnabar> SEEN = new CopyOnWriteArrayList<>();
        static final CyclicBarrier TOGETHER = new CyclicBarrier(AT_ONCE);

        @TempRedis
        static Cinnabar shared;

        @TempRedis
        Cinnabar field;

        private final Cinnabar constructed;

        Parallel(@TempRedis Cinnabar constructed) {
            this.constructed = constructed;
        }

        @RepeatedTest(AT_ONCE)
        void counts(@TempRedis Cinnabar parameter) throws Exception {
            for (Cinnabar own : List.of(field, constructed, parameter)) {
                assertThat(own.call("INCR", "n").integer()).isOne();
            }
            shared.call("INCR", "n");
            TOGETHER.await(60, SECONDS);
            assertThat(shared.call("GET", "n").integer()).isEqualTo(AT_ONCE);
            SEEN.addAll(List.of(shared, field, constructed, parameter));
        }
    }

    static class Mistaken {
        @Test
        void wrongType(@TempRedis String address) {}

        @Test
        void wrongSetting(@TempRedis("maxmemroy 1mb") Cinnabar redis) {}
    }
}
