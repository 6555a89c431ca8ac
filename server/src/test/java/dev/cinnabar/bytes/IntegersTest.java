package dev.cinnabar.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntegersTest {
    @Test
    void printsAndParsesLikeTheJdk() {
        LongStream.of(0, Long.MAX_VALUE, Long.MIN_VALUE).forEach(IntegersTest::check);
        LongStream.iterate(1, power -> 10 * power)
                .limit(19)
                .flatMap(power -> LongStream.of(power - 1, power, 1 - power, -power))
                .forEach(IntegersTest::check);
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            check(random.nextLong() >> random.nextInt(64));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                "-0",
                "+1",
                "01",
                "-01",
                " 1",
                "1 ",
                "1.0",
                "1e3",
                "1\0",
                "\u00b2",
                "9223372036854775808",
                "-9223372036854775809",
                "9999999999999999999",
                "18446744073709551617"
            })
    void refusesAllButCanonicalText(String text) {
        assertThat(Integers.isValid(Integers.parse(Slice.of(text)), Slice.of(text)))
                .isFalse();
    }

    private static void check(long value) {
        Slice text = new Scratch().text(value);
        assertThat(text).hasToString(Long.toString(value));
        assertThat(Integers.parse(text)).isEqualTo(value);
        assertThat(Integers.isValid(value, text)).isTrue();
    }
}
