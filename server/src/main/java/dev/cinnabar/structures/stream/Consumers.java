package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Table;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/**
 * A view of one group's consumers. A consumer is the address of its record, which holds until it is removed.
 *
 * <pre>
 * root     table by name | chain of removed consumers that still have entries to free
 * record   last seen | last active | tree of its pending entries | is removed | links | name
 * </pre>
 */
public final class Consumers {
    /** The active time of a consumer that was never given anything. */
    public static final long NEVER_ACTIVE = -1;

    private static final int REMOVED = Table.ROOT_BYTES;
    static final int ROOT_BYTES = REMOVED + Chain.BYTES;

    private static final int SEEN = 0;
    private static final int ACTIVE = SEEN + Long.BYTES;
    private static final int PENDING = ACTIVE + Long.BYTES;
    private static final int IS_REMOVED = PENDING + IdTree.ROOT_BYTES;
    private static final int LINKS = IS_REMOVED + 1;

    /** Each pending entry points at its consumer, so one with more of them cannot move in a short step. */
    private static final int MOST_PENDING_TO_MOVE = 1000;

    private final Memory memory;
    private final IdTree tree;
    private final NamedRecords records;
    private final Chain removed;
    private long root;

    Consumers(Allocator allocator, Table table, IdTree tree) {
        memory = allocator.memory();
        this.tree = tree;
        records = new NamedRecords(allocator, table, LINKS + Chain.BYTES);
        removed = new Chain(memory, LINKS);
    }

    static boolean isRemoved(Memory memory, long consumer) {
        return memory.getByte(consumer + IS_REMOVED) != 0;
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

    /** Its record stays until {@link #freeRemoved}. */
    void remove(long consumer) {
        records.detach(root, consumer);
        memory.putByte(consumer + IS_REMOVED, 1);
        removed.append(root + REMOVED, consumer);
    }

    /** Frees removed consumers for as long as {@code empty} takes all their entries. Tells whether none is left. */
    boolean freeRemoved(LongPredicate empty) {
        for (long consumer; (consumer = removed.first(root + REMOVED)) != NULL; ) {
            if (!empty.test(consumer)) {
                return false;
            }
            removed.remove(root + REMOVED, consumer);
            records.free(consumer);
        }
        return true;
    }

    boolean hasRemoved() {
        return removed.first(root + REMOVED) != NULL;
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

    /** One step over the consumers' own records. {@code later} gets their names, to see to their trees. */
    long relocate(long cursor, Mover mover, PendingList pending, Consumer<Slice> later) {
        return records.relocate(root, cursor, mover, consumer -> {
            later.accept(name(consumer).copy());
            long moved = pendingCount(consumer) > MOST_PENDING_TO_MOVE ? consumer : records.relocate(consumer, mover);
            if (moved != consumer) {
                pending.followOwner(moved);
            }
            return moved;
        });
    }

    /** The pending entries themselves are the group's to free. */
    boolean release(Budget budget) {
        LongPredicate empty = consumer -> tree.drain(pendingRoot(consumer), budget, _ -> {});
        return freeRemoved(empty) && records.drain(root, budget, empty);
    }

    long bytes() {
        long bytes = records.bytes(root, consumer -> tree.bytes(pendingRoot(consumer)));
        for (long consumer = removed.first(root + REMOVED); consumer != NULL; consumer = removed.next(consumer)) {
            bytes += Allocator.capacity(records.recordBytes(consumer)) + tree.bytes(pendingRoot(consumer));
        }
        return bytes;
    }
}
