package dev.cinnabar.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LongDoubleTest {
    @ParameterizedTest
    @CsvSource({
        "10.5, 0.1, 10.6",
        "5.0e3, 2.0e2, 5200",
        "1000, 1.8, 1001.79999999999999999",
        "0x1.8, -1.5, 0",
        "0, -1e-18, 0",
        "0.999999999999999999, 0, 1",
        "9223372036854775807, 1, 9223372036854775808",
        "18446744073709551616, 1, 18446744073709551616",
        "4e-4951, 1, 1"
    })
    void adds(String first, String second, String expected) {
        assertThat(sum(first, second)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", " 1", "1 ", "1\0", "-", ".", "nan", "1e", "1.2e4932", "1e-4951", "1e999999999999999999999"})
    void refuses(String text) {
        assertThat(LongDouble.parse(Slice.of(text))).isNull();
    }

    @Test
    void limitsLengthAndRange() {
        assertThat(sum("0".repeat(5118) + "1", "1")).isEqualTo("2");
        assertThat(LongDouble.parse(Slice.of("0".repeat(5120)))).isNull();
        LongDouble large = LongDouble.parse(Slice.of("1e4932"));
        assertThat(large.isFinite()).isTrue();
        assertThat(large.plus(large).isFinite()).isFalse();
        assertThat(LongDouble.parse(Slice.of("-inf")).plus(large).isFinite()).isFalse();
    }

    @Test
    void agreesWithExactArithmetic() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            BigDecimal first = number(random);
            BigDecimal second = round % 4 == 0 ? number(random).subtract(first) : number(random);
            String expected = nearest(nearest(first).add(nearest(second)))
                    .setScale(17, RoundingMode.HALF_EVEN)
                    .stripTrailingZeros()
                    .toPlainString();
            assertThat(sum(first.toPlainString(), second.toString()))
                    .as("%s + %s", first, second)
                    .isEqualTo(expected);
        }
    }

    /** Half are binary fractions, which make ties. */
    private static BigDecimal number(Random random) {
        BigInteger digits = new BigInteger(random.nextInt(80), random);
        BigInteger signed = random.nextBoolean() ? digits : digits.negate();
        int scale = random.nextInt(24);
        return new BigDecimal(
                random.nextBoolean()
                        ? signed
                        : signed.multiply(BigInteger.valueOf(5).pow(scale)),
                scale);
    }

    private static BigDecimal nearest(BigDecimal exact) {
        BigDecimal scale = BigDecimal.TWO.pow(300);
        BigDecimal scaled = exact.multiply(scale);
        BigDecimal unit =
                BigDecimal.TWO.pow(Math.max(scaled.toBigInteger().abs().bitLength() - 64, 0));
        return scaled.divide(unit, 0, RoundingMode.HALF_EVEN)
                .multiply(unit)
                .divide(scale, 300, RoundingMode.UNNECESSARY);
    }

    private static String sum(String first, String second) {
        return LongDouble.parse(Slice.of(first))
                .plus(LongDouble.parse(Slice.of(second)))
                .text(new Scratch())
                .toString();
    }
}
