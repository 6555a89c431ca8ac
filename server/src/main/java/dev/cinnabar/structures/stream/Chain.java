package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.Memory;
import java.util.function.LongBinaryOperator;

/**
 * A tool for doubly linked lists whose members hold their own links, at a fixed offset. A root names the first and last
 * member. Nothing points at the root, so it may move.
 */
final class Chain {
    /** The size of a root, and of a member's links. */
    static final int BYTES = 2 * ADDRESS_BYTES;

    private static final int FORWARD = 0;
    private static final int BACKWARD = ADDRESS_BYTES;

    private final Memory memory;
    private final int linksOffset;

    Chain(Memory memory, int linksOffset) {
        this.memory = memory;
        this.linksOffset = linksOffset;
    }

    long first(long root) {
        return memory.getAddress(root + FORWARD);
    }

    long last(long root) {
        return memory.getAddress(root + BACKWARD);
    }

    long next(long member) {
        return memory.getAddress(member + linksOffset + FORWARD);
    }

    long previous(long member) {
        return memory.getAddress(member + linksOffset + BACKWARD);
    }

    void append(long root, long member) {
        insertAfter(root, last(root), member);
    }

    /** Inserts at the front if {@code previous} is NULL. */
    void insertAfter(long root, long previous, long member) {
        long next = after(root, previous);
        join(root, previous, member);
        join(root, member, next);
    }

    void remove(long root, long member) {
        join(root, previous(member), next(member));
    }

    /** Points the neighbours of a member that has moved at its new address. */
    void follow(long root, long moved) {
        join(root, previous(moved), moved);
        join(root, moved, next(moved));
    }

    /** A stable merge sort of all members, of which there are so many. */
    void sort(long root, long count, LongBinaryOperator order) {
        if (count > 0) {
            sortAfter(root, NULL, count, order);
        }
    }

    /** Sorts the members that follow {@code before}, and returns the last of them. */
    private long sortAfter(long root, long before, long count, LongBinaryOperator order) {
        if (count == 1) {
            return after(root, before);
        }
        long lefts = count / 2;
        long rights = count - lefts;
        long lastLeft = sortAfter(root, before, lefts, order);
        long lastRight = sortAfter(root, lastLeft, rights, order);
        long left = after(root, before);
        while (lefts > 0 && rights > 0) {
            long right = next(lastLeft);
            if (order.applyAsLong(right, left) < 0) {
                remove(root, right);
                insertAfter(root, previous(left), right);
                rights--;
            } else {
                left = next(left);
                lefts--;
            }
        }
        return rights == 0 ? lastLeft : lastRight;
    }

    private long after(long root, long member) {
        return member == NULL ? first(root) : next(member);
    }

    private void join(long root, long left, long right) {
        memory.putAddress((left == NULL ? root : left + linksOffset) + FORWARD, right);
        memory.putAddress((right == NULL ? root : right + linksOffset) + BACKWARD, left);
    }
}
