package dev.cinnabar.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistogramTest {
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void agreesWithASortedList(long seed) {
        Random random = new Random(seed);
        long[] nanos = random.longs(1000, 0, 1L << 36)
                .map(value -> value >> random.nextInt(37))
                .sorted()
                .toArray();
        Histogram even = new Histogram();
        Histogram odd = new Histogram();
        for (int i = 0; i < nanos.length; i++) {
            (i % 2 == 0 ? even : odd).record(nanos[i], 3);
        }
        even.addAll(odd);
        assertThat(even.count()).isEqualTo(3000);
        for (int percent = 0; percent <= 100; percent++) {
            long exact = nanos[Math.max(0, percent * 10 - 1)];
            assertThat(even.percentileNanos(percent)).as("p%d", percent).isBetween(exact, exact + exact / 32);
        }
        for (int bits = 0; bits < 40; bits++) {
            long limit = 1L << bits;
            assertThat(even.countBelow(limit))
                    .isEqualTo(3
                            * Arrays.stream(nanos)
                                    .filter(value -> value < limit)
                                    .count());
        }
    }
}
