package dev.cinnabar.structures.sorted;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Prefixed;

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
        for (int rank = 0; rank < size; rank++) {
            long entry = entryAt(rank);
            if (Prefixed.equals(memory, entry, member)) {
                return entry;
            }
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
        int rank = (int) countBefore(place.atEntry(member, stored, false));
        int bytes = Entries.size(member, stored);
        int offset = offsetOf(rank);
        int entryBytes = offsetOf(size);
        int newWidth = widthFor(entryBytes + bytes + (size + 1) * Short.BYTES);
        payload.resize(entryBytes + bytes + (size + 1) * newWidth);
        start = payload.address();
        ends = start + entryBytes;
        // Everything moves up, so the last goes first.
        for (int i = size; i >= 0; i--) {
            int end = i < rank ? offsetOf(i + 1) : offsetOf(i) + bytes;
            putOffset(ends + bytes + (long) i * newWidth, newWidth, end);
        }
        memory.copy(start + offset, start + offset + bytes, entryBytes - offset);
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
        int newWidth = widthFor(entryBytes + left * Short.BYTES);
        memory.copy(start + from + bytes, start + from, entryBytes - from);
        for (int i = 0; i < left; i++) {
            int end = i < first ? offsetOf(i + 1) : offsetOf(i + 1 + (int) count) - bytes;
            putOffset(start + entryBytes + (long) i * newWidth, newWidth, end);
        }
        payload.resize(entryBytes + left * newWidth);
        open(payload);
    }

    /** Fills an empty set in linear time. */
    void fill(SortedSet source) {
        int count = (int) source.size();
        int entryBytes = 0;
        for (Cursor cursor = source.all(); cursor.next(); ) {
            entryBytes += Entries.size(cursor.member(), asStored(cursor.score()));
        }
        int newWidth = widthFor(entryBytes + count * Short.BYTES);
        payload.resize(entryBytes + count * newWidth);
        start = payload.address();
        long end = start + entryBytes;
        int offset = 0;
        for (Cursor cursor = source.all(); cursor.next(); end += newWidth) {
            Entries.write(memory, start + offset, cursor.member(), asStored(cursor.score()));
            offset += Entries.size(memory, start + offset);
            putOffset(end, newWidth, offset);
        }
        open(payload);
    }

    long entryAt(int rank) {
        return start + offsetOf(rank);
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
