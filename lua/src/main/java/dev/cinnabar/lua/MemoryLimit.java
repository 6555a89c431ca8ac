package dev.cinnabar.lua;

/**
 * Stops a script that would fill the Java heap. Scripts pay nothing for each object: the limit is on how far the heap
 * grows while one runs. Garbage does not count, so a script is refused only after a collection has failed to make room.
 */
public final class MemoryLimit {
    private static final long MAX_ARRAY_BYTES = Integer.MAX_VALUE - 16;
    private static final long UNMEASURED = Long.MAX_VALUE;

    private final Runtime runtime = Runtime.getRuntime();
    /** The rest of the heap is kept for the host, whatever the limit says. */
    private final long usableHeap = runtime.maxMemory() / 4 * 3;

    private long limitBytes = usableHeap;
    private long baseline = UNMEASURED;
    /** Spares a script that lives just under its limit a collection at every check. */
    private long collectAbove;

    public void setLimit(long bytes) {
        limitBytes = Math.min(bytes, usableHeap);
    }

    /** How far the heap has grown since the running script was first checked, garbage included. */
    public long growth() {
        long used = usedHeap();
        baseline = Math.min(baseline, used);
        return used - baseline;
    }

    /** Growth counts from here on. */
    public void startRun() {
        baseline = UNMEASURED;
    }

    void check(long bytesWanted) {
        if (bytesWanted > Math.min(limitBytes, MAX_ARRAY_BYTES)) {
            throw LuaError.outOfMemory();
        }
        if (fits(bytesWanted) || usedHeap() + bytesWanted < collectAbove) {
            return;
        }
        runtime.gc();
        if (!fits(bytesWanted)) {
            collectAbove = 0;
            throw LuaError.outOfMemory();
        }
        collectAbove = usedHeap() + limitBytes / 8;
    }

    private boolean fits(long bytesWanted) {
        long needed = growth() + bytesWanted;
        return needed <= limitBytes && baseline + needed <= usableHeap;
    }

    private long usedHeap() {
        return runtime.totalMemory() - runtime.freeMemory();
    }
}
