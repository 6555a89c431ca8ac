package dev.cinnabar.structures;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.OutOfSpaceException;
import java.util.function.LongUnaryOperator;

/**
 * Grows, splits, shrinks and merges the segments of a {@link Table}, one at a time. A segment is named by its table's root,
 * a hash that it serves, and its handle.
 */
final class Resizer {
    private final Directory directory;
    private final Segments segments;
    private final DeadlineHints hints;
    private final LongUnaryOperator hashOf;
    private final LongList splitElements = new LongList();
    private final LongList splitHashes = new LongList();

    Resizer(Directory directory, Segments segments, DeadlineHints hints, LongUnaryOperator hashOf) {
        this.directory = directory;
        this.segments = segments;
        this.hints = hints;
        this.hashOf = hashOf;
    }

    /** See {@link Table#reserve}. */
    void reserve(long root, long elements) {
        if (directory.segment(root, 0) != NULL) {
            return;
        }
        int depth = 0;
        while (withMargin(elements >>> depth) > segments.capacity(Segments.MOST_BUCKETS)) {
            depth++;
        }
        int buckets = segments.bucketsFor((int) withMargin(elements >>> depth));
        long installed = 0;
        try {
            directory.deepenTo(root, depth);
            for (; installed < 1L << depth; installed++) {
                directory.install(root, installed, segments.allocate(buckets, depth));
            }
        } catch (OutOfSpaceException e) { // No walk gets past a gap in the directory.
            while (installed > 0) {
                free(directory.segment(root, --installed));
            }
            directory.free(root);
            throw e;
        }
    }

    /** For a segment that is full, or NULL in a table that has none. */
    void grow(long root, long hash, long segment) {
        if (segment == NULL) {
            directory.install(root, hash, segments.allocate(1, 0));
        } else if (Segments.buckets(segment) < Segments.MOST_BUCKETS) {
            rebuild(root, hash, segment, segments.size(segment) + 1);
        } else {
            split(root, hash, segment);
        }
    }

    /** For a sparse segment. Returns true if it was the last and empty, and has been freed: the root must then be reset. */
    boolean shrink(long root, long hash, long segment) {
        int depth = Segments.depth(segment);
        int size = segments.size(segment);
        long twin = depth == 0 ? NULL : directory.segment(root, hash ^ (1L << (depth - 1)));
        if (twin != NULL
                && Segments.depth(twin) == depth
                && size + segments.size(twin) < segments.capacity(Segments.MOST_BUCKETS) / 2) {
            long merged = segments.allocate(segments.bucketsFor(withHeadroom(size + segments.size(twin))), depth - 1);
            absorb(merged, segment);
            absorb(merged, twin);
            directory.install(root, hash, merged);
            directory.shrink(root);
            return shrink(root, hash, merged);
        } else if (size == 0 && depth == 0) {
            free(segment);
            return true;
        } else if (segments.bucketsFor(withHeadroom(size)) < Segments.buckets(segment)) {
            rebuild(root, hash, segment, withHeadroom(size));
        }
        return false;
    }

    void free(long segment) {
        hints.free(segment);
        segments.free(segment);
    }

    /** Few segments get more than this if the hashes are dealt out by chance. */
    private static long withMargin(long average) {
        return average + (long) Math.sqrt((double) average);
    }

    /** So that the next few additions do not undo a shrink. */
    private static int withHeadroom(int size) {
        return size + size / 8 + 2;
    }

    private void rebuild(long root, long hash, long segment, int capacity) {
        long rebuilt = segments.allocate(segments.bucketsFor(capacity), Segments.depth(segment));
        absorb(rebuilt, segment);
        directory.install(root, hash, rebuilt);
    }

    private void absorb(long segment, long from) {
        segments.addAll(segment, from);
        hints.inherit(segment, from);
        free(from);
    }

    /** The only step that reads elements: a fingerprint does not hold the next bit of the prefix. */
    private void split(long root, long hash, long segment) {
        splitElements.clear();
        splitHashes.clear();
        segments.visit(segment, 0, Segments.POSITIONS, splitElements);
        int depth = Segments.depth(segment);
        long bit = 1L << depth;
        int upperSize = 0;
        for (int i = 0; i < splitElements.size(); i++) {
            splitHashes.accept(hashOf.applyAsLong(splitElements.get(i)));
            upperSize += Long.bitCount(splitHashes.get(i) & bit);
        }
        long lower = segments.allocate(segments.bucketsFor(splitElements.size() - upperSize), depth + 1);
        long upper = segments.allocate(segments.bucketsFor(upperSize), depth + 1);
        for (int i = 0; i < splitElements.size(); i++) {
            long elementHash = splitHashes.get(i);
            segments.add(
                    (elementHash & bit) == 0 ? lower : upper, Segments.fingerprint(elementHash), splitElements.get(i));
        }
        hints.inherit(lower, segment);
        hints.inherit(upper, segment);
        directory.install(root, hash & ~bit, lower);
        directory.install(root, hash | bit, upper);
        free(segment);
    }
}
