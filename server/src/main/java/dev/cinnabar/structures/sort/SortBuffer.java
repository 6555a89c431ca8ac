package dev.cinnabar.structures.sort;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Prefixed;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the elements to be sorted, off the heap, for the length of one command on one thread.
 *
 * <pre>
 * items    key:8 record:8, for each element      only these move
 * records  element | the rest of its weight      both {@link Prefixed}; the second only for weights that are text
 * </pre>
 *
 * A key is a number that orders as the weight does, so most comparisons read nothing else. Of a text it holds the first
 * {@value #KEY_TEXT_BYTES} bytes and the length up to there. Equal numbers are ordered by their elements, and what is still
 * equal stays in the order of arrival, which the offsets of the records tell.
 */
public final class SortBuffer implements AutoCloseable {
    private static final long ITEM_BYTES = 16;
    private static final int RECORD = 8;
    private static final int KEY_TEXT_BYTES = 7;
    private static final int FIRST_RECORDS_BYTES = 1024;
    private static final int SHORT_RANGE = 12;

    private final Allocator allocator;
    private final Memory memory;
    private final SplittableRandom pivots = new SplittableRandom();
    private final Slice rest = new Slice();
    private long items;
    private long itemsBytes;
    private long count;
    private long records;
    private long recordsBytes;
    private long recordsUsed;
    private boolean weighedByText;
    private boolean descending;

    public SortBuffer(Allocator allocator) {
        this.allocator = allocator;
        this.memory = allocator.memory();
    }

    /** Makes room for this many elements, whose weights must be all numbers or all text. Closing frees it. */
    public SortBuffer open(long capacity, boolean isDescending) {
        count = 0;
        recordsUsed = 0;
        descending = isDescending;
        long bytes = Math.max(capacity, 1) * ITEM_BYTES;
        items = allocator.allocate(bytes);
        itemsBytes = bytes;
        return this;
    }

    public void add(Slice element, double weight) {
        weighedByText = false;
        long bits = Double.doubleToRawLongBits(weight + 0.0); // The two zeros become one.
        addItem(bits ^ ((bits >> 63) >>> 1));
        addText(element);
    }

    /** Texts are ordered by their bytes, after those that are missing. */
    public void add(Slice element, @Nullable Slice weight) {
        weighedByText = true;
        addItem(weight == null ? Long.MIN_VALUE : keyOf(weight));
        addText(element);
        if (weight != null && weight.length() > KEY_TEXT_BYTES) {
            rest.wrap(weight.array(), weight.offset() + KEY_TEXT_BYTES, weight.length() - KEY_TEXT_BYTES);
        }
        addText(rest);
        rest.clear();
    }

    /** Brings the elements that belong at these indexes there, in O(n + k log k) expected time for k of n. */
    public void sort(long from, long to) {
        sort(0, count, from, to);
    }

    public Slice element(long index, Scratch scratch) {
        return Prefixed.read(memory, records + record(index), scratch);
    }

    @Override
    public void close() {
        allocator.free(items, itemsBytes);
        if (recordsBytes > 0) {
            allocator.free(records, recordsBytes);
            recordsBytes = 0;
        }
    }

    private static long keyOf(Slice text) {
        int length = Math.min(text.length(), KEY_TEXT_BYTES);
        long key = length + 1L;
        for (int i = 0; i < length; i++) {
            key |= Byte.toUnsignedLong(text.byteAt(i)) << ((KEY_TEXT_BYTES - i) * Byte.SIZE);
        }
        return key ^ Long.MIN_VALUE;
    }

    private void addItem(long key) {
        put(count++, descending ? ~key : key, recordsUsed);
    }

    private void addText(Slice text) {
        long needed = recordsUsed + Prefixed.size(text.length());
        if (needed > recordsBytes) {
            long bytes = Math.max(2 * needed, FIRST_RECORDS_BYTES);
            records = recordsBytes == 0 ? allocator.allocate(bytes) : allocator.resize(records, recordsBytes, bytes);
            recordsBytes = bytes;
        }
        Prefixed.write(memory, records + recordsUsed, text);
        recordsUsed = needed;
    }

    /** Quicksort that skips the parts outside the wanted range. Random pivots keep any input from being a bad one. */
    private void sort(long start, long end, long wantedFrom, long wantedTo) {
        long low = start;
        long high = end;
        while (low < wantedTo && high > wantedFrom) {
            if (high - low <= SHORT_RANGE) {
                sortByInsertion(low, high);
                return;
            }
            long pivot = partition(low, high);
            if (pivot - low < high - pivot) {
                sort(low, pivot, wantedFrom, wantedTo);
                low = pivot + 1;
            } else {
                sort(pivot + 1, high, wantedFrom, wantedTo);
                high = pivot;
            }
        }
    }

    /** Swaps on every step, as a branch on the comparison would be mispredicted half the time. */
    private long partition(long low, long high) {
        long last = high - 1;
        swap(pivots.nextLong(low, high), last);
        long key = key(last);
        long record = record(last);
        long boundary = low;
        for (long i = low; i < last; i++) {
            int smaller = precedes(key(i), record(i), key, record) ? 1 : 0;
            swap(i, boundary);
            boundary += smaller;
        }
        swap(boundary, last);
        return boundary;
    }

    private void sortByInsertion(long low, long high) {
        for (long i = low + 1; i < high; i++) {
            long key = key(i);
            long record = record(i);
            long hole = i;
            for (; hole > low && precedes(key, record, key(hole - 1), record(hole - 1)); hole--) {
                put(hole, key(hole - 1), record(hole - 1));
            }
            put(hole, key, record);
        }
    }

    private boolean precedes(long key, long record, long otherKey, long otherRecord) {
        if (key != otherKey) {
            return key < otherKey;
        }
        int order = compareTexts(tieBreaker(record), tieBreaker(otherRecord));
        return order == 0 ? record < otherRecord : (order < 0) != descending;
    }

    private long tieBreaker(long record) {
        return weighedByText ? Prefixed.end(memory, records + record) : records + record;
    }

    private int compareTexts(long first, long second) {
        int firstLength = Prefixed.length(memory, first);
        int secondLength = Prefixed.length(memory, second);
        long left = first + Prefixed.prefixBytes(firstLength);
        long right = second + Prefixed.prefixBytes(secondLength);
        int common = Math.min(firstLength, secondLength);
        int i = 0;
        while (i <= common - Long.BYTES && memory.getLong(left + i) == memory.getLong(right + i)) {
            i += Long.BYTES;
        }
        while (i < common && memory.getByte(left + i) == memory.getByte(right + i)) {
            i++;
        }
        return i < common ? memory.getByte(left + i) - memory.getByte(right + i) : firstLength - secondLength;
    }

    private void swap(long first, long second) {
        long key = key(first);
        long record = record(first);
        put(first, key(second), record(second));
        put(second, key, record);
    }

    private void put(long index, long key, long record) {
        memory.putLong(items + index * ITEM_BYTES, key);
        memory.putLong(items + index * ITEM_BYTES + RECORD, record);
    }

    private long key(long index) {
        return memory.getLong(items + index * ITEM_BYTES);
    }

    private long record(long index) {
        return memory.getLong(items + index * ITEM_BYTES + RECORD);
    }
}
