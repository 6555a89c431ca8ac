package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/**
 * A tool for a {@link Chain} that is sorted by a time in each member. An index leads from each time to the last member with
 * it, so a member finds its place at any time quickly. The root is the chain's and then the index's, all zero when empty.
 */
final class TimeOrder {
    static final int ROOT_BYTES = Chain.BYTES + IdTree.ROOT_BYTES;

    private static final int INDEX = Chain.BYTES;

    private final Memory memory;
    private final IdTree tree;
    private final Chain chain;
    private final int timeOffset;
    private final StreamId key = new StreamId();

    TimeOrder(Memory memory, IdTree tree, Chain chain, int timeOffset) {
        this.memory = memory;
        this.tree = tree;
        this.chain = chain;
        this.timeOffset = timeOffset;
    }

    /** The earliest member, or NULL. */
    long first(long root) {
        return chain.first(root);
    }

    /** Puts it after all others with its time. */
    void add(long root, long member) {
        long time = time(member);
        long position = tree.floor(root + INDEX, keyOf(time));
        long previous = position == NULL ? NULL : tree.value(position);
        if (hasTime(previous, time)) {
            tree.setValue(position, member);
        } else {
            tree.add(root + INDEX, keyOf(time), member);
        }
        chain.insertAfter(root, previous, member);
    }

    void remove(long root, long member) {
        if (isIndexed(member)) {
            long time = time(member);
            long previous = chain.previous(member);
            if (hasTime(previous, time)) {
                tree.setValue(tree.floor(root + INDEX, keyOf(time)), previous);
            } else {
                tree.remove(root + INDEX, keyOf(time));
            }
        }
        chain.remove(root, member);
    }

    /** Only until {@link #sort}, and only if all members come this way. */
    void addUnsorted(long root, long member) {
        chain.append(root, member);
    }

    /** There are so many members, and {@code ties} orders those with the same time. */
    void sort(long root, long count, LongBinaryOperator ties) {
        chain.sort(root, count, (one, other) -> {
            int byTime = Long.compare(time(one), time(other));
            return byTime != 0 ? byTime : ties.applyAsLong(one, other);
        });
        for (long member = first(root); member != NULL; member = chain.next(member)) {
            if (isIndexed(member)) {
                tree.add(root + INDEX, keyOf(time(member)), member);
            }
        }
    }

    /** Takes note of the new address of a member that has moved. */
    void follow(long root, long moved) {
        chain.follow(root, moved);
        if (isIndexed(moved)) {
            tree.setValue(tree.floor(root + INDEX, keyOf(time(moved))), moved);
        }
    }

    /** One step over the index: see {@link IdTree#relocateLeaf}. */
    boolean relocate(long root, StreamId from, Mover mover) {
        return tree.relocateLeaf(root + INDEX, from, mover, LongUnaryOperator.identity());
    }

    /** Frees the index as far as the budget goes, and tells whether that is done. The members are left to their owner. */
    boolean destroy(long root, Budget budget) {
        return tree.drain(root + INDEX, budget, _ -> {});
    }

    /** Of the index. */
    long bytes(long root) {
        return tree.bytes(root + INDEX);
    }

    private boolean isIndexed(long member) {
        return !hasTime(chain.next(member), time(member));
    }

    private boolean hasTime(long member, long time) {
        return member != NULL && time(member) == time;
    }

    private long time(long member) {
        return memory.getLong(member + timeOffset);
    }

    /** IDs are unsigned, and a snapshot may hold negative times. */
    private StreamId keyOf(long time) {
        return key.set(time ^ Long.MIN_VALUE, 0);
    }
}
