package dev.cinnabar.structures.stream;

import static dev.cinnabar.structures.stream.Group.UNKNOWN;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Table;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One thread's view of a stream. The root may move between uses, as nothing points back at it.
 *
 * <pre>
 * root   {@link Groups} | last ID | entries ever added | {@link Entries} | greatest ID deleted | {@link Producers}
 * </pre>
 *
 * <p>An ID that this view returns holds until the same method is called again.
 */
public final class Stream {
    /** The most that the names and values of one entry may come to. */
    public static final int MAX_ENTRY_BYTES = Blocks.MAX_BYTES;

    private static final int GROUPS = 0;
    private static final int LAST_ID = GROUPS + Groups.ROOT_BYTES;
    private static final int ADDED = LAST_ID + StreamId.BYTES;
    private static final int ENTRIES = ADDED + Long.BYTES;
    private static final int MAX_DELETED = ENTRIES + Entries.ROOT_BYTES;
    private static final int PRODUCERS = MAX_DELETED + StreamId.BYTES;
    public static final int ROOT_BYTES = PRODUCERS + Producers.ROOT_BYTES;

    /** What came of a request to delete one entry. */
    public enum Deletion {
        DELETED,
        ABSENT,

        STILL_NEEDED
    }

    private final Memory memory;
    private final IdTree tree;
    private final Entries entries;
    private final Groups groups;
    private final Producers producers;
    private final EntryCursor cursor;
    private final EntryCursor ownCursor;
    private final StreamId firstId = new StreamId();
    private final StreamId lastId = new StreamId();
    private final StreamId maxDeletedId = new StreamId();
    private final Predicate<StreamId> unlessNeeded;
    private final Predicate<StreamId> forgetting;
    private long root;

    public Stream(Allocator allocator, Table table) {
        memory = allocator.memory();
        tree = new IdTree(allocator);
        entries = new Entries(allocator, tree);
        groups = new Groups(allocator, table, tree);
        producers = new Producers(allocator, table);
        cursor = entries.newCursor();
        ownCursor = entries.newCursor();
        unlessNeeded = id -> !groups.need(id);
        forgetting = id -> {
            groups.forget(id);
            return true;
        };
    }

    public Stream open(long root) {
        this.root = root;
        entries.at(root + ENTRIES);
        groups.at(root + GROUPS);
        producers.at(root + PRODUCERS);
        return this;
    }

    /** Sets up and opens an empty stream, which owns no memory. Its producers are yet to be configured. */
    public Stream create(long root) {
        memory.fill(root, ROOT_BYTES, 0);
        open(root);
        groups.create();
        producers.create();
        return this;
    }

    public Groups groups() {
        return groups;
    }

    public Producers producers() {
        return producers;
    }

    Entries entries() {
        return entries;
    }

    public EntryCursor cursor() {
        return cursor;
    }

    public long length() {
        return entries.length();
    }

    public long blockCount() {
        return tree.size(entries.treeRoot());
    }

    /** The blocks that have a live entry. This reads every block's header. */
    public long occupiedBlockCount() {
        return entries.occupiedBlocks();
    }

    public long indexNodeCount() {
        return tree.nodes(entries.treeRoot());
    }

    /** The ID of the first entry, or zero. */
    public StreamId firstId() {
        return ownCursor.first() ? firstId.set(ownCursor.id()) : firstId.set(0, 0);
    }

    /** The last ID given out. Its entry may be gone. */
    public StreamId lastId() {
        return lastId.load(memory, root + LAST_ID);
    }

    /** No live entry may have a greater ID. */
    public void setLastId(StreamId id) {
        entries.forgetAfter(id);
        id.store(memory, root + LAST_ID);
    }

    /** The greatest ID that was deleted by name rather than trimmed, or zero. */
    public StreamId maxDeletedId() {
        return maxDeletedId.load(memory, root + MAX_DELETED);
    }

    public void setMaxDeletedId(StreamId id) {
        id.store(memory, root + MAX_DELETED);
    }

    public long entriesAdded() {
        return memory.getLong(root + ADDED);
    }

    public void setEntriesAdded(long count) {
        memory.putLong(root + ADDED, count);
    }

    public boolean contains(StreamId id) {
        return ownCursor.seek(id);
    }

    /** The ID must be greater than the last. */
    public void append(StreamId id, Fields fields, BlockLimits limits) {
        entries.append(id, fields, limits);
        noteAdded(id);
    }

    /** The same, in a block that this entry starts, and that will have about so many bytes. */
    public void appendInNewBlock(StreamId id, Fields fields, int expectedBytes) {
        entries.appendInNewBlock(id, fields, expectedBytes);
        noteAdded(id);
    }

    /** A quick way to append an entry that has the names of the last, and these values. Returns whether it was open. */
    public boolean tryAppendAlike(StreamId id, ItemList values, int from, int to) {
        boolean appended = entries.tryAppendAlike(id, values, from, to);
        if (appended) {
            noteAdded(id);
        }
        return appended;
    }

    private void noteAdded(StreamId id) {
        id.store(memory, root + LAST_ID);
        setEntriesAdded(entriesAdded() + 1);
    }

    public Deletion delete(StreamId id, References references) {
        if (references == References.ACKED && groups.need(id)) {
            return Deletion.STILL_NEEDED;
        }
        if (references == References.DELREF) {
            groups.forget(id);
        }
        if (!ownCursor.seek(id)) {
            return Deletion.ABSENT;
        }
        ownCursor.delete();
        if (maxDeletedId().isBefore(id)) {
            setMaxDeletedId(id);
        }
        return Deletion.DELETED;
    }

    /** Returns how many entries went. {@code disposal} may get a job that frees them in slices, and is true when done. */
    public long trim(Trim trim, References references, Consumer<Predicate<Budget>> disposal) {
        return entries.trim(
                trim,
                references == References.KEEPREF ? null : references == References.DELREF ? forgetting : unlessNeeded,
                disposal);
    }

    /** Moves a group on to the next live entry after its last. */
    public void advance(Group group, StreamId next) {
        StreamId previous = group.lastId();
        long read = group.entriesRead();
        if (read != UNKNOWN && !previous.isBefore(firstId()) && !hasGapsFrom(previous)) {
            read++;
        } else if (entriesAdded() != 0) {
            read = entriesUpTo(next);
        }
        group.moveTo(next, read);
    }

    /** How many entries the group has yet to read, unless deletions hide that. */
    public OptionalLong lag(Group group) {
        StreamId position = group.lastId();
        if (entriesAdded() == 0 || length() == 0) {
            return OptionalLong.of(0);
        }
        if (position.isBefore(firstId()) && maxDeletedId().isBefore(firstId)) {
            return OptionalLong.of(length());
        }
        long read =
                group.entriesRead() == UNKNOWN || hasGapsFrom(position) ? entriesUpTo(position) : group.entriesRead();
        return read == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(entriesAdded() - read);
    }

    private boolean hasGapsFrom(StreamId id) {
        return !maxDeletedId().isZero() && !maxDeletedId.isBefore(id);
    }

    /** How many of the entries ever added lie at or before the ID. That is known only at the ends of the stream. */
    public long entriesUpTo(StreamId id) {
        if (!id.isZero() && id.isBefore(maxDeletedId())) {
            return UNKNOWN;
        }
        if (!id.isBefore(lastId())) {
            return id.equals(lastId) ? entriesAdded() : UNKNOWN;
        }
        if (!maxDeletedId().isBefore(firstId()) || firstId.isBefore(id)) {
            return UNKNOWN;
        }
        return entriesAdded() - length() + (id.equals(firstId) ? 1 : 0);
    }

    /** Fills this stream, which must be new, with a deep copy of one that is open in another view. */
    public void copyFrom(Stream source) {
        setLastId(source.lastId());
        setMaxDeletedId(source.maxDeletedId());
        setEntriesAdded(source.entriesAdded());
        entries.copyFrom(source.entries);
        groups.copyFrom(source.groups);
        producers.copyFrom(source.producers);
    }

    /** Frees what the stream owns, as far as the budget goes, and returns true when done. It is good for nothing else. */
    public boolean release(Budget budget) {
        return entries.release(budget) && groups.release(budget) && producers.release(budget);
    }

    /** The memory that the stream owns, without its root. */
    public long bytes() {
        return entries.bytes() + groups.bytes() + producers.bytes();
    }
}
