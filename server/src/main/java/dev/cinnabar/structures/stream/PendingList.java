package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import java.util.function.LongUnaryOperator;

/**
 * A view of the entries that one group has delivered and nobody has acknowledged. A pending entry is the address of its
 * record, which holds until it is removed.
 *
 * <pre>
 * root     tree by ID | chain of released | order of owned | number released | number of orphans
 * record   ID | delivery time | deliveries | owner | links
 * </pre>
 *
 * <p>An owned entry is also in its consumer's tree, and in a {@link TimeOrder} by delivery time. A released one (XNACK) has
 * no owner and time zero, and its chain is in the order of release. Claiming takes the released ones first.
 *
 * <p>An <i>orphan</i> belongs to a consumer that has been removed. No method shows one, and it is freed later.
 *
 * <p>The root is all zero when empty. Walks by ID use positions, which hold until an entry joins or leaves the list that is being walked.
 */
public final class PendingList {
    /** In place of a consumer: the owner of a released entry, and the whole group in a walk. */
    public static final long NOBODY = NULL;

    private static final int TREE = 0;
    private static final int RELEASED = TREE + IdTree.ROOT_BYTES;
    private static final int OWNED = RELEASED + Chain.BYTES;
    private static final int RELEASED_COUNT = OWNED + TimeOrder.ROOT_BYTES;
    private static final int ORPHANS = RELEASED_COUNT + Long.BYTES;
    static final int ROOT_BYTES = ORPHANS + Long.BYTES;

    private static final int ID = 0;
    private static final int TIME = ID + StreamId.BYTES;
    private static final int DELIVERIES = TIME + Long.BYTES;
    private static final int OWNER = DELIVERIES + Long.BYTES;
    private static final int LINKS = OWNER + ADDRESS_BYTES;
    private static final int RECORD_BYTES = LINKS + Chain.BYTES;

    private final Allocator allocator;
    private final Memory memory;
    private final IdTree tree;
    private final Chain chain;
    private final TimeOrder byTime;
    private final StreamId key = new StreamId();
    private long root;

    PendingList(Allocator allocator, IdTree tree) {
        this.allocator = allocator;
        memory = allocator.memory();
        this.tree = tree;
        chain = new Chain(memory, LINKS);
        byTime = new TimeOrder(memory, tree, chain, TIME);
    }

    PendingList at(long root) {
        this.root = root;
        return this;
    }

    public long count() {
        return tree.size(root + TREE) - orphans();
    }

    public long releasedCount() {
        return memory.getLong(root + RELEASED_COUNT);
    }

    /** Returns NULL if the ID is not pending. */
    public long find(StreamId id) {
        long pending = tree.find(root + TREE, id);
        return pending == NULL || isOrphan(pending) ? NULL : pending;
    }

    public StreamId id(long pending, StreamId target) {
        return target.load(memory, pending + ID);
    }

    public long owner(long pending) {
        return memory.getAddress(pending + OWNER);
    }

    public long deliveryTime(long pending) {
        return memory.getLong(pending + TIME);
    }

    public long deliveries(long pending) {
        return memory.getLong(pending + DELIVERIES);
    }

    public void setDeliveries(long pending, long deliveries) {
        memory.putLong(pending + DELIVERIES, deliveries);
    }

    /** The count stops at its largest value, which marks an entry as hopeless. */
    public void countDelivery(long pending) {
        setDeliveries(pending, Math.min(deliveries(pending), Long.MAX_VALUE - 1) + 1);
    }

    /** Adds an ID that is not pending, as released and never delivered. */
    public long add(StreamId id) {
        if (orphans() > 0) {
            remove(id);
        }
        long pending = allocator.allocate(RECORD_BYTES);
        tree.addOwned(root + TREE, id, pending, RECORD_BYTES);
        id.store(memory, pending + ID);
        setDeliveries(pending, 0);
        link(pending, NOBODY, 0);
        return pending;
    }

    /**
     * Adds an ID from a snapshot, where times come in no order. Each such entry is then given to {@link #restoreOwner} or
     * {@link #release}, and {@link #finishRestoring} comes last.
     */
    public void restore(StreamId id, long deliveryTime, long deliveries) {
        long pending = add(id);
        memory.putLong(pending + TIME, deliveryTime);
        setDeliveries(pending, deliveries);
    }

    public void restoreOwner(long pending, long consumer) {
        tree.add(Consumers.pendingRoot(consumer), id(pending, key), pending);
        unlink(pending);
        memory.putAddress(pending + OWNER, consumer);
        byTime.addUnsorted(root + OWNED, pending);
    }

    public void finishRestoring() {
        byTime.sort(
                root + OWNED,
                count() - releasedCount(),
                (one, other) -> id(one, key).compareTo(memory, other + ID));
    }

    public long findOrAdd(StreamId id) {
        long pending = find(id);
        return pending == NULL ? add(id) : pending;
    }

    public void assign(long pending, long consumer, long deliveryTime) {
        if (owner(pending) != consumer) {
            if (consumer != NOBODY) {
                tree.add(Consumers.pendingRoot(consumer), id(pending, key), pending);
            }
            leaveOwner(pending);
        }
        unlink(pending);
        link(pending, consumer, deliveryTime);
    }

    public void release(long pending) {
        assign(pending, NOBODY, 0);
    }

    /** Tells whether the ID was pending. */
    public boolean remove(StreamId id) {
        long pending = tree.remove(root + TREE, id);
        if (pending == NULL) {
            return false;
        }
        boolean wasPending = !isOrphan(pending);
        leaveOwner(pending);
        discard(pending);
        return wasPending;
    }

    /** The position of the first of a consumer's entries, or of the group's, whose ID is at least {@code id}. */
    public long positionFrom(long consumer, StreamId id) {
        return pastOrphans(tree.ceiling(consumer == NOBODY ? root + TREE : Consumers.pendingRoot(consumer), id));
    }

    public long nextPosition(long position) {
        return pastOrphans(tree.next(position));
    }

    /** How many entries there are from this position on, or {@code limit} if that is less. */
    public long countFrom(long position, long limit) {
        long count = 0;
        for (long at = position; at != NULL && count < limit; at = nextPosition(at)) {
            count++;
        }
        return count;
    }

    public long pendingAt(long position) {
        return tree.value(position);
    }

    /** The entry with the least ID. The list must not be empty. */
    public long first() {
        return tree.value(pastOrphans(tree.first(root + TREE)));
    }

    /** The entry with the greatest ID. The list must not be empty. */
    public long last() {
        long position = tree.last(root + TREE);
        while (isOrphan(tree.value(position))) {
            position = tree.previous(position);
        }
        return tree.value(position);
    }

    /** The entry that has waited longest, or NULL. */
    public long idlest() {
        return chainedPastOrphans(releasedCount() > 0 ? chain.first(root + RELEASED) : byTime.first(root + OWNED));
    }

    /** The entry that has waited next longest, or NULL. */
    public long lessIdle(long pending) {
        long next = chain.next(pending);
        return chainedPastOrphans(next == NULL && owner(pending) == NOBODY ? byTime.first(root + OWNED) : next);
    }

    /** Follows the removal of a consumer. */
    void orphanAllOf(long consumer) {
        memory.putLong(root + ORPHANS, orphans() + tree.size(Consumers.pendingRoot(consumer)));
    }

    /** Frees a removed consumer's entries as far as the budget goes, and tells whether none is left. */
    boolean freeOrphansOf(long consumer, Budget budget) {
        return tree.drain(Consumers.pendingRoot(consumer), budget, pending -> {
            tree.remove(root + TREE, id(pending, key));
            discard(pending);
        });
    }

    /** {@code consumers} must hold copies of the source's consumers. */
    void copyFrom(PendingList source, Consumers consumers) {
        StreamId id = new StreamId();
        for (long pending = source.idlest(); pending != NULL; pending = source.lessIdle(pending)) {
            long copy = add(id(pending, id));
            setDeliveries(copy, deliveries(pending));
            if (owner(pending) != NOBODY) {
                assign(copy, consumers.find(consumers.name(owner(pending))), deliveryTime(pending));
            }
        }
    }

    /** One step over the records and the tree by ID: see {@link IdTree#relocateLeaf}. */
    boolean relocate(StreamId from, Mover mover) {
        return tree.relocateLeaf(root + TREE, from, mover, pending -> {
            long moved = mover.relocate(pending, RECORD_BYTES);
            if (moved != pending) {
                follow(moved);
            }
            return moved;
        });
    }

    boolean relocateTimes(StreamId from, Mover mover) {
        return byTime.relocate(root + OWNED, from, mover);
    }

    boolean relocateIndexOf(long consumer, StreamId from, Mover mover) {
        return tree.relocateLeaf(Consumers.pendingRoot(consumer), from, mover, LongUnaryOperator.identity());
    }

    void followOwner(long movedConsumer) {
        for (long at = tree.first(Consumers.pendingRoot(movedConsumer)); at != NULL; at = tree.next(at)) {
            memory.putAddress(tree.value(at) + OWNER, movedConsumer);
        }
    }

    private void follow(long moved) {
        if (owner(moved) == NOBODY) {
            chain.follow(root + RELEASED, moved);
        } else {
            byTime.follow(root + OWNED, moved);
            tree.setValue(tree.floor(Consumers.pendingRoot(owner(moved)), id(moved, key)), moved);
        }
    }

    boolean destroy(Budget budget) {
        return byTime.destroy(root + OWNED, budget)
                && tree.drain(root + TREE, budget, pending -> allocator.free(pending, RECORD_BYTES));
    }

    long bytes() {
        return tree.bytes(root + TREE)
                + byTime.bytes(root + OWNED)
                + tree.size(root + TREE) * Allocator.capacity(RECORD_BYTES);
    }

    private long orphans() {
        return memory.getLong(root + ORPHANS);
    }

    private boolean isOrphan(long pending) {
        return orphans() > 0 && owner(pending) != NOBODY && Consumers.isRemoved(memory, owner(pending));
    }

    private long pastOrphans(long from) {
        long position = from;
        while (position != NULL && isOrphan(tree.value(position))) {
            position = tree.next(position);
        }
        return position;
    }

    private long chainedPastOrphans(long from) {
        long pending = from;
        while (pending != NULL && isOrphan(pending)) {
            pending = chain.next(pending);
        }
        return pending;
    }

    /** For an entry that has left the trees by ID. */
    private void discard(long pending) {
        if (isOrphan(pending)) {
            memory.putLong(root + ORPHANS, orphans() - 1);
        }
        unlink(pending);
        allocator.free(pending, RECORD_BYTES);
    }

    private void leaveOwner(long pending) {
        if (owner(pending) != NOBODY) {
            tree.remove(Consumers.pendingRoot(owner(pending)), id(pending, key));
        }
    }

    private void unlink(long pending) {
        if (owner(pending) == NOBODY) {
            chain.remove(root + RELEASED, pending);
            memory.putLong(root + RELEASED_COUNT, releasedCount() - 1);
        } else {
            byTime.remove(root + OWNED, pending);
        }
    }

    private void link(long pending, long consumer, long deliveryTime) {
        memory.putAddress(pending + OWNER, consumer);
        memory.putLong(pending + TIME, deliveryTime);
        if (consumer == NOBODY) {
            chain.append(root + RELEASED, pending);
            memory.putLong(root + RELEASED_COUNT, releasedCount() + 1);
        } else {
            byTime.add(root + OWNED, pending);
        }
    }
}
