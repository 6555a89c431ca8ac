package dev.cinnabar.structures.list;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;

/**
 * The large form: blocks, none of them empty, listed in order in a ring of slots.
 *
 * <pre>
 * root  ring:8 size:8 blockBytes:8 slots:4 head:4 count:4 setting:4      slots is a power of two
 * slot  block:8 position:8 length:4 oversized:1
 * </pre>
 *
 * A block's position is the rank of its first element plus an arbitrary origin, the position of block 0. So a rank is
 * found by binary search, and a change in one block renumbers only the blocks between it and the nearer end: none, for a
 * push or a pop. As in Redis, a chain keeps to the limits that were set when it was made.
 */
final class Chain implements Blocks {
    private static final int RING = 0;
    private static final int SIZE = 8;
    private static final int BLOCK_BYTES = 16;
    private static final int SLOTS = 24;
    private static final int HEAD = 28;
    private static final int COUNT = 32;
    private static final int SETTING = 36;
    static final int ROOT_BYTES = 40;

    private static final int BLOCK = 0;
    private static final int POSITION = 8;
    private static final int LENGTH = 16;
    private static final int OVERSIZED = 20;
    private static final long SLOT_BYTES = 21;
    private static final int FEWEST_SLOTS = 4;

    private final Allocator allocator;
    private final Memory memory;
    private final Payload openBytes = new OpenSlot();
    private final Block block;
    private long root;
    private long openSlot;

    Chain(Allocator allocator) {
        this.allocator = allocator;
        this.memory = allocator.memory();
        this.block = new Block(memory, openBytes);
    }

    Chain at(long address) {
        root = address;
        return this;
    }

    /** Makes the root an empty chain, whatever it held. */
    void format(int setting) {
        memory.fill(root, ROOT_BYTES, 0);
        memory.putInt(root + SETTING, setting);
    }

    /** That of {@link BlockLimits}. */
    int setting() {
        return memory.getInt(root + SETTING);
    }

    /** Whether the block was made for one element that is over the limits. */
    boolean isOversized(int index) {
        return memory.getByte(slot(index) + OVERSIZED) != 0;
    }

    void setOversized(int index, boolean oversized) {
        memory.putByte(slot(index) + OVERSIZED, oversized ? 1 : 0);
    }

    @Override
    public long size() {
        return memory.getLong(root + SIZE);
    }

    @Override
    public int count() {
        return memory.getInt(root + COUNT);
    }

    @Override
    public Block open(int index) {
        openSlot = slot(index);
        return block.open(openBytes);
    }

    @Override
    public int indexOf(long rank) {
        long wanted = position(0) + rank;
        int low = 0;
        int high = count() - 1;
        // Most ranks are at the ends.
        if (position(high) <= wanted) {
            return high;
        }
        if (position(1) > wanted) {
            return 0;
        }
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (position(middle) <= wanted) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public long firstRank(int index) {
        return position(index) - position(0);
    }

    /** Also frees the blocks that became empty. */
    @Override
    public void settle(int first, int last, long growth) {
        memory.putLong(root + SIZE, size() + growth);
        int count = count();
        int freed = last < count - 1 - first ? renumberLeftwards(last) : renumberRightwards(first);
        if (freed > 0) {
            memory.putInt(root + COUNT, count - freed);
            if (count() < slots() / 4 && slots() > FEWEST_SLOTS) {
                resizeRing(4 * Integer.highestOneBit(count()));
            }
        }
    }

    /** {@link #settle} for a change in the block at one end, which was not empty and still is not. */
    void settleEnd(End end, long growth) {
        memory.putLong(root + SIZE, size() + growth);
        if (end == End.LEFT) {
            memory.putLong(slot(0) + POSITION, position(0) - growth);
        }
    }

    /** Opens a new, empty block with this index and this much room. The caller fills it and then settles. */
    Block add(int index, int entryBytes) {
        int count = count();
        if (count == slots()) {
            resizeRing(2 * count);
        }
        int length = Math.addExact(Block.HEADER_BYTES, entryBytes);
        long address = allocator.allocate(length);
        if (index < count - index) {
            turnRing(-1);
            for (int i = 0; i < index; i++) {
                moveSlot(i + 1, i);
            }
        } else {
            for (int i = count; i > index; i--) {
                moveSlot(i - 1, i);
            }
        }
        memory.putInt(root + COUNT, count + 1);
        setOversized(index, false);
        openSlot = slot(index);
        record(address, 0, length);
        return block.format(openBytes);
    }

    /** Adds a block that holds a copy of these entries. The caller settles. */
    void addCopy(int index, long from, long to, int count) {
        add(index, (int) (to - from)).append(from, to, count);
    }

    /** Adds a copy of a block that is not in this chain at the right end, and settles. */
    void appendCopy(Block source) {
        int index = count();
        addCopy(index, source.start(), source.end(), source.count());
        settle(index, index, source.count());
    }

    /** The memory outside the root. */
    long usedBytes() {
        return memory.getLong(root + BLOCK_BYTES) + (slots() == 0 ? 0 : Allocator.capacity(slots() * SLOT_BYTES));
    }

    /** Frees blocks until the budget is spent, and tells whether nothing is left. */
    boolean release(Budget budget) {
        for (int last = count() - 1; last >= 0; last--) {
            if (budget.isSpent()) {
                return false;
            }
            free(last);
            memory.putInt(root + COUNT, last);
            budget.spend(1);
        }
        freeRing();
        format(setting());
        return true;
    }

    /** Shows the mover the block before the cursor. Going leftwards, a walk misses nothing of a queue that is being read. */
    long relocate(long cursor, Mover mover) {
        if (cursor == 0) {
            memory.putLong(root + RING, mover.relocate(memory.getLong(root + RING), slots() * SLOT_BYTES));
            return count();
        }
        int index = (int) Math.min(cursor, count()) - 1;
        long slot = slot(index);
        memory.putLong(slot + BLOCK, mover.relocate(memory.getLong(slot + BLOCK), memory.getInt(slot + LENGTH)));
        return index;
    }

    private int renumberLeftwards(int last) {
        long position = position(last + 1);
        int freed = 0;
        for (int i = last; i >= 0; i--) {
            int elements = open(i).count();
            position -= elements;
            freed += renumber(i, elements, i + freed, position);
        }
        turnRing(freed);
        return freed;
    }

    private int renumberRightwards(int first) {
        long position = first == 0 ? 0 : position(first - 1) + open(first - 1).count();
        int freed = 0;
        for (int i = first, count = count(); i < count; i++) {
            int elements = open(i).count();
            freed += renumber(i, elements, i - freed, position);
            position += elements;
        }
        return freed;
    }

    /** Returns the number of blocks freed. */
    private int renumber(int index, int elements, int newIndex, long position) {
        if (elements == 0) {
            free(index);
            return 1;
        }
        if (newIndex != index) {
            moveSlot(index, newIndex);
        }
        memory.putLong(slot(newIndex) + POSITION, position);
        return 0;
    }

    private void free(int index) {
        openSlot = slot(index);
        int length = memory.getInt(openSlot + LENGTH);
        allocator.free(memory.getLong(openSlot + BLOCK), length);
        record(Memory.NULL, length, 0);
    }

    private void record(long address, int oldLength, int length) {
        long growth =
                (length == 0 ? 0 : Allocator.capacity(length)) - (oldLength == 0 ? 0 : Allocator.capacity(oldLength));
        memory.putLong(root + BLOCK_BYTES, memory.getLong(root + BLOCK_BYTES) + growth);
        memory.putLong(openSlot + BLOCK, address);
        memory.putInt(openSlot + LENGTH, length);
    }

    private void resizeRing(int wanted) {
        int slots = Math.max(wanted, FEWEST_SLOTS);
        long ring = allocator.allocate(slots * SLOT_BYTES);
        if (count() > 0) {
            int beforeWrap = Math.min(count(), slots() - memory.getInt(root + HEAD));
            memory.copy(slot(0), ring, beforeWrap * SLOT_BYTES);
            memory.copy(slot(beforeWrap), ring + beforeWrap * SLOT_BYTES, (count() - beforeWrap) * SLOT_BYTES);
        }
        freeRing();
        memory.putLong(root + RING, ring);
        memory.putInt(root + SLOTS, slots);
        memory.putInt(root + HEAD, 0);
    }

    private void freeRing() {
        if (slots() > 0) {
            allocator.free(memory.getLong(root + RING), slots() * SLOT_BYTES);
        }
    }

    private void turnRing(int steps) {
        memory.putInt(root + HEAD, (memory.getInt(root + HEAD) + steps) & (slots() - 1));
    }

    private void moveSlot(int from, int to) {
        memory.copy(slot(from), slot(to), SLOT_BYTES);
    }

    private long position(int index) {
        return memory.getLong(slot(index) + POSITION);
    }

    private long slot(int index) {
        return memory.getLong(root + RING) + ((memory.getInt(root + HEAD) + index) & (slots() - 1)) * SLOT_BYTES;
    }

    private int slots() {
        return memory.getInt(root + SLOTS);
    }

    private final class OpenSlot implements Payload {
        @Override
        public long address() {
            return memory.getLong(openSlot + BLOCK);
        }

        @Override
        public int length() {
            return memory.getInt(openSlot + LENGTH);
        }

        @Override
        public void resize(int length) {
            record(allocator.resize(address(), length(), length), length(), length);
        }
    }
}
