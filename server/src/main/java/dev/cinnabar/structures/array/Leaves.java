package dev.cinnabar.structures.array;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.array.Nodes.ITEMS;
import static dev.cinnabar.structures.array.Nodes.OCCUPIED;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.structures.Mover;

/**
 * One thread's tool for the blocks that hold an array's elements, up to 64 neighbours each.
 *
 * <pre>
 * leaf   head | occupied | tags | cells          see {@link Nodes}
 * tag    form:2 | end:14                         where the cell ends, counted from the first cell
 * cell   text, or an integer in as few bytes as hold it, or the address and length of longer text
 * </pre>
 *
 * <p>A leaf has no spare room and is never empty. Whatever changes one returns its address from then on.
 */
final class Leaves {
    private static final int END_BITS = 14;

    static final int TEXT = 0;
    static final int INTEGER = 1 << END_BITS;
    static final int APART = 2 << END_BITS;

    private static final int END_MASK = INTEGER - 1;
    private static final int TAG_BYTES = Short.BYTES;
    private static final int TAGS_PER_WORD = Long.BYTES / TAG_BYTES;
    private static final long ONE_IN_EACH_TAG = 0x0001_0001_0001_0001L;

    /** This keeps a leaf near 4 KB at most, as a change of length moves part of it. */
    private static final int LONGEST_INLINE = 64;

    private static final int REFERENCE_BYTES = ADDRESS_BYTES + Integer.BYTES;

    private final Allocator allocator;
    private final Memory memory;

    Leaves(Allocator allocator) {
        this.allocator = allocator;
        memory = allocator.memory();
    }

    static long cells(long leaf, int count) {
        return leaf + ITEMS + (long) count * TAG_BYTES;
    }

    int form(long leaf, int rank) {
        return memory.getShort(tag(leaf, rank)) & ~END_MASK;
    }

    /** Where the cell of this rank starts, which is where the one before it ends. */
    int start(long leaf, int rank) {
        return rank == 0 ? 0 : memory.getShort(tag(leaf, rank - 1)) & END_MASK;
    }

    long apartAddress(long cell) {
        return memory.getAddress(cell);
    }

    int apartLength(long cell) {
        return memory.getInt(cell + ADDRESS_BYTES);
    }

    long create(long index, Item value) {
        int form = formOf(value);
        int width = widthOf(form, value);
        long apart = storeApart(form, value);
        long leaf;
        try {
            leaf = allocator.allocate(size(1, width));
        } catch (OutOfSpaceException e) {
            freeApart(apart, value.length());
            throw e;
        }
        memory.putLong(leaf, Nodes.head(index, 0));
        memory.putLong(leaf + OCCUPIED, 1L << index);
        fill(leaf, 1, 0, form | width, value, apart);
        return leaf;
    }

    /** If the leaf cannot grow, it is left as it was. */
    long put(long oldLeaf, int slot, Item value) {
        long occupied = Nodes.occupied(memory, oldLeaf);
        int count = Long.bitCount(occupied);
        int rank = Nodes.rank(occupied, slot);
        int replaced = Nodes.has(occupied, slot) ? 1 : 0;
        int form = formOf(value);
        int width = widthOf(form, value);
        int start = start(oldLeaf, rank);
        long oldCell = cells(oldLeaf, count) + start;
        long oldApart = replaced > 0 && form(oldLeaf, rank) == APART ? apartAddress(oldCell) : NULL;
        int oldLength = oldApart == NULL ? 0 : apartLength(oldCell);
        long apart = storeApart(form, value);
        long leaf;
        try {
            leaf = splice(oldLeaf, count, rank, replaced, 1, width);
        } catch (OutOfSpaceException e) {
            freeApart(apart, value.length());
            throw e;
        }
        freeApart(oldApart, oldLength);
        memory.putLong(leaf + OCCUPIED, occupied | 1L << slot);
        fill(leaf, count + 1 - replaced, rank, form | (start + width), value, apart);
        return leaf;
    }

    /**
     * Takes elements from one on for as long as they go at the end of the leaf, and have no text apart. Returns the place of
     * the first that it did not take.
     */
    int extend(long link, long[] indexes, Item[] values, int from, int to) {
        long oldLeaf = memory.getAddress(link);
        long head = memory.getLong(oldLeaf);
        long occupied = Nodes.occupied(memory, oldLeaf);
        int count = Long.bitCount(occupied);
        int end = from;
        int width = 0;
        for (; end < to && Nodes.covers(head, indexes[end]) && occupied >>> indexes[end] == 0; end++) {
            int form = formOf(values[end]);
            if (form == APART) {
                break;
            }
            occupied |= 1L << indexes[end];
            width += widthOf(form, values[end]);
        }
        long leaf = splice(oldLeaf, count, count, 0, end - from, width);
        memory.putAddress(link, leaf);
        memory.putLong(leaf + OCCUPIED, occupied);
        for (int i = from, rank = count; i < end; i++, rank++) {
            int form = formOf(values[i]);
            fill(
                    leaf,
                    count + end - from,
                    rank,
                    form | (start(leaf, rank) + widthOf(form, values[i])),
                    values[i],
                    NULL);
        }
        return end;
    }

    /** Reads elements from a rank on, by steps of 1 or -1, for as long as they are integers. Returns their number. */
    int readIntegers(long leaf, int rank, int step, int most, long[] into) {
        // A word that ends with a cell stays within the leaf, which has more than a word before its cells.
        long words = cells(leaf, Long.bitCount(Nodes.occupied(memory, leaf))) - Long.BYTES;
        for (int i = 0, at = rank; i < most; i++, at += step) {
            int tags = memory.getInt(tag(leaf, at - 1));
            int end = (tags >>> Short.SIZE) - INTEGER;
            if (end >>> END_BITS != 0) {
                return i;
            }
            int width = end - (at == 0 ? 0 : tags & END_MASK);
            into[i] = memory.getLong(words + end) >> (-width * Byte.SIZE);
        }
        return most;
    }

    /** The slots are occupied, and no other between them is. Returns NULL if they were all. */
    long remove(long oldLeaf, long slots) {
        long occupied = Nodes.occupied(memory, oldLeaf);
        int count = Long.bitCount(occupied);
        int rank = Nodes.rank(occupied, Long.numberOfTrailingZeros(slots));
        freeApart(oldLeaf, count, rank, rank + Long.bitCount(slots));
        if (slots == occupied) {
            allocator.free(oldLeaf, size(oldLeaf));
            return NULL;
        }
        long leaf = splice(oldLeaf, count, rank, Long.bitCount(slots), 0, 0);
        memory.putLong(leaf + OCCUPIED, occupied & ~slots);
        return leaf;
    }

    long copy(long original) {
        long leaf = duplicate(original, size(original));
        moveApart(leaf, this::duplicate);
        return leaf;
    }

    long relocate(long leaf, Mover mover) {
        moveApart(leaf, mover::relocate);
        return mover.relocate(leaf, size(leaf));
    }

    long duplicate(long block, long size) {
        long copy = allocator.allocate(size);
        memory.copy(block, copy, size);
        return copy;
    }

    private interface Move {
        long to(long block, long size);
    }

    private void moveApart(long leaf, Move move) {
        int count = Long.bitCount(Nodes.occupied(memory, leaf));
        for (int rank = 0; rank < count; rank++) {
            if (form(leaf, rank) == APART) {
                long cell = cells(leaf, count) + start(leaf, rank);
                memory.putAddress(cell, move.to(apartAddress(cell), apartLength(cell)));
            }
        }
    }

    private void freeApart(long leaf, int count, int fromRank, int toRank) {
        for (int rank = fromRank; rank < toRank; rank++) {
            if (form(leaf, rank) == APART) {
                long cell = cells(leaf, count) + start(leaf, rank);
                allocator.free(apartAddress(cell), apartLength(cell));
            }
        }
    }

    /** Replaces so many elements from a rank on with others, of this width in all, that are yet to be filled. */
    private long splice(long oldLeaf, int count, int rank, int removed, int added, int width) {
        int start = start(oldLeaf, rank);
        int end = start(oldLeaf, rank + removed);
        int growth = width - (end - start);
        if (growth == 0 && added == removed) {
            return oldLeaf;
        }
        int total = start(oldLeaf, count);
        int newCount = count - removed + added;
        long oldSize = size(count, total);
        long newSize = size(newCount, total + growth);
        long leaf = newSize > oldSize ? allocator.resize(oldLeaf, oldSize, newSize) : oldLeaf;
        // Two runs move: the later tags with the earlier cells, and the later cells. Neither may overwrite the other.
        long middleBytes = (long) (count - rank - removed) * TAG_BYTES + start;
        if (added < removed) {
            memory.copy(tag(leaf, rank + removed), tag(leaf, rank + added), middleBytes);
        }
        if (end < total) {
            memory.copy(cells(leaf, count) + end, cells(leaf, newCount) + end + growth, total - end);
        }
        if (added > removed) {
            memory.copy(tag(leaf, rank + removed), tag(leaf, rank + added), middleBytes);
        }
        shiftEnds(leaf, rank + added, newCount, growth);
        return newSize < oldSize ? allocator.resize(leaf, oldSize, newSize) : leaf;
    }

    /** No end leaves its 14 bits, so four can be changed with one addition. */
    private void shiftEnds(long leaf, int fromRank, int toRank, int growth) {
        int rank = fromRank;
        for (; rank + TAGS_PER_WORD <= toRank; rank += TAGS_PER_WORD) {
            memory.putLong(tag(leaf, rank), memory.getLong(tag(leaf, rank)) + growth * ONE_IN_EACH_TAG);
        }
        for (; rank < toRank; rank++) {
            memory.putShort(tag(leaf, rank), memory.getShort(tag(leaf, rank)) + growth);
        }
    }

    private void fill(long leaf, int count, int rank, int tag, Item value, long apart) {
        memory.putShort(tag(leaf, rank), tag);
        int start = start(leaf, rank);
        long cell = cells(leaf, count) + start;
        switch (tag & ~END_MASK) {
            case INTEGER -> memory.putSigned(cell, (tag & END_MASK) - start, value.number());
            case TEXT -> memory.write(cell, value.text());
            default -> {
                memory.putAddress(cell, apart);
                memory.putInt(cell + ADDRESS_BYTES, value.length());
            }
        }
    }

    /** Returns NULL for a value of another form. */
    private long storeApart(int form, Item value) {
        if (form != APART) {
            return NULL;
        }
        long block = allocator.allocate(value.length());
        memory.write(block, value.text());
        return block;
    }

    private void freeApart(long block, int length) {
        if (block != NULL) {
            allocator.free(block, length);
        }
    }

    private static int formOf(Item value) {
        return value.isNumber() ? INTEGER : value.length() <= LONGEST_INLINE ? TEXT : APART;
    }

    private static int widthOf(int form, Item value) {
        return form == INTEGER ? Memory.signedWidth(value.number()) : form == TEXT ? value.length() : REFERENCE_BYTES;
    }

    private long size(long leaf) {
        int count = Long.bitCount(Nodes.occupied(memory, leaf));
        return size(count, start(leaf, count));
    }

    private static long size(int count, int cellBytes) {
        return cells(0, count) + cellBytes;
    }

    private static long tag(long leaf, int rank) {
        return cells(leaf, rank);
    }
}
