package dev.cinnabar.recipes;

/**
 * The guarded resource's half of a {@link LeaseLock}: it refuses a holder that has been overtaken. In SQL, the same is
 * {@code UPDATE ... SET token = :token WHERE ... AND token <= :token}.
 */
public final class Fence {
    private long newestToken;

    /** Makes the change unless a later lease has been here. */
    public synchronized boolean pass(long token, Runnable change) {
        if (token < newestToken) {
            return false;
        }
        newestToken = token;
        change.run();
        return true;
    }
}
