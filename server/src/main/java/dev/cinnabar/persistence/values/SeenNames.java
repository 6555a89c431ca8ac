package dev.cinnabar.persistence.values;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import java.util.Arrays;

/** A small Bloom filter, which spares the search for a twin that would make building a packed value quadratic. */
final class SeenNames {
    private static final int HASH_BITS = 13;
    private static final long SPREAD = 0x9e3779b97f4a7c15L;

    private final long[] bits = new long[(1 << HASH_BITS) / Long.SIZE];

    void clear() {
        Arrays.fill(bits, 0);
    }

    /** Notes the name, and returns false if it certainly has not been seen before. */
    boolean mayRepeat(Item name) {
        if (name.isNumber()) {
            return note(name.number());
        }
        Slice text = name.text();
        return note(ends(text.array(), text.offset(), text.length()));
    }

    /** Whether the first of every so many items all differ. The filter must be clear. */
    boolean areDistinct(ItemList items, int step) {
        for (int i = 0; i < items.size(); i += step) {
            if (note(
                            items.isNumber(i)
                                    ? items.number(i)
                                    : ends(items.array(), items.textOffset(i), items.textLength(i)))
                    && hasEarlierTwin(items, i, step)) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasEarlierTwin(ItemList items, int index, int step) {
        for (int i = 0; i < index; i += step) {
            if (items.areEqual(i, index)) {
                return true;
            }
        }
        return false;
    }

    private boolean note(long summary) {
        int bit = (int) ((summary * SPREAD) >>> -HASH_BITS);
        long word = bits[bit / Long.SIZE];
        bits[bit / Long.SIZE] = word | 1L << bit;
        return (word >>> bit & 1) != 0;
    }

    private static long ends(byte[] bytes, int from, int length) {
        long head = LittleEndian.getPadded(bytes, from);
        if (length < Long.BYTES) {
            return head & ((1L << (length * Byte.SIZE)) - 1);
        }
        long tail = LittleEndian.getLong(bytes, from + length - Long.BYTES);
        return Long.reverseBytes(head * SPREAD) + Long.reverseBytes(tail);
    }
}
