package dev.cinnabar.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are Redis 8.8's answers. */
class DoublesTest {
    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            -0.0 -0
            +.5 0.5
            5. 5
            0x10 16
            -0xAf -175
            0X.8P1 1
            -Infinity -inf
            2e308 inf
            1e-342 0
            0e999999999999 0
            4.9e-324 5e-324
            4611686018427387904 4611686018427387904
            4611686018427388928 4611686018427389000
            5e18 5e+18
            1e23 99999999999999990000000
            -123456789012345678901234 -123456789012345690000000
            1234567890123456789012345 1.2345678901234568e+24
            1e-6 0.000001
            1e-7 1e-7
            0.0001234 1.234e-4
            0.001234567891 0.001234567891
            1234.567891234567 1234.567891234567
            12345.67891234567 1.234567891234567e+4
            """)
    void readsAndPrints(String text, String printed) {
        assertThat(Doubles.toString(Doubles.parse(Slice.of(text)))).isEqualTo(printed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " 1",
                "1 ",
                "1\0",
                ".",
                "+",
                "+-1",
                "1e",
                "1d",
                "1f",
                "1_0",
                "0x",
                "0x1p",
                "nan",
                "NaN",
                "infin",
                "1e309",
                "1e-343",
                "2.0000000000000000000e308",
                "0x1p1024",
                "0x1p-1075",
                "1e99999999999999999999"
            })
    void refuses(String text) {
        assertThat(Doubles.parse(Slice.of(text))).isNaN();
    }

    @Test
    void rangeBoundsAreLaxer() {
        assertThat(bound("")).isZero();
        assertThat(bound(" \t1\0x")).isEqualTo(1);
        assertThat(bound("-1e400")).isEqualTo(Double.NEGATIVE_INFINITY);
        assertThat(bound(" ")).isNaN();
        assertThat(bound("1 ")).isNaN();
        assertThat(bound("nan")).isNaN();
    }

    @Test
    void everyDoubleReadsBack() {
        Random random = new Random(1);
        for (int round = 0; round < 200_000; round++) {
            double value = Double.longBitsToDouble(random.nextLong() >> (round % 8 == 0 ? random.nextInt(64) : 0));
            assertThat(Doubles.parse(Slice.of(Doubles.toString(value)))).isEqualTo(Double.valueOf(value));
        }
    }

    private static double bound(String text) {
        return Doubles.parseBound(Slice.of(text).array(), 0, text.length());
    }
}
