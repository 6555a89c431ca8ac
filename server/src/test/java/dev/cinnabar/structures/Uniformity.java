package dev.cinnabar.structures;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;

/** Tallies random picks and applies Pearson's chi-square test to them. */
public final class Uniformity {
    /** Standard deviations that chance exceeds about once in 30,000 runs. */
    private static final double DEVIATIONS = 4;

    private final Map<Object, Long> tally = new HashMap<>();
    private long picks;

    public void count(Object outcome) {
        tally.merge(outcome, 1L, Long::sum);
        picks++;
    }

    public void assertEvenOver(int outcomes) {
        assertThat(tally.size()).as("different outcomes").isEqualTo(outcomes);
        double expected = (double) picks / outcomes;
        double chiSquare = tally.values().stream()
                .mapToDouble(seen -> (seen - expected) * (seen - expected) / expected)
                .sum();
        // Wilson and Hilferty's approximation of the critical value.
        double variance = 2.0 / (9 * (outcomes - 1));
        double critical = (outcomes - 1) * Math.pow(1 - variance + DEVIATIONS * Math.sqrt(variance), 3);
        assertThat(chiSquare).as("chi-square over %d outcomes", outcomes).isLessThan(critical);
    }
}
