package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Table;

/**
 * A view of one group's consumers. A consumer is the address of its record, which holds until it is removed.
 *
 * <pre>
 * record   last seen | last active | tree of its pending entries | name
 * </pre>
 */
public final class Consumers {
    /** The active time of a consumer that was never given anything. */
    public static final long NEVER_ACTIVE = -1;

    static final int ROOT_BYTES = Table.ROOT_BYTES;

    private static final int SEEN = 0;
    private static final int ACTIVE = SEEN + Long.BYTES;
    private static final int PENDING = ACTIVE + Long.BYTES;

    private final Memory memory;
    private final IdTree tree;
    private final NamedRecords records;
    private long root;

    Consumers(Allocator allocator, Table table, IdTree tree) {
        memory = allocator.memory();
        this.tree = tree;
        records = new NamedRecords(allocator, table, PENDING + IdTree.ROOT_BYTES);
    }

    static long pendingRoot(long consumer) {
        return consumer + PENDING;
    }

    Consumers at(long root) {
        this.root = root;
        return this;
    }

    void create() {
        records.create(root);
    }

    public long count() {
        return records.size(root);
    }

    /** Returns NULL if there is none. */
    public long find(Slice name) {
        return records.find(root, name);
    }

    /** The name must be new. */
    public long add(Slice name, long now) {
        long consumer = records.add(root, name);
        setSeenTime(consumer, now);
        setActiveTime(consumer, NEVER_ACTIVE);
        return consumer;
    }

    /** The consumer must have nothing pending. */
    void remove(long consumer) {
        records.remove(root, consumer);
    }

    /** In the order of their names. */
    public long[] all() {
        return records.sorted(root, consumer -> true);
    }

    /** In the order of their names. */
    public long[] allWithPending() {
        return records.sorted(root, consumer -> pendingCount(consumer) > 0);
    }

    /** Holds until the next call. */
    public Slice name(long consumer) {
        return records.name(consumer);
    }

    public long pendingCount(long consumer) {
        return tree.size(pendingRoot(consumer));
    }

    public long seenTime(long consumer) {
        return memory.getLong(consumer + SEEN);
    }

    public void setSeenTime(long consumer, long time) {
        memory.putLong(consumer + SEEN, time);
    }

    public long activeTime(long consumer) {
        return memory.getLong(consumer + ACTIVE);
    }

    public void setActiveTime(long consumer, long time) {
        memory.putLong(consumer + ACTIVE, time);
    }

    /** Copies the consumers without their pending entries. */
    void copyFrom(Consumers source) {
        records.forEach(
                source.root, consumer -> setActiveTime(add(name(consumer), seenTime(consumer)), activeTime(consumer)));
    }

    /** The pending entries themselves are the group's to free. */
    boolean release(Budget budget) {
        return records.drain(root, budget, consumer -> tree.drain(pendingRoot(consumer), budget, pending -> {}));
    }

    long bytes() {
        return records.bytes(root, consumer -> tree.bytes(pendingRoot(consumer)));
    }
}
