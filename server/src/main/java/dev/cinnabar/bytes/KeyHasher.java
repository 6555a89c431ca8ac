package dev.cinnabar.bytes;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/**
 * The hash behind stripes and tables. It is keyed by a secret seed, so that clients cannot choose colliding keys.
 *
 * <p>A slice remembers its hash, which lets load-ahead, locking and the lookup share one computation. A slice must
 * therefore meet only one server's hasher.
 */
public final class KeyHasher {
    /** The bits from here up choose the stripe. Tables use those below. */
    public static final int STRIPE_SHIFT = 48;

    private final Hasher64 hasher;
    private final boolean bySlot;

    public KeyHasher(long seed) {
        this(seed, false);
    }

    /** In a cluster, a key's stripe is its slot. */
    public KeyHasher(long seed, boolean bySlot) {
        hasher = Hashing.komihash5_0(seed);
        this.bySlot = bySlot;
    }

    public boolean isBySlot() {
        return bySlot;
    }

    public long hash(Slice key) {
        long hash = key.tableHash();
        return hash == 0 ? hashAfresh(key) : hash;
    }

    /** {@link #hash} for a slice that has none yet. Its callers get the computation inlined, and the others do not. */
    public long hashAfresh(Slice key) {
        long hash = skew(hasher.hashBytesToLong(key.array(), key.offset(), key.length()));
        if (bySlot) {
            hash = (hash & ((1L << STRIPE_SHIFT) - 1)) | ((long) HashSlots.of(key) << STRIPE_SHIFT);
        }
        key.rememberTableHash(hash);
        return hash;
    }

    /**
     * The low 32 bits, lowest first, choose a table's segment. Were they even, all segments would outgrow each size
     * together, and leave as much memory in holes as they take. So the last segment gets twice the share of the first:
     * then all sizes are in use at all times, and the block that one segment leaves goes to another.
     */
    private static long skew(long hash) {
        long even = Integer.toUnsignedLong((int) hash);
        long bulge = (even * (Integer.toUnsignedLong(~(int) hash) / 3)) >>> Integer.SIZE;
        return (hash - even) | Integer.toUnsignedLong(Integer.reverse((int) (even + bulge)));
    }
}
