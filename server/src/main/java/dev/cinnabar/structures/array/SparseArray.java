package dev.cinnabar.structures.array;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import org.jspecify.annotations.Nullable;

/**
 * One thread's reusable view of an array: strings at any unsigned 64-bit indexes, where the gaps cost nothing.
 *
 * <pre>
 * root   the top link of a {@link Trie} | elements:40 | bytes of the trie:40 | next insert:64 | slice bits:8
 * </pre>
 *
 * <p>All indexes and lengths are unsigned. The last two fields are only kept for commands.
 */
public final class SparseArray {
    /** One below the largest number, so that a length fits too. */
    public static final long LAST_INDEX = -2;

    private static final int COUNT = ADDRESS_BYTES;
    private static final int BYTES = COUNT + ADDRESS_BYTES;
    private static final int NEXT_INSERT = BYTES + ADDRESS_BYTES;
    private static final int SLICE_BITS = NEXT_INSERT + Long.BYTES;
    public static final int ROOT_BYTES = SLICE_BITS + 1;

    private static final int INDEXES_PER_RELEASE = 1024;

    private final Allocator allocator;
    private final Memory memory;
    private final Leaves leaves;
    private final Trie trie;
    private final ArrayCursor cursor;
    private long root;

    public SparseArray(Allocator allocator) {
        this.allocator = allocator;
        memory = allocator.memory();
        leaves = new Leaves(allocator);
        trie = new Trie(allocator, leaves);
        cursor = new ArrayCursor(memory, trie, leaves);
    }

    /** The view holds until the payload moves. */
    public SparseArray open(Payload value) {
        root = value.address();
        return this;
    }

    /** Makes the payload an empty array. The size of a slice is a power of two. */
    public SparseArray create(Payload value, int sliceSize) {
        value.resize(ROOT_BYTES);
        open(value);
        memory.fill(root, ROOT_BYTES, 0);
        memory.putByte(root + SLICE_BITS, Integer.numberOfTrailingZeros(sliceSize));
        return this;
    }

    public long count() {
        return memory.getAddress(root + COUNT);
    }

    /** The memory that the root points to. */
    public long bytes() {
        return memory.getAddress(root + BYTES);
    }

    /** The highest index in use plus one. It ends a walk. */
    public long length() {
        return walk(LAST_INDEX, 0).next() ? cursor.index() + 1 : 0;
    }

    public long nextInsert() {
        return memory.getLong(root + NEXT_INSERT);
    }

    public void setNextInsert(long index) {
        memory.putLong(root + NEXT_INSERT, index);
    }

    public int sliceSize() {
        return 1 << memory.getByte(root + SLICE_BITS);
    }

    /** The view's one cursor, standing on this element. Null for a gap. */
    public @Nullable ArrayCursor get(long index) {
        long leaf = trie.find(root, index);
        return leaf == NULL ? null : cursor.standAt(leaf, index);
    }

    /** The view's one cursor, about to go from one index to another in either direction, both included. */
    public ArrayCursor walk(long from, long to) {
        return cursor.start(root, from, to);
    }

    /** Returns true if the index was empty. */
    public boolean set(long index, Item value) {
        long balance = allocator.balanceBytes();
        boolean added = trie.put(root, index, value);
        account(added ? 1 : 0, balance);
        return added;
    }

    /** Sets each in turn. Neighbours in ascending order go in together, with one move of their leaf. */
    public void setAll(long[] indexes, Item[] values, int count) {
        for (int next = 0; next < count; ) {
            set(indexes[next], values[next]);
            long link = trie.linkTo(root, indexes[next++]);
            long balance = allocator.balanceBytes();
            int end = leaves.extend(link, indexes, values, next, count);
            account(end - next, balance);
            next = end;
        }
    }

    /** Empties the indexes from one to another, in either order, and returns how many were in use. */
    public long remove(long from, long to) {
        if (count() == 0) {
            return 0;
        }
        long balance = allocator.balanceBytes();
        long removed = Long.compareUnsigned(from, to) <= 0 ? trie.remove(root, from, to) : trie.remove(root, to, from);
        account(-removed, balance);
        return removed;
    }

    /** Leaves this array empty. The other must be so before. */
    public void moveElementsTo(SparseArray other) {
        memory.copy(root, other.root, NEXT_INSERT);
        memory.fill(root, NEXT_INSERT, 0);
    }

    /** Frees elements until the budget is spent. Returns true when none is left. */
    public boolean release(Budget budget) {
        while (walk(0, LAST_INDEX).next()) {
            budget.spend(remove(0, cursor.index() | (INDEXES_PER_RELEASE - 1)));
            if (budget.isSpent()) {
                break;
            }
        }
        return count() == 0;
    }

    /** Gives a root that was copied from another's its own elements. */
    public void detach() {
        trie.detach(root);
    }

    /** One step of a walk for compaction, from position 0 back to 0. */
    public long relocate(long position, Mover mover) {
        if (!walk(position, LAST_INDEX).next()) {
            return 0;
        }
        trie.relocate(root, cursor.index(), mover);
        return (cursor.index() | Nodes.LAST_SLOT) + 1;
    }

    private void account(long addedElements, long balanceBefore) {
        memory.putAddress(root + COUNT, count() + addedElements);
        memory.putAddress(root + BYTES, bytes() + allocator.balanceBytes() - balanceBefore);
    }
}
