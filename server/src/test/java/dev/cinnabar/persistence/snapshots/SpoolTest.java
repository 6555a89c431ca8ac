package dev.cinnabar.persistence.snapshots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.bytes.Slice;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SpoolTest {
    @Test
    void pausesWalkersLongBeforeItsBoundAndFailsAtIt() {
        AtomicInteger wakings = new AtomicInteger();
        Spool spool = new Spool(false, wakings::incrementAndGet);
        for (int block = 0; block < Spool.MOST_BLOCKS; block++) {
            assertThat(spool.isFull() || block < 64).isTrue();
            spool.put(Slice.of("run"), null, 1);
        }
        assertThat(spool.isAborted()).isFalse();
        spool.put(Slice.of("run"), null, 1);
        assertThatThrownBy(spool::take).isInstanceOf(BacklogException.class);
        assertThat(spool.isFull()).isFalse();
        assertThat(wakings).hasValue(1);
    }
}
