package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Prefixed;
import org.jspecify.annotations.Nullable;

/**
 * One thread's tool for the blocks that hold a stream's entries.
 *
 * <pre>
 * block   header | shared names | entries, growing up ... free ... slots, growing down
 * slot    deleted:1 | has its own names:1 | the entry's offset:30
 * entry   milliseconds past the base | sequence | values                          with the shared names
 *         milliseconds past the base | sequence | field count | names and values    with its own
 * </pre>
 *
 * <p>The first entry supplies the base ID and the shared names. A sequence in the base's millisecond counts from the
 * base's. The slots allow searching, and reading backwards. A deleted entry keeps its bytes until the block goes.
 */
final class Blocks {
    /** Keeps offsets within a slot, and is Redis's limit too. */
    static final int MAX_BYTES = 1 << 30;

    private static final int BASE = 0;
    private static final int CAPACITY = BASE + StreamId.BYTES;
    private static final int END = CAPACITY + Long.BYTES;
    private static final int WEIGHT = END + Long.BYTES;
    private static final int COUNT = WEIGHT + Long.BYTES;
    private static final int LIVE = COUNT + Integer.BYTES;
    private static final int FIRST_LIVE = LIVE + Integer.BYTES;
    private static final int NAME_COUNT = FIRST_LIVE + Integer.BYTES;
    private static final int NAMES = NAME_COUNT + Integer.BYTES;

    private static final int SLOT_BYTES = Integer.BYTES;
    private static final int OFFSET_MASK = MAX_BYTES - 1;
    private static final int OWN_NAMES = 1 << 30;
    private static final int DELETED = 1 << 31;

    private static final int MOST_LOADED_BYTES = 8192;
    private static final int STRIDES = 10;

    private final Allocator allocator;
    private final Memory memory;
    private final Prefetcher lines;
    private final EntryCodec codec;
    private final EntryCodec sharedNames;
    private final StreamId probe = new StreamId();

    Blocks(Allocator allocator) {
        this.allocator = allocator;
        memory = allocator.memory();
        lines = new Prefetcher(memory);
        codec = new EntryCodec(memory);
        sharedNames = new EntryCodec(memory);
    }

    /** The most that appending such an entry can take. */
    static long room(int fieldCount, long textBytes) {
        return SLOT_BYTES + 3L * EntryCodec.MAX_VARINT_BYTES + 2L * fieldCount * EntryCodec.MAX_TAG_BYTES + textBytes;
    }

    /** Starts a block that has room for these fields at least. They are to be appended next, under this ID. */
    long create(StreamId base, Fields fields, long wantedBytes) {
        long capacity = Allocator.capacity(Math.max(wantedBytes, NAMES + room(fields.count(), fields.textBytes())));
        long block = allocator.allocate(capacity);
        memory.fill(block, NAMES, 0);
        base.store(memory, block + BASE);
        memory.putLong(block + CAPACITY, capacity);
        memory.putInt(block + NAME_COUNT, fields.count());
        long weight = Weights.EMPTY + Weights.ofNumber(fields.count()) + Weights.SMALLEST;
        codec.moveTo(block + NAMES);
        for (int i = 0; i < fields.count(); i++) {
            weight += codec.writeName(fields.name(i));
        }
        memory.putLong(block + END, codec.address() - block);
        memory.putLong(block + WEIGHT, weight);
        return block;
    }

    boolean isFull(long block, long arrivingTextBytes, BlockLimits limits) {
        int count = count(block);
        int live = live(block);
        long weight = memory.getLong(block + WEIGHT) + Weights.ofNumber(live) + Weights.ofNumber(count - live);
        long maxBytes = limits.maxBytes() == 0 ? MAX_BYTES : Math.min(limits.maxBytes(), MAX_BYTES);
        return weight + arrivingTextBytes >= maxBytes
                || (limits.maxEntries() != 0 && count >= limits.maxEntries())
                || memory.getLong(block + END) >= MAX_BYTES;
    }

    /** The block must have {@link #room}. */
    void append(long block, StreamId id, Fields fields) {
        int fieldCount = fields.count();
        boolean ownNames = !hasNames(block, fields);
        long weight = beginEntry(block, id) + Weights.ofNumber(ownNames ? 2L * fieldCount + 4 : fieldCount + 3L);
        if (ownNames) {
            codec.writeVarint(fieldCount);
            weight += Weights.ofNumber(fieldCount);
        }
        for (int i = 0; i < fieldCount; i++) {
            if (ownNames) {
                weight += codec.writeName(fields.name(i));
            }
            weight += codec.writeValue(fields.value(i));
        }
        endEntry(block, ownNames ? OWN_NAMES : 0, weight);
    }

    /** The same for an entry with the shared names, whose values are these items. */
    void appendAlike(long block, StreamId id, ItemList values, int from, int to) {
        long weight = beginEntry(block, id) + Weights.ofNumber(to - from + 3L);
        for (int i = from; i < to; i++) {
            weight += codec.writeValue(values, i);
        }
        endEntry(block, 0, weight);
    }

    /** Writes the ID, and returns the weight so far. */
    private long beginEntry(long block, StreamId id) {
        long millis = id.millis() - memory.getLong(block + BASE);
        long sequence = id.sequence() - memory.getLong(block + BASE + Long.BYTES);
        codec.moveTo(block + memory.getLong(block + END));
        codec.writeVarint(millis);
        codec.writeVarint(millis == 0 ? sequence : id.sequence());
        return Weights.SMALLEST + Weights.ofNumber(millis) + Weights.ofNumber(sequence);
    }

    private void endEntry(long block, int flags, long weight) {
        int count = count(block);
        memory.putInt(slot(block, count), (int) memory.getLong(block + END) | flags);
        memory.putLong(block + END, codec.address() - block);
        memory.putLong(block + WEIGHT, memory.getLong(block + WEIGHT) + weight);
        memory.putInt(block + COUNT, count + 1);
        memory.putInt(block + LIVE, live(block) + 1);
    }

    private boolean hasNames(long block, Fields fields) {
        if (fields.count() != memory.getInt(block + NAME_COUNT)) {
            return false;
        }
        long name = block + NAMES;
        for (int i = 0; i < fields.count(); i++) {
            if (!Prefixed.equals(memory, name, fields.name(i))) {
                return false;
            }
            name = Prefixed.end(memory, name);
        }
        return true;
    }

    StreamId base(long block, StreamId target) {
        return target.load(memory, block + BASE);
    }

    StreamId id(long block, int index, StreamId target) {
        codec.moveTo(block + (memory.getInt(slot(block, index)) & OFFSET_MASK));
        long millis = codec.readVarint();
        long sequence = codec.readVarint() + (millis == 0 ? memory.getLong(block + BASE + Long.BYTES) : 0);
        return target.set(memory.getLong(block + BASE) + millis, sequence);
    }

    boolean hasOwnNames(long block, int index) {
        return (memory.getInt(slot(block, index)) & OWN_NAMES) != 0;
    }

    /** Where the fields start of the entry whose {@link #id} was read last. */
    long pastId() {
        return codec.address();
    }

    int fieldCount(long block, long fields, boolean ownNames) {
        codec.moveTo(fields);
        return ownNames ? (int) codec.readVarint() : memory.getInt(block + NAME_COUNT);
    }

    /** See {@link EntryCursor#sendFields}. */
    void sendFields(
            long block, long fields, boolean ownNames, @Nullable StringSink names, @Nullable StringSink values) {
        int fieldCount = fieldCount(block, fields, ownNames);
        sharedNames.moveTo(block + NAMES);
        for (int i = 0; i < fieldCount; i++) {
            if (ownNames) {
                codec.sendName(names);
            } else if (names != null) {
                sharedNames.sendName(names);
            }
            codec.sendValue(values);
        }
    }

    /** The last entry, deleted or not, whose ID is at most {@code id}, which must not be before the base.
     *
     * <p>It takes ever shorter strides rather than halving. The processor can guess where those lead, so their cache
     * misses overlap.
     */
    int floorIndex(long block, StreamId id) {
        int count = count(block);
        int index = 0;
        for (int stride = count; stride > 1; ) {
            stride = Math.ceilDiv(stride, STRIDES);
            while (index + stride < count && !id.isBefore(id(block, index + stride, probe))) {
                index += stride;
            }
        }
        return index;
    }

    boolean isLive(long block, int index) {
        return (memory.getInt(slot(block, index)) & DELETED) == 0;
    }

    /** The live entries from one index to another, both included. */
    int liveBetween(long block, int from, int to) {
        int first = firstLive(block);
        if (live(block) == count(block) - first) {
            return Math.max(0, to + 1 - Math.max(from, first));
        }
        int live = 0;
        for (int index = from; index <= to; index++) {
            live += isLive(block, index) ? 1 : 0;
        }
        return live;
    }

    /** The entry must be live. */
    void delete(long block, int index) {
        long slot = slot(block, index);
        memory.putInt(slot, memory.getInt(slot) | DELETED);
        memory.putInt(block + LIVE, live(block) - 1);
        int first = firstLive(block);
        while (first < count(block) && !isLive(block, first)) {
            first++;
        }
        memory.putInt(block + FIRST_LIVE, first);
    }

    /** Drops all but the first {@code count} entries. The others must be deleted ones. */
    void truncate(long block, int count) {
        memory.putInt(block + COUNT, count);
        memory.putInt(block + FIRST_LIVE, Math.min(firstLive(block), count));
    }

    /** Deleted entries count too. */
    int count(long block) {
        return memory.getInt(block + COUNT);
    }

    int live(long block) {
        return memory.getInt(block + LIVE);
    }

    /** Equals the count if every entry is deleted. */
    int firstLive(long block) {
        return memory.getInt(block + FIRST_LIVE);
    }

    long capacity(long block) {
        return memory.getLong(block + CAPACITY);
    }

    long usedBytes(long block) {
        return memory.getLong(block + END) + (long) count(block) * SLOT_BYTES;
    }

    /** A new block with the same contents, which {@code wantedBytes} must hold. */
    long copy(long block, long wantedBytes) {
        long capacity = Allocator.capacity(wantedBytes);
        long copy = allocator.allocate(capacity);
        int count = count(block);
        memory.copy(block, copy, memory.getLong(block + END));
        memory.putLong(copy + CAPACITY, capacity);
        memory.copy(slot(block, count - 1), slot(copy, count - 1), (long) count * SLOT_BYTES);
        return copy;
    }

    /** Starts the cache misses of a pass over the block, or over the start of a long one, all at once. */
    void load(long block) {
        lines.load(block, Math.min(capacity(block), MOST_LOADED_BYTES));
    }

    void free(long block) {
        allocator.free(block, capacity(block));
    }

    private long slot(long block, int index) {
        return block + capacity(block) - (index + 1L) * SLOT_BYTES;
    }
}
