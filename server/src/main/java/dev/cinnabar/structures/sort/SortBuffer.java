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
 * equal stays in the order of arrival, which the offsets of the records tell. An integer that is its own weight needs no
 * record, as its key tells it; a negative serial number stands in.
 */
public final class SortBuffer implements AutoCloseable {
    private static final long ITEM_BYTES = 16;
    private static final int RECORD = 8;
    private static final int KEY_TEXT_BYTES = 7;
    private static final int FIRST_RECORDS_BYTES = 1024;
    private static final long LARGEST_EXACT_INTEGER = 1L << 53;
    private static final int SHORT_RANGE = 16;

    /** Up to here even the worst pivots cost little, so none is drawn. */
    private static final int PREDICTABLE_RANGE = 64;

    private final Allocator allocator;
    private final Memory memory;
    private final SplittableRandom pivots = new SplittableRandom();
    private final Slice rest = new Slice();
    private final Scratch digits = new Scratch();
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
        addItem(keyOf(weight), recordsUsed);
        addText(element);
    }

    /** Adds an element that is its own weight. */
    public void add(long integer) {
        if (integer < -LARGEST_EXACT_INTEGER || integer > LARGEST_EXACT_INTEGER) {
            add(digits.text(integer), (double) integer);
        } else {
            weighedByText = false;
            addItem(keyOf((double) integer), ~count);
        }
    }

    /** Texts are ordered by their bytes, after those that are missing. */
    public void add(Slice element, @Nullable Slice weight) {
        weighedByText = true;
        addItem(weight == null ? Long.MIN_VALUE : keyOf(weight), recordsUsed);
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

    /** As {@link #sort}, for weights that are text, but equal ones end up where {@link WindowSort} leaves them. */
    public void sortUnstably(long from, long to) {
        WindowSort.Items byWeight = new WindowSort.Items() {
            @Override
            public int compare(long first, long second) {
                if (key(first) != key(second)) {
                    return Long.compare(key(first), key(second));
                }
                int order = compareTexts(tieBreaker(record(first)), tieBreaker(record(second)));
                return descending ? -order : order;
            }

            @Override
            public void swap(long first, long second) {
                SortBuffer.this.swap(first, second);
            }

            @Override
            public void sortOtherwise(long start, long end) {
                sort(start, end, from, to);
            }
        };
        new WindowSort(byWeight, from, to).sort(count);
    }

    public Slice element(long index, Scratch scratch) {
        long record = record(index);
        return record < 0 ? scratch.text(integerOf(key(index))) : Prefixed.read(memory, records + record, scratch);
    }

    @Override
    public void close() {
        allocator.free(items, itemsBytes);
        if (recordsBytes > 0) {
            allocator.free(records, recordsBytes);
            recordsBytes = 0;
        }
    }

    private static long keyOf(double number) {
        return flipIfNegative(Double.doubleToRawLongBits(number + 0.0)); // The two zeros become one.
    }

    private long integerOf(long key) {
        return (long) Double.longBitsToDouble(flipIfNegative(descending ? ~key : key));
    }

    /** Turns a double's bits into a long that orders as the double does, and back. */
    private static long flipIfNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }

    private static long keyOf(Slice text) {
        int length = Math.min(text.length(), KEY_TEXT_BYTES);
        long key = length + 1L;
        for (int i = 0; i < length; i++) {
            key |= Byte.toUnsignedLong(text.byteAt(i)) << ((KEY_TEXT_BYTES - i) * Byte.SIZE);
        }
        return key ^ Long.MIN_VALUE;
    }

    private void addItem(long key, long record) {
        put(count++, descending ? ~key : key, record);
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
        swap(high - low > PREDICTABLE_RANGE ? pivots.nextLong(low, high) : (low + high) >>> 1, last);
        long key = key(last);
        long record = record(last);
        long boundary = low;
        for (long i = low; i < last; i++) {
            long other = key(i);
            long smaller = other == key && winsTie(key, record(i), record) ? 1 : isLess(other, key);
            swap(i, boundary);
            boundary += smaller;
        }
        swap(boundary, last);
        return boundary;
    }

    /** 1 or 0, in arithmetic that the compiler cannot turn into a branch. */
    private static long isLess(long left, long right) {
        long difference = left - right;
        return (difference ^ ((left ^ right) & (difference ^ left))) >>> 63;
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
        return key == otherKey ? winsTie(key, record, otherRecord) : key < otherKey;
    }

    private boolean winsTie(long key, long record, long otherRecord) {
        int order = (record | otherRecord) < 0
                ? compareWithInteger(record, key) - compareWithInteger(otherRecord, key)
                : compareTexts(tieBreaker(record), tieBreaker(otherRecord));
        return order == 0 ? record < otherRecord : (order < 0) != descending;
    }

    /** Orders an element against the plain text of the integer that it equals, as 1.0 comes after 1. */
    private int compareWithInteger(long record, long key) {
        if (record < 0) {
            return 0;
        }
        int length = Prefixed.length(memory, records + record);
        return memory.compare(records + record + Prefixed.prefixBytes(length), length, digits.text(integerOf(key)));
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
