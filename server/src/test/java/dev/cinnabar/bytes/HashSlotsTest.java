package dev.cinnabar.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HashSlotsTest {
    private static int slot(String key) {
        return HashSlots.of(Slice.of(key));
    }

    @Test
    void givesTheStandardCheckValue() {
        assertThat(slot("123456789")).isEqualTo(0x31C3);
        assertThat(slot("a")).isEqualTo(15_495);
        assertThat(slot("")).isZero();
    }

    @Test
    void usesTheFirstTagUnlessThatIsEmptyOrOpen() {
        assertThat(slot("a long way in{123456789}{b}")).isEqualTo(0x31C3);
        assertThat(slot("}{{a}}")).isEqualTo(slot("{a"));
        assertThat(slot("{}{a}")).isNotEqualTo(slot("a")).isNotZero();
        assertThat(slot("{a")).isNotEqualTo(slot("a"));
    }
}
