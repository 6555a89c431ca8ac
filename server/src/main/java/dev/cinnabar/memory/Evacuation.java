package dev.cinnabar.memory;

/**
 * An attempt to empty the sparsest chunks of a {@link Heap}. Once they are chosen, nothing is allocated in them, and the
 * owners of their blocks move those elsewhere. One thread drives it, and a heap has one at a time.
 */
public interface Evacuation {
    /** Moving a larger block would take too long. */
    int LARGEST_BLOCK_BYTES = 4 << 20;

    /** Looks at some more chunks, and returns true once it has chosen. Every allocator should then be flushed. */
    boolean survey();

    /** The size of the chosen chunks. */
    long bytes();

    boolean covers(long block);

    /** Opens the chunks again. Those that are empty can go back to the system. */
    void end();
}
