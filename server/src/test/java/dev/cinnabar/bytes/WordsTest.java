package dev.cinnabar.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WordsTest {
    private static List<String> split(String line) {
        byte[] padded = Slice.of("\"" + line + "1\"").array();
        List<Slice> words = Words.split(padded, 1, padded.length - 2);
        return words == null ? null : words.stream().map(Slice::toString).toList();
    }

    @Test
    void splitsAtBlanksOutsideQuotes() {
        assertThat(split(" \t\r\n")).isEmpty();
        assertThat(split(" set\tkey  \"a b\" '' x\"y z\"\r\n")).containsExactly("set", "key", "a b", "", "xy z");
        assertThat(split("\fa\fb c\0 d")).containsExactly("a\fb", "c");
    }

    @Test
    void eachQuoteHasItsOwnEscapes() {
        assertThat(split("\"\\x41\\xfF\\x4g\\n\\q\\\"\"")).containsExactly("A\u00ffx4g\nq\"");
        assertThat(split("'\\n\\'\\x41' \\n")).containsExactly("\\n'\\x41", "\\n");
    }

    @Test
    void refusesUnbalancedQuotes() {
        for (String line : List.of("\"a", "'a", "\"a\"b", "'a''b'", "\"a\\", "\"a\\\"", "\"\\x4", "\"a\0\"")) {
            assertThat(split(line)).as(line).isNull();
        }
    }

    @Test
    void anyBytesSplitWithoutFaultAndSurviveQuoting() {
        String special = "\"'\\xan 0\t\0\f#";
        for (int seed = 0; seed < 20_000; seed++) {
            var random = new Random(seed);
            var text = new StringBuilder();
            for (int left = random.nextInt(12); left > 0; left--) {
                text.append(
                        random.nextInt(5) == 0
                                ? (char) random.nextInt(256)
                                : special.charAt(random.nextInt(special.length())));
            }
            String word = text.toString();
            split(word);
            assertThat(split(Words.quote(Slice.of(word)) + " " + Words.quoteIfNeeded(Slice.of(word))))
                    .as("seed %d", seed)
                    .containsExactly(word, word);
        }
    }
}
