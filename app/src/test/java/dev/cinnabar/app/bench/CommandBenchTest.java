package dev.cinnabar.app.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.client.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CommandBenchTest {
    private static final String LISTS = """
            family lists
            fill RPUSH list item:#
            steady LLEN list
            LRANGE list 0 -1
            LPUSH list % ; RPOP list
            """;

    private final Cinnabar first = Cinnabar.embedded().set("io-threads", "1").start();
    private final Cinnabar second = Cinnabar.embedded().set("io-threads", "1").start();

    @AfterEach
    void close() {
        first.close();
        second.close();
    }

    @Test
    void everyBuiltInRowRunsAndKeepsItsSize() {
        try (var contender = new Contender(Outcome.target(first.port()), 1)) {
            for (Family family : Family.builtIn()) {
                contender.load(family, 32);
                for (Template row : family.rows()) {
                    assertThat(contender.drive(row, Duration.ZERO))
                            .as("%s", row)
                            .isEqualTo(row.commandCount());
                    contender.checkGauges();
                }
            }
        }
    }

    @Test
    void printsTheChosenRowsWorstFirstAndLeavesNoKeys() {
        List<String> rows = run(LISTS + "LLEN list", "rpop", "lrange")
                .succeeded()
                .lines()
                .skip(2)
                .toList();
        assertThat(rows).hasSize(2).anyMatch(row -> row.contains("| lists | 8 | `LPUSH list % ; RPOP list` |"));
        assertThat(rows.stream().map(row -> Double.valueOf(row.split("\\|", -1)[1])))
                .isSorted();
        assertThat(ask("DBSIZE")).isEqualTo("0");
    }

    @Test
    void failsOnAnErrorReplyOrAChangeOfSizeAndGoesOn() {
        Outcome outcome = run(LISTS + "GET list\nRPUSH list more", "get", "rpush", "lrange");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.errors())
                .containsPattern("failed: GET list .* WRONGTYPE")
                .contains("failed: RPUSH list more (8 elements): [LLEN list] went from [8]");
        assertThat(outcome.output()).contains("LRANGE").doesNotContain("GET", "RPUSH");
    }

    @Test
    void leavesAServerThatHoldsKeysAlone() {
        ask("SET precious data");
        run(LISTS).failedWith("holds keys");
        assertThat(ask("GET precious")).isEqualTo("data");
    }

    @Test
    void aServerThatHasYetToLoadItsFirstKeyIsNotEmpty() throws IOException {
        String info = "# Persistence\r\nloading:1\r\n\r\n# Keyspace\r\n";
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Pipeline pipeline = new Pipeline(Outcome.target(listener.getLocalPort()));
                Socket loading = listener.accept()) {
            loading.getOutputStream().write(("$" + info.length() + "\r\n" + info + "\r\n").getBytes(US_ASCII));
            assertThatThrownBy(pipeline::requireEmptyServer).hasMessageContaining("still loading");
        }
    }

    @Test
    void refusesAnUnknownName() {
        run(LISTS, "lsits").failedWith("no family or command is called 'lsits'");
    }

    private Outcome run(String plan, String... names) {
        String options = "-p %d --peer 127.0.0.1:%d --size 8 --millis 1 commands %s"
                .formatted(first.port(), second.port(), String.join(" ", names));
        return Outcome.of(
                streams -> new BenchProgram(streams, () -> Family.parse(plan)),
                List.of(options.strip().split(" ", -1)),
                "");
    }

    private String ask(String command) {
        try (var connection = new Pipeline(Outcome.target(second.port()))) {
            return connection.ask(command);
        }
    }
}
