package dev.cinnabar.app.top;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Outcome;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ServerInfo;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TopProgramTest {
    private final Cinnabar server = Cinnabar.embedded().set("io-threads", "1").start();
    private final Connection other = Outcome.connect(server.port());

    @AfterEach
    void close() {
        other.close();
        server.close();
    }

    @Test
    void showsTheHotAndTheBigKeyButNotItsOwnRequests() {
        other.call("SET", "small", "x");
        other.call("SET", "big\033", "x".repeat(3 << 20));
        try (Watch watch = new Watch(Outcome.target(server.port()), true)) {
            watch.begin(Duration.ofMinutes(10));
            other.callAll(Collections.nCopies(2000, List.of("GET", "small")));
            assertThat(String.join("\n", watch.end(80, 28)))
                    .containsPattern("Hit rate +100%")
                    .containsPattern("(?m)^get ")
                    .containsPattern("Hot keys, by time +Big keys\nsmall +\\d+% +\"big\\\\x1b\" +string +3\\S* MB");
            watch.begin(Duration.ofMinutes(10));
            assertThat(String.join("\n", watch.end(80, 28)))
                    .containsPattern("Requests/s +0 ")
                    .doesNotContainPattern("(?m)^(get|info|scan|memory)");
            watch.begin(Duration.ofMinutes(10));
        }
        assertThat(other.call("HOTKEYS", "GET")).isInstanceOf(Reply.Nil.class);
    }

    @Test
    void leavesAnotherSessionOfHotkeysRunning() {
        other.call("HOTKEYS", "START", "METRICS", 1, "NET");
        assertThat(top()).contains("of another HOTKEYS session");
        assertThat(other.call("HOTKEYS", "GET")
                        .items()
                        .getFirst()
                        .field("tracking-active")
                        .number())
                .isEqualTo(1);
    }

    @Test
    void saysWhyItHasNoKeysToShow() {
        other.call("ACL", "SETUSER", "default", "-hotkeys", "-scan");
        assertThat(top()).contains("Hot keys: NOPERM", "Big keys: NOPERM", "Requests/s");
    }

    @Test
    void reckonsRatesAndFitsAnyScreen() {
        Window window = new Window(
                new ServerInfo("total_commands_processed:10\ncmdstat_get:calls=10,usec=10"),
                new ServerInfo("total_commands_processed:3011\ncmdstat_get:calls=1010,usec=1010\n"
                        + "cmdstat_set:calls=2000,usec=8000"),
                2,
                0.0015);
        Dashboard dashboard = new Dashboard(new Address("host", 1));
        Ranking keys = new Ranking("Keys", List.of(new Ranking.Row("k".repeat(200), "1%")));
        assertThat(String.join("\n", dashboard.next(window, List.of(), 80, 24)))
                .containsPattern("Requests/s +1.50 k")
                .containsPattern("Round trip +1.50 ms")
                .containsPattern("In a command +3(.00)? µs")
                .containsPattern("CPU +- ")
                .containsPattern("set +1 k +4(.00)? µs +-\nget +500 ");
        for (int size = 1; size < 100; size++) {
            int most = size;
            assertThat(dashboard.next(window, List.of(keys, keys), size, size))
                    .hasSizeLessThanOrEqualTo(size)
                    .allMatch(line -> line.length() <= most);
        }
    }

    private String top() {
        return Outcome.of(TopProgram::new, List.of("-p", "" + server.port(), "-r", "2", "-i", "0.001"), "")
                .succeeded();
    }
}
