package dev.cinnabar.structures.array;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;

/** A reusable walk over the elements in a range of a {@link SparseArray}. It lasts until the array changes. */
public final class ArrayCursor {
    public static final int LONGEST_RUN = Nodes.LAST_SLOT + 1;

    private final Memory memory;
    private final Trie trie;
    private final Leaves leaves;
    private final Item item = new Item();

    // What is left of the range beyond the present leaf.
    private long top;
    private long low;
    private long high;
    private boolean ascending;
    private boolean lastLeaf;

    private long leaf;
    private long head;
    private long occupied;
    private long unvisited;

    private long index;
    private boolean isInteger;
    private long address;
    private int length;

    ArrayCursor(Memory memory, Trie trie, Leaves leaves) {
        this.memory = memory;
        this.trie = trie;
        this.leaves = leaves;
    }

    ArrayCursor start(long tree, long from, long to) {
        top = tree;
        ascending = Long.compareUnsigned(from, to) <= 0;
        low = ascending ? from : to;
        high = ascending ? to : from;
        lastLeaf = false;
        unvisited = 0;
        return this;
    }

    /** Stands on one element, with no more to come. */
    ArrayCursor standAt(long itsLeaf, long itsIndex) {
        enter(itsLeaf);
        lastLeaf = true;
        unvisited = 0;
        load(Nodes.slot(head, itsIndex));
        return this;
    }

    /** Moves to the next element, if there is one. */
    public boolean next() {
        if (unvisited == 0 && !nextLeaf()) {
            return false;
        }
        int slot = Nodes.firstOf(unvisited, ascending);
        unvisited ^= 1L << slot;
        load(slot);
        return true;
    }

    /**
     * Reads the present element, which is an integer, and some of the integers right after it. Returns their number, which
     * is at most {@link #LONGEST_RUN}. Then only {@link #next} may follow.
     */
    public int takeIntegers(long[] into) {
        int rank = Nodes.rank(occupied, Nodes.slot(head, index));
        int count = leaves.readIntegers(leaf, rank, ascending ? 1 : -1, 1 + Long.bitCount(unvisited), into);
        int left = Long.bitCount(unvisited) - (count - 1);
        unvisited = left == 0 ? 0 : Long.expand(ascending ? -1L << (count - 1) : (1L << left) - 1, unvisited);
        return count;
    }

    /** Ends the walk, and returns the number of elements that were still to come, or the limit if that is less. */
    public long countUpTo(long limit) {
        long count = 0;
        do {
            count += Long.bitCount(unvisited);
            unvisited = 0;
        } while (count < limit && nextLeaf());
        return Math.min(count, limit);
    }

    public long index() {
        return index;
    }

    /** Whether the element is the canonical text of an integer. */
    public boolean isInteger() {
        return isInteger;
    }

    public long integer() {
        return memory.getSigned(address, length);
    }

    /** A copy, which holds until the next is asked for. */
    public Item item() {
        return isInteger ? item.of(integer()) : item.of(memory.read(address, length, item.scratch()));
    }

    public boolean holds(Item value) {
        if (isInteger) {
            return value.isNumber() && value.number() == integer();
        }
        Slice text = value.text();
        return text.length() == length && memory.holds(address, text);
    }

    public void send(StringSink sink) {
        if (isInteger) {
            sink.bulk(integer());
        } else {
            sink.bulk(memory, address, length);
        }
    }

    private boolean nextLeaf() {
        long next = lastLeaf ? NULL : trie.firstWithin(top, low, high, ascending);
        if (next == NULL) {
            return false;
        }
        enter(next);
        unvisited = occupied & Nodes.slotsWithin(head, low, high);
        lastLeaf = Nodes.covers(head, ascending ? high : low);
        if (ascending) {
            low = head + Nodes.LAST_SLOT + 1;
        } else {
            high = head - 1;
        }
        return true;
    }

    private void enter(long next) {
        leaf = next;
        head = memory.getLong(leaf);
        occupied = Nodes.occupied(memory, leaf);
    }

    private void load(int slot) {
        int rank = Nodes.rank(occupied, slot);
        int form = leaves.form(leaf, rank);
        int start = leaves.start(leaf, rank);
        long cell = Leaves.cells(leaf, Long.bitCount(occupied)) + start;
        index = head + slot;
        isInteger = form == Leaves.INTEGER;
        address = form == Leaves.APART ? leaves.apartAddress(cell) : cell;
        length = form == Leaves.APART ? leaves.apartLength(cell) : leaves.start(leaf, rank + 1) - start;
    }
}
