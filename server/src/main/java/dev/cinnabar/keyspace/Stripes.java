package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Cuts the keys of all databases into stripes, each with a lock, and holds the roaming token. Loops use them through a
 * {@link Guard}. A server with one loop has one stripe, and never locks it. In a cluster each slot is a stripe.
 */
public final class Stripes {
    static final int FREE = 0;
    static final int NONE = -1;

    private static final int STRIPES_PER_LOOP = 32;
    private static final int MOST_STRIPES = 1024;
    private static final int INTS_PER_LOCK = 32; // Two cache lines, since processors fetch them in pairs.

    private final KeyHasher hasher;
    final boolean hasOneLoop;
    private final int count;
    private final int intsPerLock;
    private final AtomicIntegerArray owners;

    /** The stripe that the token's holder waits for. Others leave it alone, or a hot key could starve that holder. */
    volatile int awaited = NONE;

    /** The loop whose turn it is to have the token, or FREE. Without it, a run of scripts could starve the others. */
    volatile int nextRoamer = FREE;

    volatile boolean abandoned;

    Stripes(int loops, KeyHasher hasher) {
        this.hasher = hasher;
        hasOneLoop = loops == 1;
        int forLoops = hasOneLoop ? 1 : Math.min(Integer.highestOneBit(loops * STRIPES_PER_LOOP), MOST_STRIPES);
        count = hasher.isBySlot() ? HashSlots.COUNT : forLoops;
        intsPerLock = hasher.isBySlot()
                ? 1
                : INTS_PER_LOCK; // So many seldom meet in a cache line, and would not fit the cache.
        owners = new AtomicIntegerArray((count + 2) * intsPerLock);
    }

    public int count() {
        return count;
    }

    public int of(Slice key) {
        return of(hasher.hash(key));
    }

    int of(long hash) {
        return (int) (hash >>> KeyHasher.STRIPE_SHIFT) & (count - 1);
    }

    /** Ends all waiting, for a server that stops with locks held. */
    public void abandon() {
        abandoned = true;
    }

    /** The token is one more lock, after the stripes'. */
    int token() {
        return count;
    }

    int owner(int lock) {
        return owners.getOpaque(indexOf(lock));
    }

    boolean tryLock(int lock, int owner) {
        return owners.compareAndSet(indexOf(lock), FREE, owner);
    }

    void unlock(int lock) {
        owners.setRelease(indexOf(lock), FREE);
    }

    private int indexOf(int lock) {
        return (lock + 1) * intsPerLock;
    }
}
