package dev.cinnabar.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.KeyHasher;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GuardTest {
    private final Stripes stripes = new Stripes(2, new KeyHasher(1));
    private final Guard greedy = new Guard(stripes, 0);
    private final Guard starved = new Guard(stripes, 1);

    @BeforeEach
    void starve() throws InterruptedException {
        assertThat(greedy.tryRoam()).isTrue();
        for (int turn = 0; turn < 2; turn++) {
            assertThat(starved.tryRoam()).isFalse();
            starved.startTurn(true);
            Thread.sleep(2);
        }
        assertThat(greedy.tryRoam()).as("its holder keeps the token").isTrue();
        greedy.releaseAll();
    }

    @Test
    void aLoopThatKeepsMissingTheTokenIsItsNextHolder() {
        assertThat(greedy.tryRoam()).isFalse();
        assertThat(starved.tryRoam()).isTrue();
        starved.releaseAll();
        assertThat(greedy.tryRoam()).isTrue();
    }

    @Test
    void aBookingLapsesAfterATurnWithoutATry() {
        starved.startTurn(true);
        assertThat(greedy.tryRoam()).isTrue();
    }

    @Test
    void aBookingLapsesBeforeItsLoopSleeps() {
        assertThat(greedy.tryLock(stripes.token())).isTrue();
        assertThat(starved.tryRoam()).isFalse();
        greedy.releaseAll();
        starved.startTurn(false);
        assertThat(greedy.tryRoam()).isTrue();
    }
}
