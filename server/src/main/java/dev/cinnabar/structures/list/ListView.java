package dev.cinnabar.structures.list;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;

/**
 * One thread's view of a list. The payload is a {@link Block} while the list is packed, and then the root of a
 * {@link Chain}; the owner remembers which.
 *
 * <p>An edit never changes the form; {@link #expect} and {@link #packIfShrunk} do, where a command knows that Redis looks
 * at the limits. Ranks must be within the list.
 */
public final class ListView {
    /** Packing waits until half the limit is free, so that a list on the boundary does not go back and forth. */
    private static final int SHRUNK_PARTS = 2;

    private static final int FIRST_DRAFT_BYTES = 1024;

    private final Allocator allocator;
    private final Memory memory;
    private final Block packed;
    private final SoleBlock soleBlock;
    private final Chain chain;
    private final Placement placement;
    private final Element element;
    private final ListCursor cursor;
    private Payload payload;
    private boolean chained;

    public ListView(Allocator allocator) {
        this.allocator = allocator;
        this.memory = allocator.memory();
        payload = new LoosePayload(allocator);
        packed = new Block(memory, payload);
        soleBlock = new SoleBlock(packed);
        chain = new Chain(allocator);
        placement = new Placement(chain);
        element = new Element(memory);
        cursor = new ListCursor(memory, soleBlock);
    }

    /** For load-ahead, without a lock: notes the lines at both ends of what may be a packed list. */
    public static void guessEnds(Memory memory, long payload, Prefetcher lines) {
        Block.guessEnds(memory, payload, lines);
    }

    /** The payload that a list of this one element takes. */
    public int bytesToHold(Slice bytes) {
        return Math.addExact(Block.HEADER_BYTES, element.of(bytes).storedBytes());
    }

    /** Makes the payload an empty, packed list. */
    public ListView create(Payload value) {
        payload = value;
        chained = false;
        if (payload.length() < Block.HEADER_BYTES) {
            payload.resize(Block.HEADER_BYTES);
        }
        packed.format(payload);
        return this;
    }

    public ListView open(Payload value, boolean isChained) {
        payload = value;
        chained = isChained;
        if (chained) {
            chain.at(payload.address());
        } else {
            packed.open(payload);
        }
        return this;
    }

    public boolean isChained() {
        return chained;
    }

    public long size() {
        return blocks().size();
    }

    public int blockCount() {
        return blocks().count();
    }

    public int sizeOfBlock(int index) {
        return blocks().open(index).count();
    }

    /** Where the {@link Entries} of a block start. */
    public long entriesOfBlock(int index) {
        return blocks().open(index).start();
    }

    public int bytesOfBlock(int index) {
        return blocks().open(index).entryBytes();
    }

    /** Whether the block was made for one element that is over the limits. */
    public boolean isOversized(int index) {
        return chained && chain.isOversized(index) && sizeOfBlock(index) == 1;
    }

    public ListCursor cursor(long rank, End towards) {
        return cursor.start(blocks(), rank, towards);
    }

    /** A cursor that walks inwards from one end. */
    public ListCursor cursor(End from) {
        return cursor.start(blocks(), from);
    }

    /** Comes before elements are added or replaced, and makes a chain of the list if they might not fit one block. */
    public void expect(long elements, long textBytes, BlockLimits limits) {
        if (!chained && !limits.allow(packed.count() + elements, packed.entryBytes() + textBytes)) {
            unpack(limits);
        }
    }

    public void push(End end, Slice bytes, BlockLimits limits) {
        if (chained) {
            placement.within(limits).push(end, element.of(bytes));
        } else {
            packed.push(end, element.of(bytes));
        }
    }

    /** Inserts on one side of the element with this rank. */
    public void insert(long rank, End side, Slice bytes, BlockLimits limits) {
        if (chained) {
            placement.within(limits).insert(rank, side, element.of(bytes));
        } else {
            packed.insert(packed.seek((int) (side == End.LEFT ? rank : rank + 1)), element.of(bytes));
        }
    }

    public void replace(long rank, Slice bytes, BlockLimits limits) {
        if (chained) {
            placement.within(limits).replace(rank, element.of(bytes));
        } else {
            packed.replace((int) rank, element.of(bytes));
        }
    }

    /** Removes this many elements, at most all, from one end. */
    public void remove(End from, long count) {
        if (!chained) {
            packed.remove(from, (int) count);
            return;
        }
        Block outermost = chain.open(chain.inwards(from, 0));
        if (count < outermost.count()) {
            outermost.remove(from, (int) count);
            chain.settleEnd(from, -count);
        } else {
            removeBlocks(from, count);
        }
    }

    private void removeBlocks(End from, long count) {
        Blocks blocks = chain;
        int visited = 0;
        for (long left = count; left > 0; visited++) {
            Block block = blocks.open(blocks.inwards(from, visited));
            int taken = (int) Math.min(left, block.count());
            block.remove(from, taken);
            left -= taken;
        }
        settle(from, visited, count);
    }

    /** Removes up to {@code most} matches, those nearest to one end. Returns how many. */
    public long removeMatches(Slice bytes, End from, long most) {
        element.of(bytes);
        Blocks blocks = blocks();
        long removed = 0;
        int visited = 0;
        for (int count = blocks.count(); visited < count && removed < most; visited++) {
            removed += blocks.open(blocks.inwards(from, visited)).removeMatches(element, from, most - removed);
        }
        settle(from, visited, removed);
        return removed;
    }

    public void packIfShrunk(BlockLimits limits) {
        packIfWithin(SHRUNK_PARTS, limits);
    }

    /** For a list that is built as a whole: after {@link #create}, and before {@link #finish}. */
    public void append(Slice bytes, BlockLimits limits) {
        if (!chained && packed.count() == 0) {
            payload.resize(FIRST_DRAFT_BYTES);
            create(payload);
        }
        if (!chained && !limits.allowAdding(element.of(bytes), packed)) {
            unpack(limits);
        }
        push(End.RIGHT, bytes, limits);
    }

    /** Appends so many {@link Entries} as they are, unless they are too much for one block. Returns whether it did. */
    public boolean appendEntries(Slice entries, int count, BlockLimits limits) {
        if (!limits.allow(count, entries.length())) {
            return false;
        }
        if (!chained && packed.count() == 0) {
            payload.resize(Block.HEADER_BYTES + entries.length());
            create(payload);
        }
        int index = blockCount() - 1;
        Block block = blocks().open(index);
        if (!limits.allow((long) block.count() + count, (long) block.entryBytes() + entries.length())) {
            if (!chained) {
                unpack(limits);
            }
            block = chain.add(++index, entries.length());
        }
        block.append(entries, count);
        blocks().settle(index, index, count);
        return true;
    }

    /** Such a list is not on its way up or down, so it is packed if it fits at all, and keeps no slack. */
    public void finish(BlockLimits limits) {
        packIfWithin(1, limits);
        if (!chained) {
            packed.seal();
        }
    }

    /** The memory that the payload points to. */
    public long usedBytes() {
        return chained ? chain.usedBytes() : 0;
    }

    /** Frees what the payload points to until the budget is spent, and tells whether that is done. */
    public boolean release(Budget budget) {
        return !chained || chain.release(budget);
    }

    public long relocate(long cursor, Mover mover) {
        return chained ? chain.relocate(cursor, mover) : 0;
    }

    /** Gives a payload that holds a copy of this one's bytes blocks of its own. */
    public void copyBlocksTo(Payload target) {
        if (chained) {
            Chain copy = new Chain(allocator).at(target.address());
            copy.format(chain.setting());
            for (int index = 0; index < chain.count(); index++) {
                copy.appendCopy(chain.open(index));
                copy.setOversized(index, chain.isOversized(index));
            }
        }
    }

    private void unpack(BlockLimits limits) {
        long root = allocator.allocate(Chain.ROOT_BYTES);
        chain.at(root).format(limits.setting());
        try {
            if (packed.count() > 0) {
                chain.appendCopy(packed);
            }
            payload.resize(Chain.ROOT_BYTES);
            memory.copy(root, payload.address(), Chain.ROOT_BYTES);
        } catch (OutOfSpaceException e) {
            chain.release(Budget.unlimited());
            throw e;
        } finally {
            allocator.free(root, Chain.ROOT_BYTES);
        }
        open(payload, true);
    }

    private void packIfWithin(int parts, BlockLimits limits) {
        if (!chained || chain.count() != 1 || chain.isOversized(0) || !limits.hasRoomToSpare(chain.open(0), parts)) {
            return;
        }
        long root = allocator.allocate(Chain.ROOT_BYTES);
        memory.copy(payload.address(), root, Chain.ROOT_BYTES);
        try {
            payload.resize(Block.HEADER_BYTES + chain.open(0).entryBytes());
            Block last = chain.at(root).open(0);
            create(payload);
            packed.append(last.start(), last.end(), last.count());
            chain.release(Budget.unlimited());
        } finally {
            allocator.free(root, Chain.ROOT_BYTES);
        }
    }

    private void settle(End from, int visited, long removed) {
        if (removed > 0) {
            Blocks blocks = blocks();
            int outer = blocks.inwards(from, 0);
            int inner = blocks.inwards(from, visited - 1);
            blocks.settle(Math.min(outer, inner), Math.max(outer, inner), -removed);
        }
    }

    private Blocks blocks() {
        return chained ? chain : soleBlock;
    }
}
