package dev.cinnabar.structures.sorted;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.CACHE_LINE_BYTES;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;

/**
 * The nodes of a {@link RankTree}, stored by column so that a search reads only scores.
 *
 * <pre>
 * leaf    count:4 | height:4 | 63 scores | 63 entry addresses                              (13 cache lines)
 * branch  the same, for each child's first entry | 63 child addresses | 63 child sizes     (26 cache lines)
 * </pre>
 *
 * <p>A leaf has height 0. A child's size is the number of entries below it.
 */
final class Nodes {
    static final int SLOTS = 63;

    private static final int COUNT = 0;
    private static final int HEIGHT = 4;
    private static final int SCORES = 8;
    private static final int ENTRIES = SCORES + SLOTS * Double.BYTES;
    private static final int LEAF_BYTES = 13 * CACHE_LINE_BYTES;
    private static final int CHILDREN = LEAF_BYTES;
    private static final int SIZES = CHILDREN + 5 * CACHE_LINE_BYTES;
    private static final int BRANCH_BYTES = 2 * LEAF_BYTES;

    private final Memory memory;
    private final Prefetcher lines;

    Nodes(Memory memory) {
        this.memory = memory;
        lines = new Prefetcher(memory);
    }

    static int bytes(int height) {
        return height == 0 ? LEAF_BYTES : BRANCH_BYTES;
    }

    long allocate(Allocator allocator, int height) {
        long node = allocator.allocate(bytes(height));
        memory.putInt(node + COUNT, 0);
        memory.putInt(node + HEIGHT, height);
        return node;
    }

    int count(long node) {
        return memory.getInt(node + COUNT);
    }

    int height(long node) {
        return memory.getInt(node + HEIGHT);
    }

    double score(long node, int slot) {
        return memory.getDouble(node + SCORES + (long) slot * Double.BYTES);
    }

    long entry(long node, int slot) {
        return address(node + ENTRIES, slot);
    }

    long child(long branch, int slot) {
        return address(branch + CHILDREN, slot);
    }

    long size(long branch, int slot) {
        return memory.getLong(sizeAt(branch, slot));
    }

    /** The number of entries below the branch's first children. */
    long sizeBefore(long branch, int slot) {
        long total = 0;
        for (int i = 0; i < slot; i++) {
            total += size(branch, i);
        }
        return total;
    }

    /** Starts all the cache misses of a visit to a leaf at once. A binary search would take them one by one. */
    void loadLeaf(long leaf) {
        lines.load(leaf, LEAF_BYTES);
    }

    /** The number of slots that lie before the boundary. Only entries that share its score are read. */
    int countBefore(long node, Boundary boundary) {
        int count = count(node);
        int low = countBelow(node, count, boundary.score());
        if (low == count || score(node, low) > boundary.score()) {
            return low;
        }
        int high = boundary.score() < Double.POSITIVE_INFINITY
                ? countBelow(node, count, Math.nextUp(boundary.score()))
                : count;
        while (low < high) {
            int probe = (low + high) >>> 1;
            if (boundary.isAfter(memory, entry(node, probe), score(node, probe))) {
                low = probe + 1;
            } else {
                high = probe;
            }
        }
        return low;
    }

    /** The entry must be in the leaf. */
    int slotOf(long leaf, long entry) {
        int slot = 0;
        while (entry(leaf, slot) != entry) {
            slot++;
        }
        return slot;
    }

    void setEntry(long node, int slot, long entry, double score) {
        memory.putDouble(node + SCORES + (long) slot * Double.BYTES, score);
        memory.putAddress(node + ENTRIES + (long) slot * ADDRESS_BYTES, entry);
    }

    void setChild(long branch, int slot, long child) {
        memory.putAddress(branch + CHILDREN + (long) slot * ADDRESS_BYTES, child);
    }

    void setSize(long branch, int slot, long size) {
        memory.putLong(sizeAt(branch, slot), size);
    }

    /** Makes room for slots that the caller then fills. */
    void open(long node, int slot, int slots) {
        int count = count(node);
        copy(node, slot, node, slot + slots, count - slot);
        memory.putInt(node + COUNT, count + slots);
    }

    void close(long node, int slot, int slots) {
        int count = count(node) - slots;
        copy(node, slot + slots, node, slot, count - slot);
        memory.putInt(node + COUNT, count);
    }

    void move(long from, int fromSlot, long to, int toSlot, int slots) {
        open(to, toSlot, slots);
        copy(from, fromSlot, to, toSlot, slots);
        close(from, fromSlot, slots);
    }

    /** A binary search whose only choice compiles to a conditional move, as no predictor can guess it. */
    private int countBelow(long node, int count, double score) {
        int low = 0;
        for (int span = count; span > 1; ) {
            int half = span >>> 1;
            low = score(node, low + half) < score ? low + half : low;
            span -= half;
        }
        return count > 0 && score(node, low) < score ? low + 1 : low;
    }

    private void copy(long from, int fromSlot, long to, int toSlot, int slots) {
        copyColumn(from + SCORES, fromSlot, to + SCORES, toSlot, slots, Double.BYTES);
        copyColumn(from + ENTRIES, fromSlot, to + ENTRIES, toSlot, slots, ADDRESS_BYTES);
        if (height(from) > 0) {
            copyColumn(from + CHILDREN, fromSlot, to + CHILDREN, toSlot, slots, ADDRESS_BYTES);
            copyColumn(from + SIZES, fromSlot, to + SIZES, toSlot, slots, Long.BYTES);
        }
    }

    private void copyColumn(long from, int fromSlot, long to, int toSlot, int slots, long width) {
        if (slots > 0) {
            memory.copy(from + fromSlot * width, to + toSlot * width, slots * width);
        }
    }

    private long address(long column, int slot) {
        return memory.getLong(column + (long) slot * ADDRESS_BYTES - 3) >>> 24; // One load that ends with the address.
    }

    private static long sizeAt(long branch, int slot) {
        return branch + SIZES + (long) slot * Long.BYTES;
    }
}
