package dev.cinnabar.structures.sorted;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.sorted.Nodes.SLOTS;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;

/**
 * A B+tree of entry addresses whose branches count what lies below them, so that ranks cost no more than searches. It does
 * not own the entries. This object is one thread's tool for any tree.
 *
 * <pre>
 * root  address of the top node:8 | bytes of all nodes:8
 * </pre>
 *
 * <p>Invariants: no node is full; every node but the top has at least {@value #FEWEST} slots in use, and a branch at least
 * two; a branch holds the exact first entry and size of each child. A node that fills up spills into a neighbour before it
 * splits, which keeps leaves over four fifths full. Nodes have no links but to their children.
 */
final class RankTree {
    static final int ROOT_BYTES = 16;

    private static final int TOP = 0;
    private static final int NODE_BYTES = 8;

    private static final int FEWEST = SLOTS / 3;

    /** With less room than this in a neighbour, spilling into it would soon have to be repeated. */
    private static final int ROOM_TO_SPILL = 5;

    /** More levels than the address space can fill. */
    private static final int MOST_LEVELS = 12;

    private final Allocator allocator;
    private final Memory memory;
    private final Nodes nodes;

    // The last descent, by height: the node, and the slot that was taken in it.
    private final long[] path = new long[MOST_LEVELS];
    private final int[] slots = new int[MOST_LEVELS];
    private int topHeight;

    RankTree(Allocator allocator) {
        this.allocator = allocator;
        memory = allocator.memory();
        nodes = new Nodes(memory);
    }

    /** If this or a change runs out of memory, the tree can still be released. */
    void create(long root) {
        memory.fill(root, ROOT_BYTES, 0);
        memory.putLong(root + TOP, allocate(root, 0));
    }

    long bytes(long root) {
        return memory.getLong(root + NODE_BYTES);
    }

    long countBefore(long root, Boundary boundary) {
        slots[0] = nodes.countBefore(descend(root, boundary), boundary);
        return rankOfPath();
    }

    /** Descends to an entry, which {@code place} lies just after. */
    void locate(long root, long entry, Boundary place) {
        slots[0] = nodes.slotOf(descend(root, place), entry);
    }

    /** Whether the located entry would surely keep its rank with this score. */
    boolean isPlaceFor(double score) {
        long leaf = path[0];
        int slot = slots[0];
        double present = nodes.score(leaf, slot);
        return score > present
                ? slot + 1 < nodes.count(leaf) && score < nodes.score(leaf, slot + 1)
                : slot > 0 && score > nodes.score(leaf, slot - 1);
    }

    /** The new entry must belong at the same rank. */
    void replaceLocated(long entry, double score) {
        nodes.setEntry(path[0], slots[0], entry, score);
        for (int height = 1; height <= topHeight && slots[height - 1] == 0; height++) {
            noteFirstEntry(path[height], slots[height]);
        }
    }

    long rank(long root, long entry, Boundary place) {
        locate(root, entry, place);
        return rankOfPath();
    }

    void add(long root, long entry, Boundary place) {
        long leaf = descend(root, place);
        insert(root, nodes.countBefore(leaf, place), entry, place.score());
    }

    void append(long root, long entry, double score) {
        long node = startDescent(root);
        for (int height = topHeight; height > 0; height--) {
            node = stepDown(node, height, nodes.count(node) - 1);
        }
        insert(root, nodes.count(node), entry, score);
    }

    void removeLocated(long root) {
        nodes.close(path[0], slots[0], 1);
        settle(root, -1);
    }

    void removeRange(long root, long firstRank, int count) {
        for (int left = count; left > 0; ) {
            long leaf = descendToRank(root, firstRank);
            int run = Math.min(left, nodes.count(leaf) - slots[0]);
            nodes.close(leaf, slots[0], run);
            settle(root, -run);
            left -= run;
        }
    }

    void read(long root, long firstRank, int count, long[] entries, double[] scores) {
        for (int done = 0; done < count; ) {
            long leaf = descendToRank(root, firstRank + done);
            int end = Math.min(nodes.count(leaf), slots[0] + count - done);
            for (int slot = slots[0]; slot < end; slot++, done++) {
                entries[done] = nodes.entry(leaf, slot);
                scores[done] = nodes.score(leaf, slot);
            }
        }
    }

    /** Frees nodes, last first, until the budget is spent. Returns true once none is left. */
    boolean release(long root, Budget budget) {
        for (long node; (node = memory.getLong(root + TOP)) != NULL; budget.spend(1)) {
            if (budget.isSpent()) {
                return false;
            }
            long parent = NULL;
            while (nodes.height(node) > 0 && nodes.count(node) > 0) {
                parent = node;
                node = nodes.child(parent, nodes.count(parent) - 1);
            }
            free(root, node);
            if (parent == NULL) {
                memory.putLong(root + TOP, NULL);
            } else {
                nodes.close(parent, nodes.count(parent) - 1, 1);
            }
        }
        return true;
    }

    /** Returns the entry's new address. It is found first, as a search may read it. */
    long moveEntry(long root, long entry, int size, Boundary place, Mover mover) {
        locate(root, entry, place);
        long moved = mover.move(entry, size);
        replaceLocated(moved, place.score());
        return moved;
    }

    /**
     * Shows the mover the leaf that holds this rank, and the branches whose first leaf it is. Returns the rank at which the
     * leaf starts.
     */
    long relocatePath(long root, long rank, Mover mover) {
        descendToRank(root, rank);
        long firstRank = rank - slots[0];
        for (int height = 0; height <= topHeight && (height == 0 || slots[height] == 0); height++) {
            long moved = mover.relocate(path[height], Nodes.bytes(height));
            if (height == topHeight) {
                memory.putLong(root + TOP, moved);
            } else {
                nodes.setChild(path[height + 1], slots[height + 1], moved);
            }
        }
        return firstRank;
    }

    /** Returns the last leaf that starts before the boundary, or else the first. */
    private long descend(long root, Boundary boundary) {
        long node = startDescent(root);
        for (int height = topHeight; height > 0; height--) {
            node = stepDown(node, height, Math.max(nodes.countBefore(node, boundary) - 1, 0));
        }
        nodes.loadLeaf(node);
        return node;
    }

    private long descendToRank(long root, long rank) {
        long node = startDescent(root);
        long rest = rank;
        for (int height = topHeight; height > 0; height--) {
            int slot = 0;
            for (long size; rest >= (size = nodes.size(node, slot)); slot++) {
                rest -= size;
            }
            node = stepDown(node, height, slot);
        }
        slots[0] = (int) rest;
        return node;
    }

    private long startDescent(long root) {
        long top = memory.getLong(root + TOP);
        topHeight = nodes.height(top);
        path[topHeight] = top;
        return top;
    }

    private long stepDown(long branch, int height, int slot) {
        slots[height] = slot;
        path[height - 1] = nodes.child(branch, slot);
        return path[height - 1];
    }

    private long rankOfPath() {
        long rank = slots[0];
        for (int height = 1; height <= topHeight; height++) {
            rank += nodes.sizeBefore(path[height], slots[height]);
        }
        return rank;
    }

    /** Into the leaf of the last descent. */
    private void insert(long root, int slot, long entry, double score) {
        slots[0] = slot;
        nodes.open(path[0], slot, 1);
        nodes.setEntry(path[0], slot, entry, score);
        settle(root, 1);
    }

    /** Restores the invariants along the path, after its leaf gained or lost entries at the path's slot. */
    private void settle(long root, int change) {
        boolean firstChanged = true;
        for (int height = 1; height <= topHeight; height++) {
            long branch = path[height];
            int slot = slots[height];
            int count = nodes.count(path[height - 1]);
            firstChanged &= slots[height - 1] == 0;
            if (count == SLOTS) {
                relieve(root, branch, slot);
            } else if (count < FEWEST) {
                replenish(root, branch, slot);
            } else {
                nodes.setSize(branch, slot, nodes.size(branch, slot) + change);
                if (firstChanged) {
                    noteFirstEntry(branch, slot);
                }
            }
        }
        settleTop(root, path[topHeight]);
    }

    private void settleTop(long root, long top) {
        if (nodes.count(top) == SLOTS) {
            long above = allocate(root, topHeight + 1);
            nodes.open(above, 0, 1);
            nodes.setChild(above, 0, top);
            memory.putLong(root + TOP, above);
            split(root, above, 0);
        } else if (topHeight > 0 && nodes.count(top) == 1) {
            memory.putLong(root + TOP, nodes.child(top, 0));
            free(root, top);
        }
    }

    private void relieve(long root, long branch, int slot) {
        int pair = pairWithSmallerNeighbour(branch, slot);
        int total = countOfPair(branch, pair);
        if (total <= 2 * SLOTS - ROOM_TO_SPILL) {
            share(root, branch, pair, total / 2);
        } else {
            split(root, branch, slot);
        }
    }

    private void replenish(long root, long branch, int slot) {
        int pair = pairWithSmallerNeighbour(branch, slot);
        int total = countOfPair(branch, pair);
        share(root, branch, pair, total <= SLOTS - ROOM_TO_SPILL ? total : total / 2);
    }

    private void split(long root, long branch, int slot) {
        long sibling = allocate(root, nodes.height(branch) - 1);
        nodes.open(branch, slot + 1, 1);
        nodes.setChild(branch, slot + 1, sibling);
        share(root, branch, slot, SLOTS / 2);
    }

    /** A pair of neighbouring children is named by the slot of the left one. */
    private int pairWithSmallerNeighbour(long branch, int slot) {
        boolean takesLeft = slot == nodes.count(branch) - 1
                || (slot > 0 && nodes.size(branch, slot - 1) < nodes.size(branch, slot + 1));
        return takesLeft ? slot - 1 : slot;
    }

    private int countOfPair(long branch, int pair) {
        return nodes.count(nodes.child(branch, pair)) + nodes.count(nodes.child(branch, pair + 1));
    }

    /** Moves slots within a pair until the left child has {@code leftCount}. If that is all, the right one goes. */
    private void share(long root, long branch, int pair, int leftCount) {
        long left = nodes.child(branch, pair);
        long right = nodes.child(branch, pair + 1);
        int surplus = nodes.count(left) - leftCount;
        if (surplus > 0) {
            nodes.move(left, leftCount, right, 0, surplus);
        } else {
            nodes.move(right, 0, left, nodes.count(left), -surplus);
        }
        describeChild(branch, pair);
        if (nodes.count(right) > 0) {
            describeChild(branch, pair + 1);
        } else {
            nodes.close(branch, pair + 1, 1);
            free(root, right);
        }
    }

    private void describeChild(long branch, int slot) {
        long child = nodes.child(branch, slot);
        int count = nodes.count(child);
        nodes.setSize(branch, slot, nodes.height(child) == 0 ? count : nodes.sizeBefore(child, count));
        noteFirstEntry(branch, slot);
    }

    private void noteFirstEntry(long branch, int slot) {
        long child = nodes.child(branch, slot);
        nodes.setEntry(branch, slot, nodes.entry(child, 0), nodes.score(child, 0));
    }

    private long allocate(long root, int height) {
        long node = nodes.allocate(allocator, height);
        memory.putLong(root + NODE_BYTES, bytes(root) + Nodes.bytes(height));
        return node;
    }

    private void free(long root, long node) {
        int bytes = Nodes.bytes(nodes.height(node));
        allocator.free(node, bytes);
        memory.putLong(root + NODE_BYTES, bytes(root) - bytes);
    }
}
