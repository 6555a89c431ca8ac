package dev.cinnabar.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.cinnabar.lua.exec.Loader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds every tier to answers recorded from Redis. */
class CasesTest {
    record Case(String source, String expected) {}

    @ParameterizedTest
    @EnumSource
    void answersAsRedisDoes(Tier tier) throws IOException {
        Loader loader = tier.open();
        LuaFunction show = loader.load(LuaString.of(resource("show.lua")).bytes(), "=show");
        LuaTable argv = (LuaTable) loader.lua().globals().get(LuaString.of("ARGV"));
        List<Case> cases = cases();
        assertSoftly(softly -> {
            for (Case each : cases) {
                argv.put(1, LuaString.of(each.source()));
                softly.assertThat(Values.first(loader.lua().run(show)))
                        .as("%s", each.source())
                        .hasToString(each.expected());
            }
        });
    }

    static List<Case> cases() throws IOException {
        List<String> lines = resource("cases.txt")
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        return IntStream.range(0, lines.size() / 2)
                .mapToObj(i -> new Case(
                        lines.get(2 * i).replace("~~", "\n"),
                        lines.get(2 * i + 1).strip()))
                .toList();
    }

    private static String resource(String name) throws IOException {
        try (InputStream input = CasesTest.class.getResourceAsStream(name)) {
            return new String(input.readAllBytes(), ISO_8859_1);
        }
    }
}
