package dev.cinnabar.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManualTest {
    private static final Manual MANUAL = new Manual();

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            get; key
            get k; ''
            nosuch; ''
            client; subcommand
            client setname; connection-name
            zadd k ch nx; [GT | LT] [INCR] (score member)...
            zadd k 1; member [score member]...
            xread block; milliseconds [COUNT count] STREAMS key... id...
            """)
    void hintsAtWhatMayFollow(String line, String hint) {
        assertThat(MANUAL.hint(words(line))).isEqualTo(hint);
    }

    @Test
    void completesCommandsSubcommandsAndKeywordsThatFit() {
        assertThat(MANUAL.completions(List.of())).contains("GET", "SENTINEL").doesNotHaveDuplicates();
        assertThat(MANUAL.completions(words("config"))).contains("GET", "REWRITE");
        assertThat(MANUAL.completions(words("set k"))).isEmpty();
        assertThat(MANUAL.completions(words("set k ex ex 1")))
                .contains("NX", "GET")
                .doesNotContain("EX", "PX");
        assertThat(MANUAL.completions(words("help"))).contains("GET", "@string");
    }

    @Test
    void explainsEveryGroup() {
        for (String topic : MANUAL.completions(words("help"))) {
            assertThat(MANUAL.explain(words(topic))).as(topic).contains("\n    ");
        }
        assertThat(MANUAL.explain(words("config get")))
                .startsWith("CONFIG GET ")
                .hasLineCount(2);
    }

    @ParameterizedTest
    @CsvSource({
        "auth pw, true",
        "hello 3 auth ann pw, true",
        "acl setuser ann >pw, true",
        "config set maxmemory 1 REQUIREPASS pw, true",
        "config set masterauth pw, true",
        "config set primaryauth pw, true",
        "migrate host 1 key 0 5 auth2 ann pw, true",
        "sentinel set group auth-pass pw, true",
        "sentinel config set sentinel-pass pw, true",
        "hello 3, false",
        "config set maxmemory 1, false",
        "set auth pw, false"
    })
    void knowsSecrets(String line, boolean isSecret) {
        assertThat(MANUAL.holdsSecret(new Request(words(line)))).isEqualTo(isSecret);
    }

    private static List<Slice> words(String line) {
        return Stream.of(line.split(" ", -1)).map(Slice::of).toList();
    }
}
