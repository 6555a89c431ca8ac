package dev.cinnabar.config;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Slice;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The value of {@code latency-tracking-info-percentiles}. */
final class Percentiles {
    static final ValueType<List<String>> TYPE = Types.words(
            "numbers, 0 to 100",
            words -> words.stream().map(Percentiles::canonical).toList());

    private static final int DECIMALS = 6;

    private Percentiles() {}

    private static String canonical(String word) {
        double percent = Doubles.parse(Slice.of(word));
        if (Double.isNaN(percent)) {
            throw new ConfigException("Invalid latency-tracking-info-percentiles parameters");
        }
        if (percent < 0 || percent > 100) {
            throw new ConfigException("latency-tracking-info-percentiles parameters should sit between [0.0,100.0]");
        }
        return BigDecimal.valueOf(percent)
                .setScale(DECIMALS, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }
}
