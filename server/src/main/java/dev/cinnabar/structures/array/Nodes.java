package dev.cinnabar.structures.array;

import dev.cinnabar.memory.Memory;

/**
 * What the leaves and the branches of a {@link Trie} have in common.
 *
 * <pre>
 * node   head:64 | occupied:64 | one item for each occupied bit, in order
 * head   the first index that the node covers, with its shift in the low six bits
 * </pre>
 *
 * <p>A node has 64 slots. The slot of an index is its six bits from the shift up. A leaf's shift is 0.
 */
final class Nodes {
    static final int SLOT_BITS = 6;
    static final int LAST_SLOT = (1 << SLOT_BITS) - 1;
    static final int OCCUPIED = Long.BYTES;
    static final int ITEMS = OCCUPIED + Long.BYTES;

    private Nodes() {}

    static long head(long index, int shift) {
        return (index & (-1L << shift << SLOT_BITS)) | shift;
    }

    static int shift(long head) {
        return (int) head & LAST_SLOT;
    }

    static boolean covers(long head, long index) {
        return (head ^ index) >>> shift(head) >>> SLOT_BITS == 0;
    }

    static int slot(long head, long index) {
        return (int) (index >>> shift(head)) & LAST_SLOT;
    }

    static long occupied(Memory memory, long node) {
        return memory.getLong(node + OCCUPIED);
    }

    static boolean has(long occupied, int slot) {
        return (occupied >>> slot & 1) != 0;
    }

    /** The number of items before this slot's. */
    static int rank(long occupied, int slot) {
        return Long.bitCount(occupied & ~(-1L << slot));
    }

    /** A bit for each slot that covers some index from {@code low} to {@code high}. */
    static long slotsWithin(long head, long low, long high) {
        long first = head & ~LAST_SLOT;
        long fromLow = covers(head, low) ? -1L << slot(head, low) : Long.compareUnsigned(low, first) < 0 ? -1 : 0;
        long toHigh = covers(head, high)
                ? -1L >>> (LAST_SLOT - slot(head, high))
                : Long.compareUnsigned(high, first) > 0 ? -1 : 0;
        return fromLow & toHigh;
    }

    /** The lowest or the highest of some slots. */
    static int firstOf(long slots, boolean ascending) {
        return ascending ? Long.numberOfTrailingZeros(slots) : LAST_SLOT - Long.numberOfLeadingZeros(slots);
    }
}
