package dev.cinnabar.commands.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.stats.Pulse;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlowLogTest {
    private static final long SLOW_NANOS = 10_000_000;

    private final TestServer server = new TestServer(withMoodyCommand());
    private final RespClient client = server.connect();
    private final Pulse pulse = Timing.of(server.server()).pulse();

    @AfterEach
    void stop() {
        server.close();
    }

    /** MOODY is as quick as any command, unless it has an argument. Then it is slow, and lasts until a beat. */
    private static Declarations withMoodyCommand() {
        Declarations all = Catalog.commands();
        all.family("server", workspace -> Timing.of(workspace.server()).pulse())
                .add("moody", -1, (pulse, call) -> {
                    if (call.args().count() > 1) {
                        long start = System.nanoTime();
                        while (System.nanoTime() - start < SLOW_NANOS || !pulse.mayBeLate(start)) {
                            LockSupport.parkNanos(SLOW_NANOS / 10);
                        }
                    }
                    call.reply().ok();
                })
                .flags(CommandFlag.FAST);
        return all;
    }

    /** Sends the request behind enough quick ones that it is most unlikely to be timed as a sample. */
    private void sendUnderLoad(Object... request) {
        TestServer.await("the pulse beats", () -> {
            pulse.keepBeating();
            return !pulse.mayBeLate(System.nanoTime());
        });
        for (int i = 0; i < 1000; i++) {
            client.queue("MOODY");
        }
        client.send(request);
        for (int i = 0; i <= 1000; i++) {
            client.read();
        }
    }

    private List<String> logged() {
        return client.call("SLOWLOG", "GET", -1).items().reversed().stream()
                .map(entry -> String.join(" ", entry.get(3).texts()))
                .toList();
    }

    @Test
    void aSlowCallOfAQuickCommandIsLoggedUnderLoad() {
        client.ask("CONFIG SET latency-monitor-threshold 10");
        for (int i = 0; i < 5; i++) {
            sendUnderLoad("MOODY", i);
        }
        assertThat(logged()).containsSubsequence("MOODY 0", "MOODY 1", "MOODY 2", "MOODY 3", "MOODY 4");
        assertThat(client.ask("LATENCY LATEST")).contains("fast-command");
    }

    @Test
    void aThresholdOfZeroLogsEverythingAtOnce() {
        sendUnderLoad("CONFIG", "SET", "slowlog-log-slower-than", 0, "slowlog-max-len", 9999);
        client.ask("SLOWLOG RESET");
        for (int i = 0; i < 5000; i++) {
            client.queue("MOODY");
        }
        client.flush();
        for (int i = 0; i < 5000; i++) {
            client.read();
        }
        assertThat(client.ask("SLOWLOG LEN")).isEqualTo(":5001");
    }

    @Test
    void aMonitorSeesEverythingAtOnce() {
        sendUnderLoad("PING");
        RespClient monitor = server.connect();
        monitor.ask("MONITOR");
        for (int i = 0; i < 3; i++) {
            client.ask("MOODY");
        }
        client.ask("PING");
        for (String name : List.of("MOODY", "MOODY", "MOODY", "PING")) {
            assertThat(monitor.read().text()).endsWith('"' + name + '"');
        }
    }

    @Test
    void entriesAreAbridgedAndHoldNoSecrets() {
        client.ask("CONFIG SET slowlog-log-slower-than 0 slowlog-entry-max-argc 6 slowlog-entry-max-string-len 12");
        client.ask("SLOWLOG RESET");
        client.ask("AUTH me secret extra");
        client.ask("HELLO 2 auth me secret");
        client.ask("CONFIG SET RequirePass secret odd");
        client.ask("MGET 1234567890123 2 3 4 5 6");
        client.ask("BLPOP none 0.001");
        client.ask("MULTI");
        client.call("EVAL", "redis.call('ping')", 0);
        client.ask("EXEC");
        assertThat(logged())
                .containsExactly(
                        "SLOWLOG RESET",
                        "AUTH (redacted) (redacted) (redacted)",
                        "HELLO 2 auth (redacted) (redacted)",
                        "CONFIG SET RequirePass (redacted) odd",
                        "MGET 123456789012... (1 more bytes) 2 3 4 ... (2 more arguments)",
                        "BLPOP none 0.001",
                        "MULTI",
                        "ping",
                        "EVAL redis.call('... (6 more bytes) 0");
        assertThat(client.ask("INFO commandstats")).containsPattern("cmdstat_mget:.*,slowlog_count=1,");
        client.ask("CONFIG SET slowlog-log-slower-than -1 slowlog-max-len 2");
        assertThat(client.ask("SLOWLOG LEN")).isEqualTo(":2");
    }

    @Test
    void latencyEventsKeepTheWorstOfEachSecond() {
        server.server().latency().report("aof-write", 900_000_000);
        assertThat(client.ask("LATENCY DOCTOR")).contains("disabled");
        client.ask("CONFIG SET latency-monitor-threshold 100000");
        for (int i = 0; i < 200; i++) {
            server.skipMillis(2000);
            server.server().latency().report("aof-write", (300_000L - i) * 1_000_000);
            server.server().latency().report("aof-write", 99_999_999_999L);
        }
        Reply latest = client.call("LATENCY", "LATEST").get(0);
        assertThat(latest.toString()).matches("\\[aof-write, :\\d+, :299801, :300000]");
        assertThat(client.call("LATENCY", "HISTORY", "aof-write").items()).hasSize(160);
        assertThat(client.ask("LATENCY GRAPH aof-write"))
                .startsWith("aof-write - high 299960 ms, low 299801 ms (all time high 300000 ms)\n");
        assertThat(client.ask("LATENCY DOCTOR")).contains("aof-write: 160 spike(s)", "disk");
        client.expect("""
                LATENCY RESET none aof-write aof-write -> :1
                LATENCY GRAPH aof-write -> -ERR No samples available for event 'aof-write'
                """);
    }

    @Test
    void histogramsAddUpAllLoopsAndReset() {
        for (int i = 0; i < 4; i++) {
            server.connect().ask("CLIENT ID");
        }
        client.ask("MOODY slow");
        Reply histogram = client.call("LATENCY", "HISTOGRAM", "CLIENT").field("client|id");
        assertThat(histogram.field("calls")).hasToString(":4");
        assertThat(histogram.field("histogram_usec").items().getLast()).hasToString(":4");
        assertThat(client.ask("INFO latencystats"))
                .containsPattern("latency_percentiles_usec_moody:p50=(\\d{5,}\\.\\d{3}),p99=\\1,p99.9=\\1\r");
        client.ask("CONFIG RESETSTAT");
        assertThat(client.ask("LATENCY HISTOGRAM client moody")).isEqualTo("[]");
    }
}
