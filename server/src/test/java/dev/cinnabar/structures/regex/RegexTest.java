package dev.cinnabar.structures.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.bytes.Slice;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RegexTest {
    private static boolean finds(String expression, String text) {
        return new Regex(Slice.of(expression), false, new Allowance()).isFoundIn(Slice.of(text));
    }

    @Test
    void agreesWithJavaOnTheDialectThatTheyShare() {
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            String expression =
                    (random.nextInt(4) == 0 ? "^" : "") + expression(random, 3) + (random.nextInt(4) == 0 ? "$" : "");
            boolean ignoreCase = random.nextBoolean();
            Regex ours = new Regex(Slice.of(expression), ignoreCase, new Allowance());
            Pattern java = Pattern.compile(expression, ignoreCase ? Pattern.CASE_INSENSITIVE : 0);
            for (int i = 0; i < 10; i++) {
                String text = text(random, "abB1 ", random.nextInt(8));
                assertThat(ours.isFoundIn(Slice.of(text)))
                        .as("%s in '%s'", expression, text)
                        .isEqualTo(java.matcher(text).find());
            }
        }
    }

    @Test
    void anyTextIsAnExpressionOrIsRefused() {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 30_000; round++) {
            try {
                finds(text(random, "()[]{}|*+?-^$\\\\,.:#iQExb129\377", random.nextInt(1, 9)), "b1");
            } catch (RegexException _) {
                refused++;
            }
        }
        assertThat(refused).isBetween(3000, 27_000);
    }

    @Test
    void whatMakesOthersBacktrackIsLinear() {
        assertThat(finds("(a+)+b", "a".repeat(1_000_000))).isFalse();
        assertThat(finds("^(a|aa)*$", "a".repeat(1_000_000))).isTrue();
    }

    @Test
    void survivesMoreStatesThanItRemembers() {
        String text = text(new Random(1), "ab", 20_000);
        assertThat(finds("a[ab]{11}c", text)).isFalse();
        assertThat(finds("a[ab]{11}c", text + "a".repeat(12) + "c")).isTrue();
    }

    @Test
    void depthSizeAndTimeAreBounded() {
        assertThat(finds("a" + "?".repeat(2047), "")).isTrue();
        assertThat(finds("(".repeat(199) + "a" + "|b)".repeat(199), "a")).isTrue();
        assertThatThrownBy(() -> finds("(".repeat(2048), "")).hasMessageEndingWith("nested more than 200 deep");
        assertThatThrownBy(() -> finds("(((){255}){255}){255}", "")).hasMessageContaining("more than 200000 parts");
        assertThatThrownBy(() -> finds("(a{255}){255}", "a".repeat(60_000)))
                .hasMessageEndingWith("takes too long to match");
    }

    @Test
    void substringsAreFoundAsByJava() {
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            String part = text(random, "aab", random.nextInt(6));
            String text = text(random, "aabA", random.nextInt(20));
            assertThat(new Substring(Slice.of(part), false).isFoundIn(Slice.of(text)))
                    .as("%s in %s", part, text)
                    .isEqualTo(text.contains(part));
            assertThat(new Substring(Slice.of(part.toUpperCase(Locale.ROOT)), true).isFoundIn(Slice.of(text)))
                    .as("%s in %s", part, text)
                    .isEqualTo(text.toLowerCase(Locale.ROOT).contains(part));
        }
    }

    private static String expression(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(5)) {
            case 0 -> pick(random, "a", "b", "B", ".", "[ab]", "[^a]", "\\d", "\\W", "[0-a]");
            case 1 -> expression(random, depth - 1) + "|" + expression(random, depth - 1);
            case 2 -> "(" + expression(random, depth - 1) + ")" + pick(random, "*", "+", "?", "{2}", "{1,3}", "{2,}");
            default -> expression(random, depth - 1) + expression(random, depth - 1);
        };
    }

    private static String pick(Random random, String... options) {
        return options[random.nextInt(options.length)];
    }

    private static String text(Random random, String alphabet, int length) {
        StringBuilder text = new StringBuilder();
        random.ints(length, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }
}
