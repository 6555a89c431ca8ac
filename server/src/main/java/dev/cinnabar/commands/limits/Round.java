package dev.cinnabar.commands.limits;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Relocator;
import dev.cinnabar.memory.Evacuation;
import dev.cinnabar.memory.Heap;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import java.util.List;

/** One round of compaction, on one loop: choose the sparsest chunks, then walk all keys and move their blocks out. */
final class Round {
    private static final int UNITS_PER_STEP = 512;

    private final Keyspace keys;
    private final Counters counters;
    private final List<Workspace> loops;
    private final Evacuation evacuation;
    private final Budget budget = new Budget();
    private final Mover mover;
    private final Relocator relocator;
    private final long usedBytes;
    private boolean surveyed;

    Round(Workspace workspace, long mostMovedBytes) {
        Heap heap = workspace.server().store().heap();
        loops = workspace.server().workspaces();
        keys = workspace.keys();
        counters = workspace.counters();
        usedBytes = heap.usedBytes();
        evacuation = heap.evacuation(mostMovedBytes);
        mover = new Mover(keys.allocator(), evacuation, budget);
        relocator = new Relocator(keys, mover, budget);
    }

    /** Returns true when there is nothing more to do but {@link #end} it. */
    boolean step() {
        if (surveyed) {
            budget.refill(UNITS_PER_STEP);
            relocator.work();
            keys.guard().releaseAll();
            return relocator.isDone();
        }
        surveyed = evacuation.survey();
        if (surveyed) {
            keys.allocator().flush(); // At once, or blocks would be moved into its spares in the closed chunks.
            loops.forEach(other -> other.loop().execute(other.allocator()::flush));
        }
        return surveyed && evacuation.bytes() == 0;
    }

    /** The memory that it hopes to free. */
    long targetBytes() {
        return evacuation.bytes();
    }

    /** From 0 to about 1. */
    double progress() {
        return Math.min(1, (double) mover.shownBytes() / (double) Math.max(1, usedBytes));
    }

    void end() {
        evacuation.end();
        counters.add(Counter.ACTIVE_DEFRAG_HITS, mover.movedBlocks());
        counters.add(Counter.ACTIVE_DEFRAG_MISSES, mover.shownBlocks() - mover.movedBlocks());
    }
}
