package dev.cinnabar.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ReplyWriterTest {
    private static final int LARGEST_BUFFER = 256 * 1024;

    private final ReplyWriter reply = new ReplyWriter(_ -> {}, LARGEST_BUFFER);
    private final StringBuilder sent = new StringBuilder();

    @Test
    void anOverflowThrowsNothingAndSparesEarlierReplies() {
        reply.switchTo(this::send);
        reply.ok();
        long mark = reply.mark();
        int opened = reply.open();
        reply.closeArray(opened, writeTooMuch());
        reply.integer(writeTooMuch());
        assertThat(reply.hasOverflowed()).isTrue();
        assertThat(reply.isAbandoned()).isTrue();

        assertThat(reply.rollBack(mark)).isTrue();
        assertThat(reply.isAbandoned()).isFalse();
        reply.error("ERR too large");
        reply.switchTo(null);
        assertThat(sent).hasToString("+OK\r\n-ERR too large\r\n");
    }

    @Test
    void aReplyThatCanLeaveAsItIsWrittenHasNoLimit() {
        reply.switchTo(this::send);
        writeTooMuch();
        assertThat(reply.hasOverflowed()).isFalse();
        reply.switchTo(null);
        assertThat(sent.length()).isGreaterThan(3 * LARGEST_BUFFER);
    }

    @Test
    void whatHasOverflowedCannotBeTaken() {
        writeTooMuch();
        assertThatThrownBy(reply::take).isInstanceOf(OutOfMemoryError.class);
        reply.ok();
        assertThat(reply.take()).asString(ISO_8859_1).isEqualTo("+OK\r\n");
    }

    private int writeTooMuch() {
        int count = 3 * LARGEST_BUFFER / 1024;
        for (int i = 0; i < count; i++) {
            reply.bulk("x".repeat(1024));
        }
        return count;
    }

    private boolean send(byte[] bytes, int length) {
        sent.append(new String(bytes, 0, length, ISO_8859_1));
        return true;
    }
}
