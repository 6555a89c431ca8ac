package dev.cinnabar.structures.array;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.array.Nodes.ITEMS;
import static dev.cinnabar.structures.array.Nodes.OCCUPIED;
import static dev.cinnabar.structures.array.Nodes.SLOT_BITS;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.structures.Mover;

/**
 * One thread's tool for radix trees from unsigned indexes to elements.
 *
 * <pre>
 * branch   head | occupied | links          see {@link Nodes}
 * link     the address of a branch with a smaller shift, or of one of the {@link Leaves}
 * </pre>
 *
 * <p>Every branch has two links or more, so levels at which nothing forks are skipped, and there are fewer branches than
 * leaves however far apart the indexes lie. A tree is at most 11 nodes deep. It is named by the place of its top link,
 * which is NULL when it is empty.
 */
final class Trie {
    private final Allocator allocator;
    private final Memory memory;
    private final Leaves leaves;

    Trie(Allocator allocator, Leaves leaves) {
        this.allocator = allocator;
        this.leaves = leaves;
        memory = allocator.memory();
    }

    /** The leaf that has an element at this index, or NULL. */
    long find(long top, long index) {
        long link = linkTo(top, index);
        return link == NULL ? NULL : memory.getAddress(link);
    }

    /** The place of the link to that leaf, or NULL. */
    long linkTo(long top, long index) {
        long link = top;
        for (long node; (node = memory.getAddress(link)) != NULL; ) {
            long head = memory.getLong(node);
            long occupied = Nodes.occupied(memory, node);
            int slot = Nodes.slot(head, index);
            if (!Nodes.covers(head, index) || !Nodes.has(occupied, slot)) {
                return NULL;
            } else if (Nodes.shift(head) == 0) {
                return link;
            }
            link = link(node, Nodes.rank(occupied, slot));
        }
        return NULL;
    }

    /** The lowest or the highest leaf that has an element from {@code low} to {@code high}, or NULL. */
    long firstWithin(long top, long low, long high, boolean ascending) {
        long node = memory.getAddress(top);
        if (node == NULL) {
            return NULL;
        }
        long head = memory.getLong(node);
        long occupied = Nodes.occupied(memory, node);
        long slots = occupied & Nodes.slotsWithin(head, low, high);
        if (Nodes.shift(head) == 0) {
            return slots == 0 ? NULL : node;
        }
        long leaf = NULL;
        while (slots != 0 && leaf == NULL) {
            int slot = Nodes.firstOf(slots, ascending);
            slots ^= 1L << slot;
            leaf = firstWithin(link(node, Nodes.rank(occupied, slot)), low, high, ascending);
        }
        return leaf;
    }

    /** Returns true if the index was empty. */
    boolean put(long top, long index, Item value) {
        long link = top;
        for (long node; (node = memory.getAddress(link)) != NULL; ) {
            long head = memory.getLong(node);
            if (!Nodes.covers(head, index)) {
                graft(link, index, value);
                return true;
            }
            long occupied = Nodes.occupied(memory, node);
            int slot = Nodes.slot(head, index);
            if (Nodes.shift(head) == 0) {
                memory.putAddress(link, leaves.put(node, slot, value));
                return !Nodes.has(occupied, slot);
            } else if (!Nodes.has(occupied, slot)) {
                graft(link, index, value);
                return true;
            }
            link = link(node, Nodes.rank(occupied, slot));
        }
        memory.putAddress(link, leaves.create(index, value));
        return true;
    }

    /** Puts a new leaf under the linked node if that covers the index, and otherwise beside it. */
    private void graft(long link, long index, Item value) {
        long node = memory.getAddress(link);
        long head = memory.getLong(node);
        long leaf = leaves.create(index, value);
        try {
            memory.putAddress(
                    link,
                    Nodes.covers(head, index) ? adopt(node, Nodes.slot(head, index), leaf) : fork(node, index, leaf));
        } catch (OutOfSpaceException e) {
            leaves.remove(leaf, Nodes.occupied(memory, leaf));
            throw e;
        }
    }

    /** A branch at the highest slot in which the node and the leaf's index differ. */
    private long fork(long node, long index, long leaf) {
        long other = memory.getLong(node);
        int highestDifference = Long.SIZE - 1 - Long.numberOfLeadingZeros(other ^ index);
        long head = Nodes.head(index, highestDifference / SLOT_BITS * SLOT_BITS);
        int leafRank = Long.compareUnsigned(index, other) < 0 ? 0 : 1;
        long branch = allocator.allocate(size(2));
        memory.putLong(branch, head);
        memory.putLong(branch + OCCUPIED, 1L << Nodes.slot(head, index) | 1L << Nodes.slot(head, other));
        memory.putAddress(link(branch, leafRank), leaf);
        memory.putAddress(link(branch, 1 - leafRank), node);
        return branch;
    }

    private long adopt(long oldBranch, int slot, long leaf) {
        long occupied = Nodes.occupied(memory, oldBranch);
        int count = Long.bitCount(occupied);
        int rank = Nodes.rank(occupied, slot);
        long branch = allocator.resize(oldBranch, size(count), size(count + 1));
        memory.copy(link(branch, rank), link(branch, rank + 1), (long) (count - rank) * ADDRESS_BYTES);
        memory.putAddress(link(branch, rank), leaf);
        memory.putLong(branch + OCCUPIED, occupied | 1L << slot);
        return branch;
    }

    /** Removes the elements from {@code low} to {@code high} of a tree that is not empty, and returns their number. */
    long remove(long top, long low, long high) {
        long node = memory.getAddress(top);
        long head = memory.getLong(node);
        long occupied = Nodes.occupied(memory, node);
        long slots = occupied & Nodes.slotsWithin(head, low, high);
        if (slots != 0 && Nodes.shift(head) == 0) {
            memory.putAddress(top, leaves.remove(node, slots));
            return Long.bitCount(slots);
        }
        long removed = 0;
        long emptied = 0;
        for (; slots != 0; slots &= slots - 1) {
            long link = link(node, Nodes.rank(occupied, Long.numberOfTrailingZeros(slots)));
            removed += remove(link, low, high);
            emptied |= memory.getAddress(link) == NULL ? Long.lowestOneBit(slots) : 0;
        }
        if (emptied != 0) {
            memory.putAddress(top, unlink(node, occupied, emptied));
        }
        return removed;
    }

    /** The links of the emptied slots are neighbours. Returns what takes the branch's place. */
    private long unlink(long branch, long occupied, long emptied) {
        int count = Long.bitCount(occupied);
        int gone = Long.bitCount(emptied);
        int rank = Nodes.rank(occupied, Long.numberOfTrailingZeros(emptied));
        memory.copy(link(branch, rank + gone), link(branch, rank), (long) (count - rank - gone) * ADDRESS_BYTES);
        if (count - gone > 1) {
            memory.putLong(branch + OCCUPIED, occupied & ~emptied);
            return allocator.resize(branch, size(count), size(count - gone));
        }
        long survivor = count == gone ? NULL : memory.getAddress(link(branch, 0));
        allocator.free(branch, size(count));
        return survivor;
    }

    /** Points the link of a tree that is not empty at a copy of it. */
    void detach(long top) {
        long node = memory.getAddress(top);
        if (Nodes.shift(memory.getLong(node)) == 0) {
            memory.putAddress(top, leaves.copy(node));
            return;
        }
        int count = Long.bitCount(Nodes.occupied(memory, node));
        long copy = leaves.duplicate(node, size(count));
        memory.putAddress(top, copy);
        for (int rank = 0; rank < count; rank++) {
            detach(link(copy, rank));
        }
    }

    /**
     * Shows the mover the leaf that covers this index, and the branches whose first leaf that is. Returns whether the top
     * is among them.
     */
    boolean relocate(long top, long index, Mover mover) {
        long node = memory.getAddress(top);
        long head = memory.getLong(node);
        if (Nodes.shift(head) == 0) {
            memory.putAddress(top, leaves.relocate(node, mover));
            return true;
        }
        long occupied = Nodes.occupied(memory, node);
        int rank = Nodes.rank(occupied, Nodes.slot(head, index));
        boolean first = relocate(link(node, rank), index, mover) && rank == 0;
        if (first) {
            memory.putAddress(top, mover.relocate(node, size(Long.bitCount(occupied))));
        }
        return first;
    }

    private static long link(long branch, int rank) {
        return branch + ITEMS + (long) rank * ADDRESS_BYTES;
    }

    private static long size(int links) {
        return link(0, links);
    }
}
