package dev.cinnabar.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.DebugSwitches;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.limits.Compaction;
import dev.cinnabar.commands.limits.Evictor;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Sweeper;
import dev.cinnabar.memory.Heap;
import dev.cinnabar.persistence.Saves;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.structures.Budget;

/** One loop's background work, done in slices between its commands: expiry, eviction, snapshots, loading, freeing and compaction. */
final class Housekeeping {
    private static final long TICK_MILLIS = 100;

    /** Waking up is most of what an idle server does. Dead keys still go within half a second. */
    private static final long IDLE_TICK_MILLIS = 334;

    private static final int TICKS_BEFORE_IDLE = 10;
    private static final long SECOND_MILLIS = 1000;
    private static final long SLICE_NANOS = 500_000;

    /** Small enough that a step is short even before the JIT has compiled it. */
    private static final int UNITS_PER_STEP = 64;

    private final Workspace workspace;
    private final Keyspace keys;
    private final Heap heap;
    private final Sweeper sweeper;
    private final Evictor evictor;
    private final Snapshots snapshots;
    private final Loading loading;
    private final Compaction compaction;
    /** The first loop also does the chores of the whole server. */
    private final boolean isFirst;

    private final DebugSwitches switches;
    private final Budget budget = new Budget();
    private long millisSinceChores;
    private long readsAtLastTick;
    private int quietTicks = TICKS_BEFORE_IDLE;
    private boolean releasing;

    Housekeeping(Workspace workspace, int loops) {
        this.workspace = workspace;
        keys = workspace.keys();
        snapshots = Snapshots.of(workspace.server());
        loading = Loading.of(workspace.server());
        switches = DebugSwitches.of(workspace.server());
        heap = workspace.server().store().heap();
        sweeper = new Sweeper(keys, workspace.loop().index(), loops);
        evictor = Evictor.of(workspace);
        isFirst = workspace.loop().index() == 0;
        compaction = Compaction.of(workspace.server());
    }

    long tickMillis() {
        return quietTicks < TICKS_BEFORE_IDLE ? TICK_MILLIS : IDLE_TICK_MILLIS;
    }

    /** Returns true once a second. */
    boolean tick() {
        if (switches.ticksPaused) {
            return false;
        }
        millisSinceChores += tickMillis();
        long reads = workspace.server().statistics().total(Counter.TOTAL_READS_PROCESSED);
        quietTicks = reads == readsAtLastTick ? Math.min(quietTicks + 1, TICKS_BEFORE_IDLE) : 0;
        readsAtLastTick = reads;
        sweeper.requestRound();
        evictor.requestCheck();
        if (isFirst) {
            compaction.tick(MILLISECONDS.toNanos(tickMillis()), quietTicks > 0);
            workspace.server().statistics().sample(heap.usedBytes());
        }
        if (millisSinceChores < SECOND_MILLIS) {
            return false;
        }
        millisSinceChores = 0;
        keys.allocator().flush();
        if (isFirst) {
            compaction.review();
            releasing = true;
            Saves.of(workspace.server()).tick();
        }
        return true;
    }

    /**
     * Sweeps without waiting for a tick, and runs the task once that round is over. It starts in the next millisecond, as a
     * key lives through that of its deadline.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    void sweepThen(Runnable task) {
        workspace.loop().executeAfter(1, () -> {
            sweeper.requestRound();
            afterSweep(task);
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void afterSweep(Runnable task) {
        if (sweeper.isBusy()) {
            workspace.loop().executeAfter(1, () -> afterSweep(task));
        } else {
            task.run();
        }
    }

    boolean isBusy() {
        return sweeper.isBusy()
                || evictor.isBusy()
                || !keys.garbage().isEmpty()
                || (isFirst && compaction.isBusy())
                || releasing
                || snapshots.hasWorkFor(keys)
                || loading.hasWorkFor(workspace.loop().index());
    }

    /** Whether requests may be waiting for this work. */
    boolean isPressing() {
        return evictor.isBusy() || (isFirst && compaction.isUrgent());
    }

    void work() {
        keys.readClock();
        boolean expiring = sweeper.isBusy();
        long start = System.nanoTime();
        long nanos;
        do {
            step();
            nanos = System.nanoTime() - start;
        } while (isBusy() && nanos < SLICE_NANOS);
        if (expiring) {
            workspace.counters().add(Counter.EXPIRE_CYCLE_NANOS, nanos);
        }
        workspace.server().latency().report(expiring ? "expire-cycle" : "housekeeping", nanos);
    }

    private void step() {
        if (sweeper.isBusy()) {
            sweeper.sweep(budget.refill(UNITS_PER_STEP));
            workspace.settle();
            keys.guard().releaseAll();
        }
        if (evictor.isBusy()) {
            evictor.catchUp();
        }
        snapshots.step(workspace, budget);
        loading.step(workspace.loop().index());
        keys.guard().releaseAll();
        if (isFirst && compaction.isBusy()) {
            compaction.step();
        }
        keys.garbage().collect(budget.refill(UNITS_PER_STEP));
        if (releasing && !heap.releaseSome()) {
            releasing = false;
            heap.markIdle(); // What stays unused until the next second goes back then.
        }
    }
}
