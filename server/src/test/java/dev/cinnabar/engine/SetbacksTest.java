package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SetbacksTest {
    @Test
    void aRequestStarvesAtItsSecondSetbackIfThatComesLate() throws InterruptedException {
        Setbacks setbacks = new Setbacks();
        setbacks.add();
        assertThat(setbacks.isStarving()).isFalse();
        Thread.sleep(1);
        setbacks.add();
        assertThat(setbacks.isStarving()).isTrue();
        setbacks.clear();
        setbacks.add();
        assertThat(setbacks.isStarving()).isFalse();
    }
}
