package dev.cinnabar.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestParserTest {
    private static final String PIPELINE = "*3\r\n$3\r\nSET\r\n$0\r\n\r\n$12\r\nline\r\nbreak\0\r\n"
            + "*0\r\n*-1\r\n\r\nECHO \"a b\" 'c'\n" + "*1\r\n$120\r\n" + "x".repeat(120) + "\r\n";

    @Test
    void findsTheSameRequestsAtEverySplit() {
        for (int piece = 1; piece <= PIPELINE.length(); piece++) {
            int size = piece;
            assertThat(parse(PIPELINE, true, () -> size))
                    .containsExactly(
                            "[SET, , line\r\nbreak\0]",
                            "[]",
                            "[]",
                            "[]",
                            "[ECHO, a b, c]",
                            "[" + "x".repeat(120) + "]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | *2147483648~      | invalid multibulk length
            true  | *01~              | invalid multibulk length
            true  | *~                | invalid multibulk length
            true  | *1~foo~           | expected '$', got 'f'
            true  | *1~$-1~           | invalid bulk length
            true  | *1~$1x~           | invalid bulk length
            true  | *1~$536870913~    | invalid bulk length
            true  | GET "a~           | unbalanced quotes in request
            false | *11~              | unauthenticated multibulk length
            false | *1~$16385~        | unauthenticated bulk length
            """)
    void namesTheCauseOfAnError(boolean authenticated, String input, String cause) {
        assertThat(parse(input.replace("~", "\r\n"), authenticated, () -> 1))
                .containsExactly("Protocol error: " + cause);
    }

    @ParameterizedTest
    @CsvSource({"x, too big inline request", "*, too big mbulk count string", "*1~$, too big bulk count string"})
    void refusesEndlessLines(String start, String cause) {
        assertThat(parse(start.replace("~", "\r\n") + "1".repeat(70_000), true, () -> 5000))
                .containsExactly("Protocol error: " + cause);
    }

    @Test
    void damagedInputGivesTheSameOutcomeHoweverItIsSplit() {
        String alphabet = "*$-019\r\n \"'\\x\0\377";
        for (long seed = 0; seed < 20_000; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            StringBuilder input = new StringBuilder(PIPELINE);
            for (int edits = random.nextInt(1, 5); edits > 0; edits--) {
                int at = random.nextInt(90);
                String letter = String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())));
                input.replace(at, at + random.nextInt(3), letter.repeat(random.nextInt(3)));
            }
            assertThat(parse(input.toString(), true, () -> random.nextInt(1, 12)))
                    .as("seed %d", seed)
                    .isEqualTo(parse(input.toString(), true, input::length));
        }
    }

    /** Each look gets an array that ends with the last byte received, so reading past it throws. */
    private static List<String> parse(String input, boolean authenticated, IntSupplier pieceSizes) {
        byte[] all = input.getBytes(ISO_8859_1);
        RequestParser parser = new RequestParser();
        parser.setLimits(512 * 1024 * 1024, authenticated);
        Arguments args = new Arguments();
        List<String> outcome = new ArrayList<>();
        try {
            for (int start = 0, received = 0; received < all.length; ) {
                received = Math.min(all.length, received + pieceSizes.getAsInt());
                byte[] bytes = Arrays.copyOf(all, received);
                for (int end;
                        (end = parser.parse(bytes, start, received, args)) != RequestParser.INCOMPLETE;
                        start = end) {
                    outcome.add(IntStream.range(0, args.count())
                            .mapToObj(args::get)
                            .toList()
                            .toString());
                }
            }
        } catch (ProtocolException e) {
            outcome.add(e.getMessage());
        }
        return outcome;
    }
}
