package dev.cinnabar.structures.array;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RealsTest {
    private static final long SEED = 61;

    private final Random random = new Random(SEED);

    @Test
    void aDecimalIsHeldAsADoubleIfThatPrintsAsItWasWritten() {
        int held = 0;
        for (int round = 0; round < 200_000; round++) {
            String text = (random.nextInt(4) == 0 ? "-" : "") + digits(14) + "." + digits(8);
            double value = Double.parseDouble(text);
            boolean isHeld = (Double.doubleToRawLongBits(value) & 3) == 0
                    && Reals.text(value).toString().equals(text);
            held += isHeld ? 1 : 0;
            assertThat(Double.valueOf(Reals.parse(Slice.of(text))))
                    .as(text)
                    .isEqualTo(Double.valueOf(isHeld ? value : Double.NaN));
        }
        assertThat(held).isGreaterThan(10_000);
    }

    @Test
    void otherTextIsNot() {
        for (String text : "1. .5 -.5 10. 1.5. 1e1 1.5e1 +1.5 --1.5 1-.5 150 inf".split(" ", -1)) {
            assertThat(Reals.parse(Slice.of(text))).as(text).isNaN();
        }
    }

    private String digits(int most) {
        StringBuilder digits = new StringBuilder();
        for (int left = 1 + random.nextInt(most); left > 0; left--) {
            digits.append(random.nextInt(4) == 0 ? 0 : random.nextInt(10));
        }
        return digits.toString();
    }
}
