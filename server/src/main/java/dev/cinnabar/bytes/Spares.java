package dev.cinnabar.bytes;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/**
 * Buffers, or tools that hold some, between their uses. One that is made for a job and outlives a few young collections
 * would stay in the Java heap until a full one, whose pause is long. Thread-safe.
 */
public final class Spares<T> {
    private final int most;
    private final Supplier<T> maker;
    private final Deque<T> idle;

    public Spares(int most, Supplier<T> maker) {
        this.most = most;
        this.maker = maker;
        idle = new ArrayDeque<>(most); // Giving back must not need memory, as that is how a full heap is relieved.
    }

    /** The one that was given back last, or a new one. Giving it back is optional. */
    public T take() {
        T spare;
        synchronized (idle) {
            spare = idle.pollFirst();
        }
        return spare == null ? maker.get() : spare;
    }

    public void giveBack(T spare) {
        synchronized (idle) {
            if (idle.size() < most) {
                idle.addFirst(spare);
            }
        }
    }
}
