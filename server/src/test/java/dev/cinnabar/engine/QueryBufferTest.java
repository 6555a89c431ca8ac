package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import org.junit.jupiter.api.Test;

final class QueryBufferTest {
    @Test
    void theArrayOfAnAbandonedRequestIsReused() {
        ArrayPool pool = new ArrayPool();
        QueryBuffer input = new QueryBuffer(pool);
        input.append(Unpooled.wrappedBuffer(new byte[100_000]), 200_000);
        byte[] array = input.array();
        input.discard();
        input.discard();
        assertThat(input.size()).isZero();
        assertThat(pool.borrow(array.length)).isSameAs(array);
        assertThat(pool.borrow(array.length)).isNotSameAs(array);
    }
}
