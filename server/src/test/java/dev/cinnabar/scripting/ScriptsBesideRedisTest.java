package dev.cinnabar.scripting;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peer")
class ScriptsBesideRedisTest {
    private static final String FUNCTION_NAMES = """
            local names = {}
            for name, value in pairs(_G) do
              if type(value) == 'function' then names[#names + 1] = name end
              for field, inner in pairs(type(value) == 'table' and name ~= '_G' and value or {}) do
                if type(inner) == 'function' then names[#names + 1] = name .. ' ' .. field end
              end
            end
            table.sort(names)
            return names""";

    /** Their results depend on the machine, or they are described as different in docs/scripting.md. */
    private static final Set<String> UNCOMPARED =
            Set.of("__redis__err__handler", "collectgarbage", "gcinfo", "os clock", "load", "cjson new", "redis log");

    @AutoClose
    private final RealRedis redis = RealRedis.start();

    @AutoClose
    private final TestServer server = new TestServer();

    @AutoClose
    private final RespClient theirs = redis.connect();

    @AutoClose
    private final RespClient ours = server.connect();

    @Test
    void generatedPrograms() {
        for (long seed = 0; seed < 2000; seed++) {
            String program = Programs.generate(seed);
            Reply expected = theirs.call("EVAL", program, 0);
            assertThat(expected.isError()).as("seed %s: %s", seed, expected).isFalse();
            assertThat(ours.call("EVAL", program, 0))
                    .as("seed %s:%n%s", seed, program)
                    .isEqualTo(expected);
        }
    }

    @Test
    void everyLibraryFunctionAtItsEdges() throws IOException {
        String edges;
        try (InputStream input = getClass().getResourceAsStream("edges.lua")) {
            edges = new String(input.readAllBytes(), US_ASCII);
        }
        List<String> differences = new ArrayList<>();
        for (String name : theirs.call("EVAL", FUNCTION_NAMES, 0).texts()) {
            if (!UNCOMPARED.contains(name)) {
                List<String> expected = callAtEdges(theirs, edges, name);
                List<String> actual = callAtEdges(ours, edges, name);
                IntStream.range(0, expected.size())
                        .filter(i -> !expected.get(i).equals(actual.get(i)))
                        .limit(3)
                        .forEach(i ->
                                differences.add("\n" + name + ": " + expected.get(i) + "\n  not " + actual.get(i)));
            }
        }
        assertThat(differences).isEmpty();
    }

    private static List<String> callAtEdges(RespClient client, String edges, String name) {
        client.ask("SCRIPT FLUSH");
        client.call("EVAL", "math.randomseed(1)", 0);
        List<Object> words = new ArrayList<>(List.of("EVAL", edges, 0));
        words.addAll(List.of(name.split(" ")));
        Reply lines = client.call(words.toArray());
        assertThat(lines.isError()).as("%s: %s", name, lines.text()).isFalse();
        return lines.texts();
    }

    @Test
    void eachRestoresTheFunctionsThatTheOtherDumps() {
        ours.call(
                "FUNCTION",
                "LOAD",
                "#!lua name=l\nredis.register_function('f', function() return '" + "ab".repeat(99) + "' end)");
        assertThat(theirs.call(
                        "FUNCTION", "RESTORE", ours.call("FUNCTION", "DUMP").bytes()))
                .hasToString("+OK");
        assertThat(ours.call(
                        "FUNCTION", "RESTORE", theirs.call("FUNCTION", "DUMP").bytes(), "FLUSH"))
                .hasToString("+OK");
        assertThat(ours.ask("FUNCTION LIST WITHCODE")).isEqualTo(theirs.ask("FUNCTION LIST WITHCODE"));
    }
}
