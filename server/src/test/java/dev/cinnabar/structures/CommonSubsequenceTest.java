package dev.cinnabar.structures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CommonSubsequenceTest {
    @Test
    void isCommonAndAsLongAsTheFullTableSays() {
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            String first = text(random);
            String second = text(random);
            int firstEnd = first.length();
            int secondEnd = second.length();
            int length = 0;
            for (var match : new CommonSubsequence(Slice.of(first), Slice.of(second)).matches()) {
                assertThat(first.substring(match.firstStart(), firstEnd))
                        .as("seed %d", seed)
                        .startsWith(
                                second.substring(match.secondStart(), secondEnd).substring(0, match.length()));
                firstEnd = match.firstStart();
                secondEnd = match.secondStart();
                length += match.length();
            }
            assertThat(length).as("seed %d", seed).isEqualTo(lengthByTable(first, second));
        }
    }

    private static int lengthByTable(String first, String second) {
        int[][] table = new int[first.length() + 1][second.length() + 1];
        for (int i = 0; i < first.length(); i++) {
            for (int j = 0; j < second.length(); j++) {
                table[i + 1][j + 1] = first.charAt(i) == second.charAt(j)
                        ? table[i][j] + 1
                        : Math.max(table[i][j + 1], table[i + 1][j]);
            }
        }
        return table[first.length()][second.length()];
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(200), 255 - random.nextInt(200), 256).forEach(text::appendCodePoint);
        return text.toString();
    }
}
