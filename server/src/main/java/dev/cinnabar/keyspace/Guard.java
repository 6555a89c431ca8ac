package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Slice;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;

/**
 * The locks that one loop holds for its present command.
 *
 * <p>One rule prevents deadlock: only the holder of the roaming token waits while it holds a lock. Everyone else tries
 * for all their stripes before they start, and on failure releases them and comes back later.
 */
public final class Guard {
    /** About a microsecond: long enough to outlast a simple command on another core. */
    private static final int SPINS = 32;

    private static final int YIELDS_BEFORE_SLEEPING = 1000;
    private static final long SLEEP_NANOS = 50_000;
    private static final long NANOS_BEFORE_BOOKING = 1_000_000;

    private final Stripes stripes;
    private final int owner;
    private final boolean alone;
    private final int[] held;
    private final boolean[] isHeld;
    private int heldCount;
    private boolean missedToken;
    private boolean awaitsToken;
    private long awaitsTokenSinceNanos;

    Guard(Stripes stripes, int loop) {
        this.stripes = stripes;
        owner = loop + 1;
        alone = stripes.hasOneLoop;
        held = new int[stripes.count() + 1];
        isHeld = new boolean[stripes.count() + 1];
    }

    public boolean isRoaming() {
        return holds(stripes.token());
    }

    public boolean tryRoam() {
        int next = stripes.nextRoamer;
        boolean roams = (next == Stripes.FREE || next == owner) ? tryLock(stripes.token()) : isRoaming();
        if (roams) {
            endWaitForToken();
        } else {
            missedToken = true;
        }
        return roams;
    }

    /**
     * A loop that has missed the token in every turn for a while books it, and then nobody else may take it first. Loops
     * that race here may overwrite a booking, which its owner makes again.
     *
     * @param retrying whether the loop has anything left to try again
     */
    public void startTurn(boolean retrying) {
        if (!retrying || !missedToken) {
            endWaitForToken();
        } else if (!awaitsToken) {
            awaitsToken = true;
            awaitsTokenSinceNanos = System.nanoTime();
        } else if (stripes.nextRoamer == Stripes.FREE
                && System.nanoTime() - awaitsTokenSinceNanos > NANOS_BEFORE_BOOKING) {
            stripes.nextRoamer = owner;
        }
        missedToken = false;
    }

    private void endWaitForToken() {
        awaitsToken = false;
        if (stripes.nextRoamer == owner) {
            stripes.nextRoamer = Stripes.FREE;
        }
    }

    public boolean tryLock(Slice key) {
        return tryLock(stripes.of(key));
    }

    public boolean tryLock(int lock) {
        if (holds(lock) || (lock != stripes.awaited && take(lock))) {
            return true;
        }
        for (int spin = 0; spin < SPINS; spin++) {
            Thread.onSpinWait();
            if (stripes.owner(lock) == Stripes.FREE && lock != stripes.awaited && take(lock)) {
                return true;
            }
        }
        return false;
    }

    /** Makes sure that the key's stripe is locked, which only a roaming command may leave until now. */
    public void require(Slice key) {
        require(stripes.of(key));
    }

    public void require(int stripe) {
        if (!holds(stripe)) {
            await(stripe);
        }
    }

    /** Holds off every command with keys until this one ends. For roaming commands. */
    public void requireAll() {
        for (int stripe = 0; !alone && stripe < stripes.count(); stripe++) {
            require(stripe);
        }
    }

    public void releaseAll() {
        while (heldCount > 0) {
            int lock = held[--heldCount];
            isHeld[lock] = false;
            stripes.unlock(lock);
        }
    }

    /** Whether the index has anything in a stripe that is held. */
    public boolean holdsAnyOf(KeyIndex<?> index) {
        for (int i = 0; i < heldCount; i++) {
            if (held[i] != stripes.token() && !index.isEmpty(held[i])) {
                return true;
            }
        }
        return false;
    }

    private boolean holds(int lock) {
        return alone || isHeld[lock];
    }

    private boolean take(int lock) {
        if (!stripes.tryLock(lock, owner)) {
            return false;
        }
        held[heldCount++] = lock;
        isHeld[lock] = true;
        return true;
    }

    private void await(int stripe) {
        if (!isRoaming()) {
            throw new IllegalStateException("a command touched a key that it did not declare");
        }
        if (take(stripe)) {
            return;
        }
        stripes.awaited = stripe;
        for (int round = 0; !take(stripe); round++) {
            if (stripes.abandoned) {
                throw new CancellationException("the server is stopping");
            } else if (round < SPINS) {
                Thread.onSpinWait();
            } else if (round < YIELDS_BEFORE_SLEEPING) {
                yieldCore();
            } else {
                LockSupport.parkNanos(SLEEP_NANOS);
            }
        }
        stripes.awaited = Stripes.NONE;
    }

    /** Lets a lock's holder finish if it is waiting for this core. */
    @SuppressWarnings("ThreadPriorityCheck")
    public static void yieldCore() {
        Thread.yield();
    }
}
