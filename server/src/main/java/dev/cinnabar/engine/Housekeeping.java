package dev.cinnabar.engine;

import dev.cinnabar.commands.DebugSwitches;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Sweeper;
import dev.cinnabar.memory.Heap;
import dev.cinnabar.structures.Budget;

/** One loop's background work, done in slices between its commands: expiry, freeing, and giving memory back. */
final class Housekeeping {
    static final long TICK_MILLIS = 100;

    private static final int TICKS_PER_SECOND = (int) (1000 / TICK_MILLIS);
    private static final long SLICE_NANOS = 300_000;
    private static final int UNITS_PER_STEP = 1000;

    private final Workspace workspace;
    private final Keyspace keys;
    private final Heap heap;
    private final Sweeper sweeper;
    private final DebugSwitches switches;
    private final Budget budget = new Budget();
    private int ticks;
    private boolean releasing;

    Housekeeping(Workspace workspace, int loops) {
        this.workspace = workspace;
        keys = workspace.keys();
        switches = DebugSwitches.of(workspace.server());
        heap = workspace.server().store().heap();
        sweeper = new Sweeper(keys, workspace.loop().index(), loops);
    }

    /** Returns true once a second. */
    boolean tick() {
        if (switches.ticksPaused) {
            return false;
        }
        sweeper.requestRound();
        if (workspace.loop().index() == 0) {
            workspace.server().statistics().sample(heap.usedBytes());
        }
        if (++ticks % TICKS_PER_SECOND != 0) {
            return false;
        }
        keys.allocator().flush();
        if (workspace.loop().index() == 0) {
            releasing = true;
        }
        return true;
    }

    boolean isBusy() {
        return sweeper.isBusy() || !keys.garbage().isEmpty() || releasing;
    }

    void work() {
        keys.readClock();
        long end = System.nanoTime() + SLICE_NANOS;
        do {
            step();
        } while (isBusy() && System.nanoTime() < end);
    }

    private void step() {
        if (sweeper.isBusy()) {
            sweeper.sweep(budget.refill(UNITS_PER_STEP));
            workspace.settle();
            keys.guard().releaseAll();
        }
        keys.garbage().collect(budget.refill(UNITS_PER_STEP));
        if (releasing && !heap.releaseSome()) {
            releasing = false;
            heap.markIdle(); // What stays unused until the next second goes back then.
        }
    }
}
