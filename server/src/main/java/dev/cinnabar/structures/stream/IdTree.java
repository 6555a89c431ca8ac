package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/**
 * One thread's tool for B+trees from IDs to addresses. It indexes a stream's blocks and its pending entries.
 *
 * <pre>
 * root   chain of leaves | top node | size | number of nodes        all zero when empty
 * node   links (leaves only) | count | capacity | is a leaf | slots
 * slot   ID | address
 * </pre>
 *
 * <p>An inner slot's ID is at most every ID below it, and greater than every ID below the slot before. No node is empty.
 * A lone leaf starts small and doubles; all other nodes have {@value #FANOUT} slots. IDs mostly arrive in order, so a
 * node at the right edge splits off only its last slot and leaves a full node behind.
 *
 * <p>A <i>position</i> names one slot of a leaf, or is NULL. It holds until the tree gains or loses an ID.
 */
final class IdTree {
    private static final int TOP = Chain.BYTES;
    private static final int SIZE = TOP + ADDRESS_BYTES;
    private static final int NODES = SIZE + Long.BYTES;
    static final int ROOT_BYTES = NODES + Long.BYTES;

    private static final int COUNT = Chain.BYTES;
    private static final int CAPACITY = COUNT + 1;
    private static final int IS_LEAF = CAPACITY + 1;
    private static final int SLOTS = IS_LEAF + 1;
    private static final int SLOT_BYTES = StreamId.BYTES + ADDRESS_BYTES;

    private static final int FANOUT = 32;
    private static final int FIRST_CAPACITY = 2;
    private static final int MERGE_UP_TO = 3 * FANOUT / 4;
    private static final int STRIDE = 5;
    private static final int INDEX_BITS = 8;

    private final Allocator allocator;
    private final Memory memory;
    private final Chain leaves;
    private final StreamId bound = new StreamId();

    IdTree(Allocator allocator) {
        this.allocator = allocator;
        memory = allocator.memory();
        leaves = new Chain(memory, 0);
    }

    long size(long root) {
        return memory.getLong(root + SIZE);
    }

    long nodes(long root) {
        return memory.getLong(root + NODES);
    }

    long bytes(long root) {
        return nodes(root) == 0 ? 0 : nodes(root) * Allocator.capacity(nodeBytes(capacity(top(root))));
    }

    long first(long root) {
        return leaves.first(root) << INDEX_BITS;
    }

    long last(long root) {
        return lastIn(leaves.last(root));
    }

    long next(long position) {
        long leaf = position >>> INDEX_BITS;
        return indexOf(position) + 1 < count(leaf) ? position + 1 : leaves.next(leaf) << INDEX_BITS;
    }

    long previous(long position) {
        return indexOf(position) > 0 ? position - 1 : lastIn(leaves.previous(position >>> INDEX_BITS));
    }

    /** The position of the greatest ID that is at most {@code id}. */
    long floor(long root, StreamId id) {
        long node = top(root);
        if (node == NULL) {
            return NULL;
        }
        while (!isLeaf(node)) {
            node = child(node, Math.max(floorIndex(node, id), 0));
        }
        int index = floorIndex(node, id);
        return index < 0 ? lastIn(leaves.previous(node)) : node << INDEX_BITS | index;
    }

    /** The position of the least ID that is at least {@code id}. */
    long ceiling(long root, StreamId id) {
        long floor = floor(root, id);
        if (floor == NULL) {
            return first(root);
        }
        return id.compareTo(memory, slotAt(floor)) == 0 ? floor : next(floor);
    }

    /** The address filed under this ID, or NULL. */
    long find(long root, StreamId id) {
        long floor = floor(root, id);
        return floor != NULL && id.compareTo(memory, slotAt(floor)) == 0 ? value(floor) : NULL;
    }

    long value(long position) {
        return memory.getAddress(slotAt(position) + StreamId.BYTES);
    }

    void setValue(long position, long value) {
        memory.putAddress(slotAt(position) + StreamId.BYTES, value);
    }

    /** Adds an ID that is not in the tree. Nodes split on the way down, so running out of memory does no harm. */
    void add(long root, StreamId id, long value) {
        long node = topWithRoom(root);
        while (!isLeaf(node)) {
            int index = floorIndex(node, id);
            if (index < 0) {
                index = 0;
                id.store(memory, slot(node, 0));
            }
            if (count(child(node, index)) == FANOUT) {
                split(root, node, index, id);
                index = floorIndex(node, id);
            }
            node = child(node, index);
        }
        insertSlot(node, floorIndex(node, id) + 1, id, value);
        adjust(root + SIZE, 1);
    }

    /** Adds a block that nothing else refers to, and frees it if the tree cannot grow. */
    void addOwned(long root, StreamId id, long block, long blockBytes) {
        try {
            add(root, id, block);
        } catch (OutOfSpaceException e) {
            allocator.free(block, blockBytes);
            throw e;
        }
    }

    /** Returns the address that was filed under this ID, or NULL. */
    long remove(long root, StreamId id) {
        long top = top(root);
        long value = top == NULL ? NULL : removeBelow(root, top, id);
        if (value != NULL) {
            adjust(root + SIZE, -1);
            while (top != NULL && count(top) <= (isLeaf(top) ? 0 : 1)) {
                long below = count(top) == 0 ? NULL : child(top, 0);
                free(root, top);
                top = below;
            }
            memory.putAddress(root + TOP, top);
        }
        return value;
    }

    /** Removes whole leaves, handing their addresses to {@code disposal}. Returns true once the tree is empty. */
    boolean drain(long root, Budget budget, LongConsumer disposal) {
        for (long leaf; (leaf = leaves.last(root)) != NULL && !budget.isSpent(); ) {
            int count = count(leaf);
            for (int i = 0; i < count; i++) {
                disposal.accept(child(leaf, i));
            }
            budget.spend(count);
            memory.putByte(leaf + COUNT, 1);
            adjust(root + SIZE, 1 - count);
            remove(root, bound.load(memory, slot(leaf, 0)));
        }
        return size(root) == 0;
    }

    /**
     * Shows the mover the nodes down to the leaf for {@code from}, and files under each ID there what {@code visitor} makes of
     * its address. Then it sets {@code from} to the next leaf's first ID, or returns true if there is none.
     */
    boolean relocateLeaf(long root, StreamId from, Mover mover, LongUnaryOperator visitor) {
        if (top(root) == NULL) {
            return true;
        }
        long node = relocateNode(root + TOP, mover);
        while (!isLeaf(node)) {
            node = relocateNode(slot(node, Math.max(floorIndex(node, from), 0)) + StreamId.BYTES, mover);
        }
        leaves.follow(root, node);
        for (int index = 0; index < count(node); index++) {
            memory.putAddress(slot(node, index) + StreamId.BYTES, visitor.applyAsLong(child(node, index)));
        }
        long next = leaves.next(node);
        if (next != NULL) {
            from.load(memory, slot(next, 0));
        }
        return next == NULL;
    }

    private long relocateNode(long reference, Mover mover) {
        long node = memory.getAddress(reference);
        long moved = mover.relocate(node, nodeBytes(capacity(node)));
        memory.putAddress(reference, moved);
        return moved;
    }

    private long topWithRoom(long root) {
        long top = top(root);
        if (top != NULL && count(top) < capacity(top)) {
            return top;
        }
        long roomy;
        if (top != NULL && capacity(top) == FANOUT) {
            roomy = allocate(root, FANOUT, false);
            insertSlot(roomy, 0, bound.load(memory, slot(top, 0)), top);
        } else {
            roomy = allocate(root, top == NULL ? FIRST_CAPACITY : 2 * capacity(top), true);
            leaves.append(root, roomy);
            if (top != NULL) {
                moveSlots(top, 0, roomy);
                free(root, top);
            }
        }
        memory.putAddress(root + TOP, roomy);
        return roomy;
    }

    private void split(long root, long parent, int index, StreamId arriving) {
        long left = child(parent, index);
        long right = allocate(root, FANOUT, isLeaf(left));
        boolean atRightEdge = index == count(parent) - 1 && arriving.compareTo(memory, slot(left, FANOUT - 1)) > 0;
        moveSlots(left, atRightEdge ? FANOUT - 1 : FANOUT / 2, right);
        if (isLeaf(left)) {
            leaves.insertAfter(root, left, right);
        }
        insertSlot(parent, index + 1, bound.load(memory, slot(right, 0)), right);
    }

    private long removeBelow(long root, long node, StreamId id) {
        int index = floorIndex(node, id);
        if (index < 0 || (isLeaf(node) && id.compareTo(memory, slot(node, index)) != 0)) {
            return NULL;
        }
        long child = child(node, index);
        if (isLeaf(node)) {
            removeSlot(node, index);
            return child;
        }
        long value = removeBelow(root, child, id);
        if (count(child) == 0) {
            free(root, child);
            removeSlot(node, index);
        } else if (count(child) <= MERGE_UP_TO / 2 && !mergeWithNext(root, node, index - 1)) {
            mergeWithNext(root, node, index);
        }
        return value;
    }

    private boolean mergeWithNext(long root, long parent, int index) {
        if (index < 0 || index + 1 == count(parent)) {
            return false;
        }
        long left = child(parent, index);
        long right = child(parent, index + 1);
        if (count(left) + count(right) > MERGE_UP_TO) {
            return false;
        }
        moveSlots(right, 0, left);
        free(root, right);
        removeSlot(parent, index + 1);
        return true;
    }

    /** The last slot whose ID is at most {@code id}, or -1. It strides for the reason given at {@link Blocks#floorIndex}. */
    private int floorIndex(long node, StreamId id) {
        int high = count(node) - 1;
        if (high < 0 || id.compareTo(memory, slot(node, high)) >= 0) {
            return high;
        }
        int index = -1;
        while (index + STRIDE < high && id.compareTo(memory, slot(node, index + STRIDE)) >= 0) {
            index += STRIDE;
        }
        while (id.compareTo(memory, slot(node, index + 1)) >= 0) {
            index++;
        }
        return index;
    }

    private void insertSlot(long node, int index, StreamId id, long value) {
        int count = count(node);
        long slot = slot(node, index);
        memory.copy(slot, slot + SLOT_BYTES, (long) (count - index) * SLOT_BYTES);
        id.store(memory, slot);
        memory.putAddress(slot + StreamId.BYTES, value);
        memory.putByte(node + COUNT, count + 1);
    }

    private void removeSlot(long node, int index) {
        int count = count(node) - 1;
        memory.copy(slot(node, index + 1), slot(node, index), (long) (count - index) * SLOT_BYTES);
        memory.putByte(node + COUNT, count);
    }

    /** Moves the slots from {@code index} on to the end of another node. */
    private void moveSlots(long from, int index, long to) {
        int moved = count(from) - index;
        memory.copy(slot(from, index), slot(to, count(to)), (long) moved * SLOT_BYTES);
        memory.putByte(from + COUNT, index);
        memory.putByte(to + COUNT, count(to) + moved);
    }

    private long allocate(long root, int capacity, boolean leaf) {
        long node = allocator.allocate(nodeBytes(capacity));
        memory.putByte(node + COUNT, 0);
        memory.putByte(node + CAPACITY, capacity);
        memory.putByte(node + IS_LEAF, leaf ? 1 : 0);
        adjust(root + NODES, 1);
        return node;
    }

    private void free(long root, long node) {
        if (isLeaf(node)) {
            leaves.remove(root, node);
        }
        allocator.free(node, nodeBytes(capacity(node)));
        adjust(root + NODES, -1);
    }

    private void adjust(long counter, int change) {
        memory.putLong(counter, memory.getLong(counter) + change);
    }

    private long top(long root) {
        return memory.getAddress(root + TOP);
    }

    private long lastIn(long leaf) {
        return leaf == NULL ? NULL : leaf << INDEX_BITS | (count(leaf) - 1);
    }

    private long child(long node, int index) {
        return memory.getAddress(slot(node, index) + StreamId.BYTES);
    }

    private int count(long node) {
        return memory.getByte(node + COUNT);
    }

    private int capacity(long node) {
        return memory.getByte(node + CAPACITY);
    }

    private boolean isLeaf(long node) {
        return memory.getByte(node + IS_LEAF) != 0;
    }

    private static int indexOf(long position) {
        return (int) position & ((1 << INDEX_BITS) - 1);
    }

    private static long slotAt(long position) {
        return slot(position >>> INDEX_BITS, indexOf(position));
    }

    private static long slot(long node, int index) {
        return node + nodeBytes(index);
    }

    private static int nodeBytes(int capacity) {
        return SLOTS + capacity * SLOT_BYTES;
    }
}
