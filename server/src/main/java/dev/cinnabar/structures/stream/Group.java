package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Table;

/**
 * A view of one consumer group.
 *
 * <pre>
 * record   last ID delivered | entries read | {@link PendingList} | {@link Consumers} | name
 * </pre>
 */
public final class Group {
    /** A count of entries that cannot be worked out. */
    public static final long UNKNOWN = -1;

    private static final int LAST_ID = 0;
    private static final int ENTRIES_READ = LAST_ID + StreamId.BYTES;
    private static final int PENDING = ENTRIES_READ + Long.BYTES;
    private static final int CONSUMERS = PENDING + PendingList.ROOT_BYTES;
    static final int FIELD_BYTES = CONSUMERS + Consumers.ROOT_BYTES;

    private final Memory memory;
    private final NamedRecords records;
    private final PendingList pending;
    private final Consumers consumers;
    private final StreamId lastId = new StreamId();
    private final Slice noName = new Slice();
    private long record;

    Group(Allocator allocator, Table table, IdTree tree, NamedRecords records) {
        memory = allocator.memory();
        this.records = records;
        pending = new PendingList(allocator, tree);
        consumers = new Consumers(allocator, table, tree);
    }

    Group at(long record) {
        this.record = record;
        pending.at(record + PENDING);
        consumers.at(record + CONSUMERS);
        return this;
    }

    long record() {
        return record;
    }

    /** Holds until the next call. */
    public Slice name() {
        return records.name(record);
    }

    /** Holds until the next call. */
    public StreamId lastId() {
        return lastId.load(memory, record + LAST_ID);
    }

    /** How many of the entries ever added lie at or before the last ID, or UNKNOWN. */
    public long entriesRead() {
        return memory.getLong(record + ENTRIES_READ);
    }

    public void moveTo(StreamId id, long entriesRead) {
        id.store(memory, record + LAST_ID);
        memory.putLong(record + ENTRIES_READ, entriesRead);
    }

    public PendingList pending() {
        return pending;
    }

    public Consumers consumers() {
        return consumers;
    }

    /** Empty for a released entry. Holds until the next consumer's name is read. */
    public Slice ownerName(long entry) {
        long owner = pending.owner(entry);
        return owner == PendingList.NOBODY ? noName : consumers.name(owner);
    }

    /** Frees the entries of removed consumers as far as the budget goes, and tells whether none is left. */
    public boolean tidy(Budget budget) {
        return !consumers.hasRemoved() || consumers.freeRemoved(consumer -> pending.freeOrphansOf(consumer, budget));
    }

    void removeConsumer(long consumer) {
        pending.orphanAllOf(consumer);
        consumers.remove(consumer);
    }

    void copyFrom(Group source) {
        moveTo(source.lastId(), source.entriesRead());
        consumers.copyFrom(source.consumers);
        pending.copyFrom(source.pending, consumers);
    }

    boolean release(Budget budget) {
        return pending.destroy(budget) && consumers.release(budget);
    }

    long bytes() {
        return pending.bytes() + consumers.bytes();
    }
}
