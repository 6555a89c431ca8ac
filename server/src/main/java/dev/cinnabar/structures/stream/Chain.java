package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.Memory;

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
        long next = previous == NULL ? first(root) : next(previous);
        join(root, previous, member);
        join(root, member, next);
    }

    void remove(long root, long member) {
        join(root, previous(member), next(member));
    }

    private void join(long root, long left, long right) {
        memory.putAddress((left == NULL ? root : left + linksOffset) + FORWARD, right);
        memory.putAddress((right == NULL ? root : right + linksOffset) + BACKWARD, left);
    }
}
