package dev.cinnabar.structures.sorted;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Prefixed;
import java.util.stream.IntStream;

/**
 * A small sorted set, wholly inside its payload. One thread's view.
 *
 * <pre>
 * payload  the entries, in order | for each entry, the offset of its end
 * </pre>
 *
 * <p>An offset takes two bytes, or four in a payload of 64 KB and more. The last one says where the offsets start, and so
 * how many there are. They make ranks free, searches by score binary, and the reads of a search by member independent.
 */
final class PackedForm implements Form {
    private static final int LONGEST_NARROW_PAYLOAD = 0xffff;

    private final Memory memory;
    private final Boundary place = new Boundary();

    @SuppressWarnings("NullAway.Init")
    private Payload payload;

    private long start;
    private long ends;
    private int width;
    private int size;

    PackedForm(Memory memory) {
        this.memory = memory;
    }

    void open(Payload payload) {
        this.payload = payload;
        int length = payload.length();
        start = payload.address();
        width = widthFor(length);
        int entryBytes = length == 0 ? 0 : getOffset(start + length - width, width);
        ends = start + entryBytes;
        size = (length - entryBytes) >>> Integer.numberOfTrailingZeros(width);
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public long find(Slice member) {
        // Members tend to differ at their ends. The last byte of an empty one is its length.
        int lastAt = Prefixed.size(member.length()) - 1;
        int last = member.isEmpty() ? 0 : Byte.toUnsignedInt(member.byteAt(member.length() - 1));
        long entry = start;
        for (int rank = 1; rank <= size; rank++) {
            long next = entryAt(rank);
            if (entry + lastAt < next
                    && memory.getByte(entry + lastAt) == last
                    && Prefixed.equals(memory, entry, member)) {
                return entry;
            }
            entry = next;
        }
        return NULL;
    }

    @Override
    public long rank(long entry, Slice member) {
        int rank = 0;
        for (int step = Integer.highestOneBit(size); step > 0; step >>>= 1) {
            if (rank + step < size && entryAt(rank + step) <= entry) {
                rank += step;
            }
        }
        return rank;
    }

    @Override
    public long countBefore(Boundary boundary) {
        int low = 0;
        for (int high = size; low < high; ) {
            int middle = (low + high) >>> 1;
            long entry = entryAt(middle);
            if (boundary.isAfter(memory, entry, Entries.score(memory, entry))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public void read(long firstRank, int count, long[] entries, double[] scores) {
        for (int i = 0; i < count; i++) {
            entries[i] = entryAt((int) firstRank + i);
            scores[i] = Entries.score(memory, entries[i]);
        }
    }

    @Override
    public void add(Slice member, double score) {
        double stored = asStored(score);
        // Sets are loaded in order, and many grow so.
        boolean isLast = size == 0 || Entries.score(memory, entryAt(size - 1)) < stored;
        int rank = isLast ? size : (int) countBefore(place.atEntry(member, stored, false));
        int bytes = Entries.size(member, stored);
        int offset = offsetOf(rank);
        int entryBytes = offsetOf(size);
        setWidth(widthFor(entryBytes + bytes + (size + 1) * Short.BYTES));
        resize(entryBytes + bytes + (size + 1) * width);
        long oldEnd = start + entryBytes + (long) rank * width;
        if (rank < size) {
            moveEnds(oldEnd, oldEnd + bytes + width, size - rank, bytes);
        }
        memory.copy(start + offset, start + offset + bytes, oldEnd - start - offset);
        putOffset(oldEnd + bytes, width, offset + bytes);
        Entries.write(memory, start + offset, member, stored);
        open(payload);
    }

    @Override
    public void rescore(long entry, Slice member, double score) {
        remove(entry, member);
        add(member, score);
    }

    @Override
    public void remove(long entry, Slice member) {
        removeRange(rank(entry, member), 1);
    }

    @Override
    public void removeRange(long firstRank, long count) {
        int first = (int) firstRank;
        int left = size - (int) count;
        int from = offsetOf(first);
        int bytes = offsetOf(first + (int) count) - from;
        int entryBytes = offsetOf(size) - bytes;
        long firstEnd = ends + (long) first * width;
        memory.copy(start + from + bytes, start + from, firstEnd - start - from - bytes);
        moveEnds(firstEnd + count * width, firstEnd - bytes, left - first, -bytes);
        ends -= bytes;
        size = left;
        setWidth(widthFor(entryBytes + left * Short.BYTES));
        resize(entryBytes + left * width);
    }

    /** Fills an empty set in linear time. */
    void fill(SortedSet source) {
        int entryBytes = 0;
        for (Cursor cursor = source.all(); cursor.next(); ) {
            entryBytes += Entries.size(cursor.memberLength(), asStored(cursor.score()));
        }
        layOut((int) source.size(), entryBytes);
        long at = start;
        int rank = 0;
        for (Cursor cursor = source.all(); cursor.next(); ) {
            at = put(rank++, at, cursor.member(), cursor.score());
        }
    }

    /** The same with members that are in order: every other item, from the first. */
    void fill(ItemList pairs, double[] scores, Scratch scratch) {
        int count = pairs.size() / 2;
        int entryBytes = 0;
        for (int rank = 0; rank < count; rank++) {
            entryBytes += Entries.size(pairs.length(2 * rank), asStored(scores[rank]));
        }
        layOut(count, entryBytes);
        long at = start;
        for (int rank = 0; rank < count; rank++) {
            at = put(rank, at, pairs.text(2 * rank, scratch), scores[rank]);
        }
    }

    private void layOut(int count, int entryBytes) {
        width = widthFor(entryBytes + count * Short.BYTES);
        resize(entryBytes + count * width);
        ends = start + entryBytes;
        size = count;
    }

    /** Returns the address after the entry. */
    private long put(int rank, long at, Slice member, double score) {
        long end = Entries.write(memory, at, member, asStored(score));
        putOffset(ends + (long) rank * width, width, (int) (end - start));
        return end;
    }

    long entryAt(int rank) {
        return start + offsetOf(rank);
    }

    /** Moves a run of offsets and adds to each, a word at a time: none leaves its range, so nothing carries. */
    private void moveEnds(long from, long to, int count, int change) {
        long stop = to + (long) count * width;
        memory.copy(from, to, stop - to);
        long changeOfEach = change * (width == Short.BYTES ? 0x0001_0001_0001_0001L : 0x0000_0001_0000_0001L);
        long at = to;
        for (; at + Long.BYTES <= stop; at += Long.BYTES) {
            memory.putLong(at, memory.getLong(at) + changeOfEach);
        }
        for (; at < stop; at += width) {
            putOffset(at, width, getOffset(at, width) + change);
        }
    }

    private void setWidth(int newWidth) {
        if (newWidth != width) {
            int[] offsets = IntStream.rangeClosed(1, size).map(this::offsetOf).toArray();
            width = newWidth;
            resize((int) (ends - start) + size * width);
            for (int i = 0; i < size; i++) {
                putOffset(ends + (long) i * width, width, offsets[i]);
            }
        }
    }

    private void resize(int length) {
        payload.resize(length);
        ends += payload.address() - start;
        start = payload.address();
    }

    private int offsetOf(int rank) {
        return rank == 0 ? 0 : getOffset(ends + (long) (rank - 1) * width, width);
    }

    private int getOffset(long at, int bytes) {
        return bytes == Short.BYTES ? memory.getShort(at) : memory.getInt(at);
    }

    private void putOffset(long at, int bytes, int offset) {
        if (bytes == Short.BYTES) {
            memory.putShort(at, offset);
        } else {
            memory.putInt(at, offset);
        }
    }

    /** As in Redis, only a large set keeps the sign of a zero. */
    private static double asStored(double score) {
        return score + 0.0;
    }

    private static int widthFor(int payloadLength) {
        return payloadLength <= LONGEST_NARROW_PAYLOAD ? Short.BYTES : Integer.BYTES;
    }
}
