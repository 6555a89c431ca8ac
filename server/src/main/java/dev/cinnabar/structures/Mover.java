package dev.cinnabar.structures;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Evacuation;
import dev.cinnabar.memory.OutOfSpaceException;

/** Moves the blocks that it is shown out of the chunks of one {@link Evacuation}. One thread's tool. */
public final class Mover {
    private static final int BYTES_COPIED_PER_UNIT = 256;

    private final Allocator allocator;
    private final Evacuation evacuation;
    private final Budget budget;
    private long shownBytes;
    private long shownBlocks;
    private long movedBlocks;

    /** All its work is charged to the budget. */
    public Mover(Allocator allocator, Evacuation evacuation, Budget budget) {
        this.allocator = allocator;
        this.evacuation = evacuation;
        this.budget = budget;
    }

    public long shownBytes() {
        return shownBytes;
    }

    public long shownBlocks() {
        return shownBlocks;
    }

    public long movedBlocks() {
        return movedBlocks;
    }

    /** Returns the block's address from now on. The old block may be gone. */
    public long relocate(long block, long size) {
        return wants(block, size) ? move(block, size) : block;
    }

    /** The first half of {@link #relocate}, for an owner that has to prepare for a move. */
    public boolean wants(long block, long size) {
        budget.spend(1);
        shownBytes += size;
        shownBlocks++;
        return size <= Evacuation.LARGEST_BLOCK_BYTES && evacuation.covers(block);
    }

    /** Leaves the block where it is if there is no memory for it elsewhere. */
    public long move(long block, long size) {
        budget.spend(1 + size / BYTES_COPIED_PER_UNIT);
        long moved;
        try {
            moved = allocator.allocate(size);
        } catch (OutOfSpaceException e) {
            return block;
        }
        allocator.memory().copy(block, moved, size);
        allocator.free(block, size);
        movedBlocks++;
        return moved;
    }
}
