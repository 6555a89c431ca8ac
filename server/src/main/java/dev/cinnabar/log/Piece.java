package dev.cinnabar.log;

import dev.cinnabar.bytes.Spares;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** A full part of a {@link Tape}, which never changes. Tapes on any threads share it, and the last frees its array for reuse. */
final class Piece {
    /** What a writer gathers before it drains. */
    private static final int USUAL_BYTES = 128 * 1024;

    private static final int MOST_SPARES = 32;

    final byte[] bytes;
    final int length;

    private final Spares<byte[]> arrays;
    private final AtomicInteger holders = new AtomicInteger(1);

    Piece(byte[] source, int length, Spares<byte[]> arrays) {
        this.length = length;
        this.arrays = arrays;
        if (length >= USUAL_BYTES / 2 && length <= USUAL_BYTES) {
            bytes = arrays.take();
            System.arraycopy(source, 0, bytes, 0, length);
        } else {
            bytes = Arrays.copyOf(source, length);
        }
    }

    static Spares<byte[]> newArrays() {
        return new Spares<>(MOST_SPARES, () -> new byte[USUAL_BYTES]);
    }

    Piece share() {
        holders.incrementAndGet();
        return this;
    }

    void release() {
        if (holders.decrementAndGet() == 0 && bytes.length == USUAL_BYTES) {
            arrays.giveBack(bytes);
        }
    }
}
