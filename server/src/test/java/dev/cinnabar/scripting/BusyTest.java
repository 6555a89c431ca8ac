package dev.cinnabar.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.keyspace.LoadAhead;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"1", "4"})
class BusyTest {
    @Parameter
    String loops;

    private TestServer server;
    private RespClient runner;
    private RespClient other;

    @BeforeEach
    void start() {
        Declarations commands = Catalog.commands();
        commands.family("test", _ -> this).add("nap", 1, (_, call) -> {
            LockSupport.parkNanos(5_000_000);
            call.reply().flag(call.server().busyError() != null);
        });
        server = new TestServer(commands, "io-threads", loops, "busy-reply-threshold", "5");
        runner = server.connect();
        other = server.connect();
    }

    @AfterEach
    void stop() {
        runner.close();
        other.close();
        server.close();
    }

    private void awaitBusy() {
        TestServer.await("BUSY", () -> other.ask("GET k").startsWith("-BUSY"));
    }

    @Test
    void aKilledScriptLeavesItsPipelineIntact() {
        runner.queue("ECHO", "before");
        runner.queue("EVAL", "redis.call('get', 'k') while true do pcall(function() while true do end end) end", 0);
        runner.send("ECHO", "after");
        awaitBusy();
        String late = "x".repeat(300_000);
        runner.send("ECHO", late);
        for (int i = 0; i < 4; i++) {
            try (RespClient newcomer = server.connect()) {
                assertThat(newcomer.ask("PING")).startsWith("-BUSY");
                assertThat(newcomer.ask("MULTI")).isEqualTo("+OK");
                assertThat(newcomer.ask("EXEC")).startsWith("-EXECABORT Transaction discarded because of: BUSY");
            }
        }
        assertThat(other.ask("FUNCTION KILL")).startsWith("-BUSY");
        assertThat(other.ask("SCRIPT KILL")).isEqualTo("+OK");

        assertThat(runner.read()).hasToString("before");
        assertThat(runner.read().text()).startsWith("ERR Script killed by user with SCRIPT KILL... script: ");
        assertThat(runner.read()).hasToString("after");
        assertThat(runner.read()).hasToString(late);
        assertThat(other.ask("SCRIPT KILL")).startsWith("-NOTBUSY");
    }

    @Test
    void othersAreServedHoweverManyKeysTheScriptsBatchHas() {
        int keys = LoadAhead.CAPACITY * 3 / 4;
        runner.send(Stream.concat(
                        Stream.of("EVAL", "while true do end", keys),
                        IntStream.range(0, keys).mapToObj(i -> "k" + i))
                .toArray());
        awaitBusy();
        assertThat(other.ask("SCRIPT KILL")).isEqualTo("+OK");
        assertThat(runner.read().text()).contains("killed by user");
    }

    @Test
    void resetDoesNotWaitForTheScript() {
        try (RespClient subscriber = server.connect()) {
            subscriber.ask("SUBSCRIBE news");
            runner.send("EVAL", "while true do end", 0);
            awaitBusy();
            assertThat(subscriber.ask("RESET")).isEqualTo("+RESET");
            assertThat(subscriber.ask("SCRIPT KILL")).isEqualTo("+OK");
            assertThat(runner.read().text()).contains("killed by user");
            assertThat(subscriber.ask("PUBLISH news a")).isEqualTo(":0");
        }
    }

    @Test
    void aRequestIsNotQueuedWhileAScriptMayBecomeBusy() {
        server.server().config().set("busy-reply-threshold", "1000000");
        other.ask("MULTI");
        runner.send("EVAL", "while true do end", 0);
        TestServer.await("the script runs", server.server()::isScriptTimed);
        other.send("INCR", "k");
        server.server().config().set("busy-reply-threshold", "1");
        assertThat(other.read().text()).startsWith("BUSY");
        assertThat(other.ask("EXEC")).startsWith("-EXECABORT");
        assertThat(other.ask("SCRIPT KILL")).isEqualTo("+OK");
        assertThat(runner.read().text()).contains("killed by user");
    }

    @Test
    void aFewSlowCommandsMakeTheServerBusy() {
        assertThat(runner.call("EVAL", "for i = 1, 20 do if redis.call('nap') == 1 then return 'busy' end end", 0))
                .hasToString("busy");
    }

    @Test
    void aFunctionIsDescribedAndKilled() {
        runner.call(
                "FUNCTION",
                "LOAD",
                "#!lua name=l\nredis.register_function('spin', function() (('a'):rep(60)):find(('a*'):rep(60) .. 'b') end)");
        runner.send("FCALL", "spin", 0, "why");
        awaitBusy();
        assertThat(other.call("FUNCTION", "STATS").field("running_script").field("command"))
                .hasToString("[FCALL, spin, 0, why]");
        assertThat(other.ask("FUNCTION KILL")).isEqualTo("+OK");
        assertThat(runner.read().text()).contains("killed by user");
    }

    @Test
    void aScriptThatWroteEndsOnlyWithTheServer() {
        runner.send("EVAL", "redis.call('del', 'k') while true do end", 0);
        awaitBusy();
        assertThat(other.ask("SCRIPT KILL")).startsWith("-UNKILLABLE");
        assertThat(other.ask("SHUTDOWN")).startsWith("-BUSY");
        other.send("SHUTDOWN", "NOSAVE");
        assertThat(runner.isClosedByServer()).isTrue();
    }

    @Test
    void timeStandsStillWhileOthersAreServed() {
        runner.send("EVAL", """
                redis.call('set', 'k', 'v', 'px', 1000)
                while not redis.call('info', 'commandstats'):find('cmdstat_multi') do end
                return redis.call('pttl', 'k')""", 0);
        awaitBusy();
        server.skipMillis(5000);
        try (RespClient newcomer = server.connect()) {
            newcomer.ask("MULTI");
        }
        assertThat(runner.read()).hasToString(":1000");
    }
}
