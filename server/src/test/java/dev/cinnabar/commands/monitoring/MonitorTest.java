package dev.cinnabar.commands.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MonitorTest {
    private final TestServer server = new TestServer();
    private final RespClient monitor = server.connect();
    private final RespClient client = server.connect();

    @BeforeEach
    void start() {
        assertThat(monitor.ask("MONITOR")).isEqualTo("+OK");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private String nextLine() {
        String line = monitor.read().text();
        assertThat(line).matches("\\d{10}\\.\\d{6} \\[\\d+ (lua|127\\.0\\.0\\.1:\\d+)] .*");
        return line.substring(line.indexOf('[')).replaceFirst(" 127[\\d.:]+", "");
    }

    @Test
    void showsTransactionsScriptsAndWaitsAsRedisDoes() {
        client.ask("SELECT 3");
        client.ask("MULTI");
        client.call("SET", "a\r\n", "\"\u00ff");
        client.ask("CONFIG GET requirepass");
        client.call("EVAL", "redis.call('ping')", 0);
        client.ask("EXEC");
        client.ask("GET");
        client.ask("AUTH secret");
        RespClient waiter = server.connect();
        waiter.send("BLPOP", "l", 0);
        server.awaitWaiters(1);
        server.connect().ask("LPUSH l x");
        waiter.read();
        client.ask("PING");
        assertThat(Stream.generate(this::nextLine).limit(10))
                .containsExactly(
                        "[3] \"SELECT\" \"3\"",
                        "[3] \"MULTI\"",
                        "[3] \"SET\" \"a\\r\\n\" \"\\\"\\xff\"",
                        "[3] \"EVAL\" \"redis.call('ping')\" \"0\"",
                        "[3 lua] \"ping\"",
                        "[3] \"EXEC\"",
                        "[3] \"AUTH\" \"(redacted)\"",
                        "[0] \"BLPOP\" \"l\" \"0\"",
                        "[0] \"LPUSH\" \"l\" \"x\"",
                        "[3] \"PING\"");
    }

    @Test
    void linesComeInTheOrderInWhichAllLoopsRanTheCommands() {
        List<RespClient> writers = Stream.generate(server::connect).limit(4).toList();
        int each = 500;
        for (int i = 0; i < writers.size() * each; i++) {
            writers.get(i % writers.size()).send("RPUSH", "l", i);
        }
        List<String> seen = new ArrayList<>();
        for (int i = 0; i < writers.size() * each; i++) {
            seen.add(nextLine().split("\"", -1)[5]);
        }
        assertThat(seen).isEqualTo(client.call("LRANGE", "l", 0, -1).texts());
    }

    @Test
    void aMonitorTouchesNoDataUntilItResets() {
        assertThat(monitor.ask("GET a")).isEqualTo("-ERR Replica can't interact with the keyspace");
        assertThat(client.ask("CLIENT LIST")).contains("flags=O ");
        assertThat(monitor.ask("RESET")).isEqualTo("+RESET");
        client.ask("SET a b");
        assertThat(monitor.ask("GET a")).isEqualTo("b");
    }
}
