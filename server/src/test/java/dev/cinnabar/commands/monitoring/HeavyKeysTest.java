package dev.cinnabar.commands.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import org.junit.jupiter.api.Test;

class HeavyKeysTest {
    @Test
    void aLatecomerIsFoundAmongManyKeysThatAreEachHeavierAtFirst() {
        HeavyKeys keys = new HeavyKeys();
        for (int i = 0; i < 50_000; i++) {
            keys.add(Slice.of("once:" + i), 100);
            if (i >= 10_000 && i % 10 == 0) {
                keys.add(Slice.of("steady"), 5);
            }
        }
        assertThat(keys.heaviest(1).getFirst().key).hasToString("steady");
        assertThat(keys.heaviest(1).getFirst().weight).isEqualTo(20_000);
        assertThat(keys.heaviest(Integer.MAX_VALUE)).hasSizeLessThanOrEqualTo(2048);
    }
}
