package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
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
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @AfterEach
    void close() {
        first.close();
        second.close();
    }

    @Test
    void everyBuiltInRowRunsAndKeepsItsSize() throws IOException {
        try (var contender = new Contender(first.port(), 1)) {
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
    void printsTheChosenRowsWorstFirstAndLeavesNoKeys() throws IOException {
        assertThat(run(LISTS + "LLEN list", "rpop", "lrange")).isZero();
        List<String> rows = out.toString(UTF_8).lines().skip(2).toList();
        assertThat(rows).hasSize(2).anyMatch(row -> row.contains("| lists | 8 | `LPUSH list % ; RPOP list` |"));
        assertThat(rows.stream().map(row -> Double.valueOf(row.split("\\|", -1)[1])))
                .isSorted();
        assertThat(ask("DBSIZE")).isEqualTo("0");
    }

    @Test
    void failsOnAnErrorReplyOrAChangeOfSizeAndGoesOn() {
        assertThat(run(LISTS + "GET list\nRPUSH list more", "get", "rpush", "lrange"))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8))
                .containsPattern("Failed: GET list .* WRONGTYPE")
                .contains("Failed: RPUSH list more (8 elements): [LLEN list] went from [8]");
        assertThat(out.toString(UTF_8)).contains("LRANGE").doesNotContain("GET", "RPUSH");
    }

    @Test
    void leavesAServerThatHoldsKeysAlone() throws IOException {
        ask("SET precious data");
        assertThat(run(LISTS)).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("holds keys");
        assertThat(ask("GET precious")).isEqualTo("data");
    }

    @Test
    void refusesAnUnknownName() {
        assertThat(run(LISTS, "lsits")).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("no family or command is called LSITS", "Usage:");
    }

    private int run(String plan, String... names) {
        List<String> arguments =
                new ArrayList<>(List.of("" + first.port(), "" + second.port(), "--size", "8", "--millis", "1"));
        arguments.addAll(List.of(names));
        return CommandBench.run(
                arguments, Family.parse(plan), new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
    }

    private String ask(String command) throws IOException {
        try (var connection = new Connection(second.port())) {
            return connection.ask(command);
        }
    }
}
