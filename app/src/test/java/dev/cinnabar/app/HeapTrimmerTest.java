package dev.cinnabar.app;

import static dev.cinnabar.app.HeapTrimmer.MOST_PERIODS_TO_WAIT;
import static dev.cinnabar.app.HeapTrimmer.WORTHWHILE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class HeapTrimmerTest {
    private static final long SMALL = 16 << 20;
    private static final long LARGE = SMALL + WORTHWHILE_BYTES + 1;
    private static final int NEVER = 1000;

    private final HeapTrimmer trimmer = new HeapTrimmer(SMALL);

    @Test
    void aModestHeapIsLeftAlone() {
        assertThat(periodsUntilDue(LARGE - 1, true)).isEqualTo(NEVER);
    }

    @Test
    void aCalmServerIsCollectedAtOnceAndThenMoreRarelyWhileThatGainsNothing() {
        assertThat(periodsUntilDue(LARGE, true)).isEqualTo(1);
        trimmer.collected(LARGE);
        assertThat(periodsUntilDue(LARGE, true)).isEqualTo(2);
        trimmer.collected(SMALL);
        assertThat(periodsUntilDue(LARGE, true)).isEqualTo(1);
    }

    @Test
    void aBusyServerIsCollectedOnlyOnceItsHeapHasOutgrownWhatItNeeded() {
        trimmer.collected(LARGE);
        assertThat(periodsUntilDue(2 * LARGE, false)).isEqualTo(NEVER);
        assertThat(periodsUntilDue(3 * LARGE, false)).isEqualTo(MOST_PERIODS_TO_WAIT);
    }

    private int periodsUntilDue(long heapBytes, boolean calm) {
        int periods = 1;
        while (periods < NEVER && !trimmer.isDue(heapBytes, calm)) {
            periods++;
        }
        return periods;
    }
}
