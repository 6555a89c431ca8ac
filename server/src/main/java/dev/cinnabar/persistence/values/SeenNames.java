package dev.cinnabar.persistence.values;

import dev.cinnabar.bytes.Item;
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
        int bit = (int) (((name.isNumber() ? name.number() : ends(name.text())) * SPREAD) >>> -HASH_BITS);
        long word = bits[bit / Long.SIZE];
        bits[bit / Long.SIZE] = word | 1L << bit;
        return (word >>> bit & 1) != 0;
    }

    private static long ends(Slice text) {
        int lastWord = text.length() - Long.BYTES;
        long head = text.head() * SPREAD;
        return (head ^ head >>> Integer.SIZE)
                + (lastWord > 0 ? Long.reverseBytes(LittleEndian.getLong(text.array(), text.offset() + lastWord)) : 0);
    }
}
