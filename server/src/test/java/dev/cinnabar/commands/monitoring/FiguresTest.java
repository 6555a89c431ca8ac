package dev.cinnabar.commands.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FiguresTest {
    private final TestServer server = new TestServer("enable-debug-command", "yes");
    private final RespClient client = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void noFieldOfInfoComesTwice() {
        List<String> names = client.ask("INFO everything")
                .lines()
                .filter(line -> line.contains(":"))
                .map(line -> line.substring(0, line.indexOf(':')))
                .toList();
        assertThat(names).hasSizeGreaterThan(100).doesNotHaveDuplicates();
    }

    @Test
    void fewKeysAreCountedBySizeAtOnce() {
        for (String request : List.of(
                "SETRANGE big 2000 x",
                "SET number 12345",
                "RPUSH l 1 2 3",
                "SADD s a",
                "ZADD z 1 a 2 b",
                "SELECT 2",
                "HSET h a 1 b 2 c 3 d 4")) {
            client.ask(request);
        }
        client.call("SET", "empty", "");
        TestServer.await("the token was free", () -> client.ask("INFO keysizes").contains("db2"));
        assertThat(client.ask("INFO keysizes").lines())
                .containsExactly(
                        "# Keysizes",
                        "db0_distrib_strings_sizes:4=1,1K=1",
                        "db0_distrib_lists_items:2=1",
                        "db0_distrib_sets_items:1=1",
                        "db0_distrib_zsets_items:2=1",
                        "db2_distrib_strings_sizes:0=1",
                        "db2_distrib_hashes_items:4=1");
        client.ask("CONFIG SET key-memory-histograms yes");
        assertThat(client.ask("INFO keysizes")).containsPattern("db2_distrib_hashes_sizes:\\d\\d=1");
    }

    @Test
    void manyKeysAreCountedBySizeInTheBackground() {
        client.ask("DEBUG POPULATE 5000 key 20");
        assertThat(client.ask("INFO keysizes")).isEqualTo("# Keysizes\r\n");
        TestServer.await("the walk ends", () -> client.ask("INFO keysizes").contains("sizes:16=5000\r"));
    }

    @Test
    void hotkeysRanksKeysByTheirBytes() {
        client.expect("""
                HOTKEYS GET -> nil
                HOTKEYS START METRICS 2 NET NET -> -ERR METRICS NET defined more than once!
                HOTKEYS START METRICS 2 CPU NET COUNT 2 -> +OK
                HOTKEYS RESET -> -ERR hotkey tracking session in progress, stop tracking first
                """);
        server.connect().ask("SET a b");
        server.connect().ask("MGET a b");
        server.connect().ask("GET c");
        client.ask("HOTKEYS STOP");
        client.ask("GET c");
        Reply result = client.call("HOTKEYS", "GET").get(0);
        assertThat(result.field("by-net-bytes")).hasToString("[a, :54, c, :25]");
        assertThat(result.field("by-cpu-time-us").items()).hasSize(4);
        assertThat(result.field("tracking-active")).hasToString(":0");
        client.ask("HOTKEYS START METRICS 1 CPU DURATION 1");
        assertThat(client.ask("INFO hotkeys")).contains("hotkeys-tracking-active:");
        TestServer.await("it stops itself", () -> client.ask("INFO hotkeys").contains("active:0"));
    }

    @Test
    void memoryReportsFollowTheData() {
        client.call("SET", "a", "x".repeat(8 << 20));
        Reply stats = client.call("MEMORY", "STATS");
        assertThat(stats.field("keys.count")).hasToString(":1");
        assertThat(stats.field("dataset.bytes").integer()).isBetween(8L << 20, 9L << 20);
        assertThat(stats.field("db.0").field("overhead.hashtable.main").integer())
                .isPositive();
        assertThat(client.ask("MEMORY DOCTOR")).startsWith("No memory problem");
        client.ask("DEL a");
        assertThat(client.ask("MEMORY PURGE")).isEqualTo("+OK");
        assertThat(client.call("MEMORY", "STATS").field("allocator.resident").integer())
                .isLessThan(stats.field("allocator.resident").integer());
    }

    @Test
    void aConnectionCountsItsOwnTraffic() {
        client.ask("PING");
        assertThat(client.ask("CLIENT INFO")).contains(" tot-net-in=40 tot-net-out=7 tot-cmds=1 ");
    }
}
