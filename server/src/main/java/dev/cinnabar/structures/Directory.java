package dev.cinnabar.structures;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import java.util.function.LongConsumer;

/**
 * Maps the low bits of a hash to a {@link Table}'s segment.
 *
 * <p>One word in the table's root holds the depth and the address of {@code 2^depth} segment handles. At depth 0 the word
 * is itself the only handle, or NULL. A segment of depth {@code d} serves every index that ends in its {@code d}-bit
 * prefix. The directory is as deep as its deepest segment.
 */
final class Directory {
    private final Allocator allocator;
    private final Memory memory;

    Directory(Allocator allocator) {
        this.allocator = allocator;
        this.memory = allocator.memory();
    }

    static long mask(int depth) {
        return (1L << depth) - 1;
    }

    /**
     * The prefix after this one, or 0 after the last. Counting from the top bit down keeps the two halves of a split
     * next to each other, so a walk survives splits and merges.
     */
    static long nextPrefix(long prefix, int depth) {
        return Long.reverse(Long.reverse(prefix | ~mask(depth)) + 1);
    }

    int depth(long root) {
        return Segments.depth(memory.getLong(root));
    }

    long bytes(long root) {
        return depth(root) == 0 ? 0 : (long) Long.BYTES << depth(root);
    }

    long segment(long root, long hash) {
        long word = memory.getLong(root);
        return Segments.depth(word) == 0 ? word : memory.getLong(cell(word, hash));
    }

    /** {@link #segment} for load-ahead. */
    static long guessSegment(Memory memory, long root, long hash) {
        long word = memory.peek(root);
        return Segments.depth(word) == 0 ? word : memory.peek(cell(word, hash));
    }

    void forEachSegment(long root, LongConsumer visitor) {
        long prefix = 0;
        for (long segment; (segment = segment(root, prefix)) != NULL; ) {
            visitor.accept(segment);
            prefix = nextPrefix(prefix, Segments.depth(segment));
            if (prefix == 0) {
                return;
            }
        }
    }

    /** Makes the segment serve all hashes that share its depth's worth of low bits with {@code hash}. */
    void install(long root, long hash, long segment) {
        int depth = Segments.depth(segment);
        deepenTo(root, depth);
        long word = memory.getLong(root);
        if (Segments.depth(word) == 0) {
            memory.putLong(root, segment);
            return;
        }
        for (long index = hash & mask(depth); index <= mask(Segments.depth(word)); index += 1L << depth) {
            memory.putLong(cell(word, index), segment);
        }
    }

    void deepenTo(long root, int depth) {
        while (depth > depth(root)) {
            deepen(root);
        }
    }

    /** Halves the directory while no segment needs its depth. */
    void shrink(long root) {
        for (int depth = depth(root); depth > 0; depth--) {
            long word = memory.getLong(root);
            for (long index = 0; index <= mask(depth - 1); index++) {
                if (Segments.depth(memory.getLong(cell(word, index))) == depth) {
                    return;
                }
            }
            long cells = Segments.address(word);
            long bytes = bytes(root);
            if (depth == 1) {
                memory.putLong(root, memory.getLong(cells));
                allocator.free(cells, bytes);
            } else {
                memory.putLong(root, Segments.withDepth(allocator.resize(cells, bytes, bytes / 2), depth - 1));
            }
        }
    }

    /** Moves the cells, not the segments. */
    void relocate(long root, Mover mover) {
        int depth = depth(root);
        if (depth > 0) {
            long cells = mover.relocate(Segments.address(memory.getLong(root)), bytes(root));
            memory.putLong(root, Segments.withDepth(cells, depth));
        }
    }

    void free(long root) {
        if (depth(root) > 0) {
            allocator.free(Segments.address(memory.getLong(root)), bytes(root));
        }
        memory.putLong(root, NULL);
    }

    private void deepen(long root) {
        int depth = depth(root);
        long bytes = (long) Long.BYTES << depth;
        long old = depth == 0 ? root : Segments.address(memory.getLong(root));
        long cells = allocator.allocate(2 * bytes);
        memory.copy(old, cells, bytes);
        memory.copy(old, cells + bytes, bytes);
        free(root);
        memory.putLong(root, Segments.withDepth(cells, depth + 1));
    }

    private static long cell(long word, long hash) {
        return Segments.address(word) + (hash & mask(Segments.depth(word))) * Long.BYTES;
    }
}
