package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import org.junit.jupiter.api.Test;

final class QueryBufferTest {
    private static final int ANNOUNCED_BYTES = 1 << 20;
    private static final int PIECE_BYTES = 16 * 1024;

    private final ArrayPool pool = new ArrayPool();

    @Test
    void anAnnouncedLengthTakesNoNewHeap() {
        QueryBuffer input = new QueryBuffer(pool);
        while (input.size() < ANNOUNCED_BYTES) {
            addPiece(input);
            assertThat(input.array().length).isLessThanOrEqualTo(4 * input.size());
        }
    }

    @Test
    void anAnnouncedLengthTakesTheArrayOfAnEarlierRequestAtOnce() {
        QueryBuffer input = new QueryBuffer(pool);
        while (input.size() < ANNOUNCED_BYTES) {
            addPiece(input);
        }
        byte[] earlier = input.array();
        input.consume(input.size());
        input.trim();
        addPiece(input);
        addPiece(input);
        assertThat(input.array()).isSameAs(earlier);
    }

    @Test
    void theArrayOfAnAbandonedRequestIsReused() {
        QueryBuffer input = new QueryBuffer(pool);
        input.append(Unpooled.wrappedBuffer(new byte[100_000]), 200_000);
        byte[] array = input.array();
        input.discard();
        input.discard();
        assertThat(input.size()).isZero();
        assertThat(pool.borrow(array.length)).isSameAs(array);
        assertThat(pool.borrow(array.length)).isNotSameAs(array);
    }

    private static void addPiece(QueryBuffer input) {
        input.append(Unpooled.wrappedBuffer(new byte[PIECE_BYTES]), input.size() == 0 ? 0 : ANNOUNCED_BYTES);
    }
}
