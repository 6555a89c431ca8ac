package dev.cinnabar.structures;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.ADDRESS_MASK;
import static dev.cinnabar.memory.Memory.CACHE_LINE_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/**
 * The pieces of a {@link Table}: small open-addressed hash tables of element addresses.
 *
 * <pre>
 * handle   depth:8 | buckets:16 | address:40
 * segment  one header line, then the buckets
 * bucket   9 tags | 9 positions | 9 addresses of 5 bytes | count       (one cache line)
 * </pre>
 *
 * <p>An element's fingerprint is 16 bits of its hash: a position byte above a tag byte. Scaled to the number of buckets
 * it gives the home bucket, so a segment can be rebuilt at any size without touching an element, and a range of
 * positions means the same elements at every size.
 *
 * <p>Invariants: a bucket's first {@code count} slots are in use; every bucket from an element's home up to the one that
 * holds it is full; at least one bucket is not full.
 */
final class Segments {
    static final int SLOTS = 9;
    static final int POSITIONS = 256;
    static final int MOST_BUCKETS = 255;

    /** Offset in the header of the number of elements. The rest of the header belongs to {@link DeadlineHints}. */
    private static final int SIZE = 0;

    private static final int POSITION_BYTES = SLOTS;
    private static final int ADDRESSES = 2 * SLOTS;
    private static final int COUNT = CACHE_LINE_BYTES - 1;

    private static final int BUCKETS_SHIFT = 40;
    private static final int DEPTH_SHIFT = 56;
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long SEVEN_BITS = 0x7f7f7f7f7f7f7f7fL;
    private static final int BUCKETS_LOADED_AHEAD = 8;
    private static final int FINE_STEPS_FROM_LINES = 128;

    private final Allocator allocator;
    private final Memory memory;
    private final Table.Tuning tuning;

    private final Prefetcher lines;

    Segments(Allocator allocator, Table.Tuning tuning) {
        this.tuning = tuning;
        this.allocator = allocator;
        this.memory = allocator.memory();
        lines = new Prefetcher(memory);
    }

    static long address(long segment) {
        return segment & ADDRESS_MASK;
    }

    static int buckets(long segment) {
        return (char) (segment >>> BUCKETS_SHIFT);
    }

    static int depth(long segment) {
        return (int) (segment >>> DEPTH_SHIFT);
    }

    static long withDepth(long address, int depth) {
        return address | ((long) depth << DEPTH_SHIFT);
    }

    static int fingerprint(long hash) {
        return (char) (hash >>> Integer.SIZE);
    }

    static int position(int fingerprint) {
        return fingerprint >>> Byte.SIZE;
    }

    int capacity(int buckets) {
        return buckets * SLOTS * tuning.fullness / 32;
    }

    /** Small segments always rise in quarters, as finer steps would save little there. */
    int bucketsFor(int elements) {
        int lines = 2;
        while (capacity(lines - 1) < elements) {
            lines += Math.max(
                    1, Integer.highestOneBit(lines) / (lines < FINE_STEPS_FROM_LINES ? 4 : tuning.sizesPerDoubling));
        }
        return lines - 1;
    }

    static long bytes(long segment) {
        return (buckets(segment) + 1L) * CACHE_LINE_BYTES;
    }

    static long homeBucket(long segment, int fingerprint) {
        return bucket(segment, home(segment, fingerprint));
    }

    long allocate(int buckets, int depth) {
        long bytes = (buckets + 1L) * CACHE_LINE_BYTES;
        long address = allocator.allocate(bytes);
        memory.fill(address, bytes, 0);
        return withDepth(address, depth) | ((long) buckets << BUCKETS_SHIFT);
    }

    /** A segment of the same shape, with no hints, that holds what {@code copyOf} makes of each element. */
    long copy(long segment, LongUnaryOperator copyOf) {
        long copy = allocate(buckets(segment), depth(segment));
        memory.copy(bucket(segment, 0), bucket(copy, 0), bytes(segment) - CACHE_LINE_BYTES);
        addToSize(copy, size(segment));
        for (int index = 0; index < buckets(copy); index++) {
            long bucket = bucket(copy, index);
            if (index % BUCKETS_LOADED_AHEAD == 0) {
                loadElements(bucket, Math.min(buckets(copy) - index, BUCKETS_LOADED_AHEAD));
            }
            for (int slot = 0, count = memory.getByte(bucket + COUNT); slot < count; slot++) {
                memory.putAddress(addressAt(bucket, slot), copyOf.applyAsLong(element(bucket, slot)));
            }
        }
        return copy;
    }

    /** Returns its handle from now on. */
    static long relocate(long segment, Mover mover) {
        return (segment & ~ADDRESS_MASK) | mover.relocate(address(segment), bytes(segment));
    }

    void free(long segment) {
        allocator.free(address(segment), bytes(segment));
    }

    int size(long segment) {
        return memory.getInt(address(segment) + SIZE);
    }

    long find(long segment, int fingerprint, Slice key) {
        for (long bucket = homeBucket(segment, fingerprint); ; bucket = next(segment, bucket)) {
            int count = memory.getByte(bucket + COUNT);
            long matches = matches(memory.getLong(bucket), memory.getByte(bucket + Long.BYTES), fingerprint);
            for (; matches != 0 && firstSlot(matches) < count; matches &= matches - 1) {
                long element = element(bucket, firstSlot(matches));
                if (Prefixed.equals(memory, element, key)) {
                    return element;
                }
            }
            if (count < SLOTS) {
                return NULL;
            }
        }
    }

    /** Without a lock: the bucket's first element with the fingerprint's tag, or NULL. Further ones go to the prefetcher. */
    static long guess(Memory memory, long bucket, int fingerprint, Prefetcher others) {
        long matches = matches(memory.peek(bucket), (int) memory.peek(bucket + Long.BYTES) & 0xff, fingerprint);
        if (matches == 0 || firstSlot(matches) >= guessCount(memory, bucket)) {
            return NULL;
        }
        for (long rest = matches & (matches - 1); rest != 0; rest &= rest - 1) {
            others.add(guessElement(memory, bucket, firstSlot(rest)));
        }
        return guessElement(memory, bucket, firstSlot(matches));
    }

    static int guessCount(Memory memory, long bucket) {
        return (int) (memory.peek(bucket + COUNT - 7) >>> 56);
    }

    private static long guessElement(Memory memory, long bucket, int slot) {
        return memory.peek(addressAt(bucket, slot) - 3) >>> 24;
    }

    /** The segment must be below its capacity. */
    void add(long segment, int fingerprint, long element) {
        place(segment, fingerprint, element);
        addToSize(segment, 1);
    }

    /** Adds every element of {@code from}, which stays as it is. */
    void addAll(long segment, long from) {
        for (int index = 0; index < buckets(from); index++) {
            long bucket = bucket(from, index);
            for (int slot = memory.getByte(bucket + COUNT) - 1; slot >= 0; slot--) {
                place(segment, fingerprintAt(bucket, slot), element(bucket, slot));
            }
        }
        addToSize(segment, size(from));
    }

    void replace(long segment, int fingerprint, long element, long replacement) {
        long found = locate(segment, fingerprint, element);
        memory.putAddress(addressAt(found & -CACHE_LINE_BYTES, (int) found & (CACHE_LINE_BYTES - 1)), replacement);
    }

    void remove(long segment, int fingerprint, long element) {
        long found = locate(segment, fingerprint, element);
        long gap = found & -CACHE_LINE_BYTES;
        boolean runGoesOn = vacate(gap, (int) (found - gap)) == SLOTS;
        // Elements that passed the gap while it was full must be pulled back, or lookups would stop short of them.
        for (long bucket = next(segment, gap); runGoesOn && bucket != gap; bucket = next(segment, bucket)) {
            int count = memory.getByte(bucket + COUNT);
            int slot = slotThatPassed(segment, gap, bucket, count);
            if (slot >= 0) {
                append(gap, SLOTS - 1, fingerprintAt(bucket, slot), element(bucket, slot));
                vacate(bucket, slot);
                gap = bucket;
            }
            runGoesOn = count == SLOTS;
        }
        addToSize(segment, -1);
    }

    /** The element in the slot with this number, counted over all buckets, or NULL if there is none. */
    long elementAt(long segment, int slotNumber) {
        if (slotNumber >= buckets(segment) * SLOTS) {
            return NULL;
        }
        long bucket = bucket(segment, slotNumber / SLOTS);
        return slotNumber % SLOTS < memory.getByte(bucket + COUNT) ? element(bucket, slotNumber % SLOTS) : NULL;
    }

    /** Visits the elements whose position is at least {@code from} and below {@code to}. */
    void visit(long segment, int from, int to, LongConsumer visitor) {
        int first = home(segment, from << Byte.SIZE);
        int homes = home(segment, (to << Byte.SIZE) - 1) - first + 1;
        long bucket = bucket(segment, first);
        for (int visited = 0; visited < buckets(segment); visited++, bucket = next(segment, bucket)) {
            if (visited % BUCKETS_LOADED_AHEAD == 0 && visited < homes) {
                loadElements(bucket, Math.min(homes - visited, BUCKETS_LOADED_AHEAD));
            }
            int count = memory.getByte(bucket + COUNT);
            for (int slot = 0; slot < count; slot++) {
                int position = memory.getByte(bucket + POSITION_BYTES + slot);
                if (position >= from && position < to) {
                    visitor.accept(element(bucket, slot));
                }
            }
            if (count < SLOTS && visited + 1 >= homes) {
                return;
            }
        }
    }

    private void loadElements(long firstBucket, int buckets) {
        for (int index = 0; index < buckets; index++) {
            long bucket = firstBucket + (long) index * CACHE_LINE_BYTES;
            for (int slot = memory.getByte(bucket + COUNT) - 1; slot >= 0; slot--) {
                long element = element(bucket, slot);
                lines.add(element);
                lines.add(element + tuning.bytesLoadedAhead - 1);
            }
        }
        lines.load();
    }

    private void place(long segment, int fingerprint, long element) {
        long bucket = homeBucket(segment, fingerprint);
        int count;
        while ((count = memory.getByte(bucket + COUNT)) == SLOTS) {
            bucket = next(segment, bucket);
        }
        append(bucket, count, fingerprint, element);
    }

    private void append(long bucket, int count, int fingerprint, long element) {
        fillSlot(bucket, count, fingerprint, element);
        memory.putByte(bucket + COUNT, count + 1);
    }

    /** Returns the bucket's former count. */
    private int vacate(long bucket, int slot) {
        int last = memory.getByte(bucket + COUNT) - 1;
        fillSlot(bucket, slot, fingerprintAt(bucket, last), element(bucket, last));
        memory.putByte(bucket + COUNT, last);
        return last + 1;
    }

    private void fillSlot(long bucket, int slot, int fingerprint, long element) {
        memory.putByte(bucket + slot, fingerprint);
        memory.putByte(bucket + POSITION_BYTES + slot, position(fingerprint));
        memory.putAddress(addressAt(bucket, slot), element);
    }

    /** Returns the address of the element's bucket plus the number of its slot. */
    private long locate(long segment, int fingerprint, long element) {
        for (long bucket = homeBucket(segment, fingerprint); ; bucket = next(segment, bucket)) {
            int count = memory.getByte(bucket + COUNT);
            long matches = matches(memory.getLong(bucket), memory.getByte(bucket + Long.BYTES), fingerprint);
            for (; matches != 0 && firstSlot(matches) < count; matches &= matches - 1) {
                if (element(bucket, firstSlot(matches)) == element) {
                    return bucket + firstSlot(matches);
                }
            }
            if (count < SLOTS) {
                throw new IllegalStateException("the element is not in the table");
            }
        }
    }

    /** A slot of {@code bucket} whose element has its home at or before {@code gap}, or -1. */
    private int slotThatPassed(long segment, long gap, long bucket, int count) {
        // Distances are compared unsigned, which accounts for runs that wrap round the segment's end.
        for (int slot = count - 1; slot >= 0; slot--) {
            if (Long.compareUnsigned(bucket - homeBucket(segment, fingerprintAt(bucket, slot)), bucket - gap) >= 0) {
                return slot;
            }
        }
        return -1;
    }

    private void addToSize(long segment, int change) {
        memory.putInt(address(segment) + SIZE, size(segment) + change);
    }

    private int fingerprintAt(long bucket, int slot) {
        return (memory.getByte(bucket + POSITION_BYTES + slot) << Byte.SIZE) | memory.getByte(bucket + slot);
    }

    private long element(long bucket, int slot) {
        return memory.getLong(addressAt(bucket, slot) - 3) >>> 24; // One load that ends with the address.
    }

    private static long addressAt(long bucket, int slot) {
        return bucket + ADDRESSES + (long) slot * ADDRESS_BYTES;
    }

    /** One bit for each slot with the fingerprint's tag: bit {@code 8 * slot} for the first eight, bit 63 for the last. */
    private static long matches(long eightTags, int ninthTag, int fingerprint) {
        int tag = fingerprint & 0xff;
        long differences = eightTags ^ (tag * LOW_BITS);
        long zeroBytes = ~(((differences & SEVEN_BITS) + SEVEN_BITS) | differences | SEVEN_BITS);
        return (zeroBytes >>> 7) | (((ninthTag ^ tag) - 1L) & Long.MIN_VALUE);
    }

    private static int firstSlot(long matches) {
        return (Long.numberOfTrailingZeros(matches) + 1) >>> 3;
    }

    private static int home(long segment, int fingerprint) {
        return (fingerprint * buckets(segment)) >>> Character.SIZE;
    }

    private static long bucket(long segment, int index) {
        return address(segment) + (index + 1L) * CACHE_LINE_BYTES;
    }

    static long next(long segment, long bucket) {
        return bucket == bucket(segment, buckets(segment) - 1) ? bucket(segment, 0) : bucket + CACHE_LINE_BYTES;
    }
}
