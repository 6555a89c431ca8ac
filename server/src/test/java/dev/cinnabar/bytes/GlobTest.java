package dev.cinnabar.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            h?llo hello true
            h?llo hllo false
            h*o** ho true
            *a*b xaxbx false
            [a-c] b true
            [c-a] b true
            [^a-c] b false
            [!a] ! true
            [] a false
            [^] a true
            k[a ka true
            k[ ka false
            [\\]] ] true
            [a-] ^ true
            \\* * true
            \\* a false
            a\\ a\\ true
            [a-\u00ff] A true
            * '' false
            '' '' true
            """)
    void followsRedis(String pattern, String text, boolean expected) {
        assertThat(matches(pattern, text)).isEqualTo(expected);
    }

    @Test
    void ignoresCaseExceptForQuotedMembersOfAClass() {
        assertThat(Glob.matches(Slice.of("A[B-D][e]\\F"), Slice.of("acEf"), true))
                .isTrue();
        assertThat(Glob.matches(Slice.of("[\\A]"), Slice.of("a"), true)).isFalse();
        assertThat(matches("A", "a")).isFalse();
    }

    @Test
    void onlyALoneStarSelectsTheEmptyName() {
        assertThat(Glob.selects(Slice.of("*"), Slice.of(""))).isTrue();
        assertThat(Glob.selects(Slice.of("**"), Slice.of(""))).isFalse();
    }

    @Test
    void survivesManyStars() {
        assertThat(matches("a*".repeat(500) + "b", "a".repeat(50_000))).isFalse();
        assertThat(matches("*?".repeat(1000), "a".repeat(2000))).isTrue();
        assertThat(matches("*?".repeat(1001), "a".repeat(2000))).isFalse();
    }

    @Test
    void agreesWithRegularExpressions() {
        Random random = new Random(1);
        String[] elements = {"a", "b", "*", "?", "[ab]", "[^a]"};
        for (int round = 0; round < 50_000; round++) {
            StringBuilder pattern = new StringBuilder();
            random.ints(random.nextInt(7), 0, elements.length).forEach(i -> pattern.append(elements[i]));
            StringBuilder text = new StringBuilder();
            random.ints(1L + random.nextInt(7), 'a', 'd').forEach(text::appendCodePoint);
            String regex = pattern.toString().replace("*", ".*").replace('?', '.');
            assertThat(matches(pattern.toString(), text.toString()))
                    .as("%s on %s", pattern, text)
                    .isEqualTo(text.toString().matches(regex));
        }
    }

    private static boolean matches(String pattern, String text) {
        return Glob.matches(Slice.of(pattern), Slice.of(text), false);
    }
}
