package dev.cinnabar.memory;

/**
 * One thread's access to the {@link Heap}. It may free blocks that another thread allocated.
 *
 * <p>Blocks have no header, so their owner must remember their size. They are not zeroed. A block is aligned to a cache
 * line if its size is a multiple of one, and otherwise not at all.
 */
public interface Allocator {
    /**
     * The memory that a block of this size takes: exact from 8 to 64 bytes, then in 16 steps for each doubling. A
     * structure that wants to use all of it asks for that size.
     */
    static long capacity(long size) {
        return SizeClasses.capacity(size);
    }

    Memory memory();

    /** The heap's. */
    Loans loans();

    /** Throws {@link OutOfSpaceException} if the system has no more. */
    long allocate(long size);

    /** The size is the one that the block was last allocated or resized with. */
    void free(long block, long size);

    /** Keeps the contents that fit. The block moves only if its capacity changes, so repeated growth is linear. */
    long resize(long block, long oldSize, long newSize);

    /** The capacity that it has allocated less what it has freed. Negative if it frees what others allocate. */
    long balanceBytes();

    /** Hands spare blocks back to the heap, so that their pages can empty. */
    void flush();
}
