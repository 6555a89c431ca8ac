package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.AdaptiveByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import org.junit.jupiter.api.Test;

class OutputTest {
    @Test
    void aLongBacklogDoesNotSwellThePool() {
        AdaptiveByteBufAllocator pool = new AdaptiveByteBufAllocator();
        EmbeddedChannel channel = new EmbeddedChannel();
        channel.config().setAllocator(pool);
        Output output = new Output(channel);
        byte[] piece = new byte[100_000];
        for (int i = 0; i < 600; i++) {
            output.write(piece, piece.length);
        }
        assertThat(output.pendingBytes()).isGreaterThanOrEqualTo(60_000_000);
        assertThat(pool.metric().usedDirectMemory()).isLessThan(30_000_000);
        output.flush();
        channel.finishAndReleaseAll();
    }
}
