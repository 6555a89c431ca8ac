package dev.cinnabar.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

final class FeedTest {
    private final List<Integer> heardLengths = new ArrayList<>();

    @Test
    void nothingFollowsBytesThatWereLost() {
        Feed feed = new Log().file();
        feed.open(new SinkWithoutRoom(), 0);
        feed.appendRaw(Slice.of("lost"));
        assertThatThrownBy(feed::drain).isInstanceOf(OutOfMemoryError.class);
        feed.appendRaw(Slice.of("after the gap"));
        assertThatThrownBy(feed::drain).hasMessage("the log has lost part of a write");
        feed.close();
        assertThat(heardLengths).containsExactly(4);
    }

    private final class SinkWithoutRoom implements Feed.Sink {
        @Override
        public void accept(byte[] bytes, int length) {
            heardLengths.add(length);
            throw new OutOfMemoryError();
        }

        @Override
        public void caughtUp(long position) {}
    }
}
