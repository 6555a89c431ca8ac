package dev.cinnabar.structures;

import static dev.cinnabar.memory.Memory.CACHE_LINE_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;

/**
 * Many lookups in {@link Table}s, made in step so that their cache misses overlap. One thread's tool.
 *
 * <p>It takes no lock and compares no key, so each result is a guess. If a table does not change meanwhile, a guess is
 * one of its elements, and nearly always the right one. Otherwise it may be rubbish.
 */
public final class Guesses {
    /** A further round would cost the batch more than it saves the few lookups that need it. */
    private static final int MOST_BUCKETS_PROBED = 3;

    private final Memory memory;
    private final Prefetcher lines;
    private final long[] hashes;
    private final long[] segments;
    private final long[] buckets;
    private final long[] elements;
    private final int[] unresolved;
    private int count;

    public Guesses(Memory memory, int capacity) {
        this.memory = memory;
        lines = new Prefetcher(memory);
        hashes = new long[capacity];
        segments = new long[capacity];
        buckets = new long[capacity];
        elements = new long[capacity];
        unresolved = new int[capacity];
    }

    public int size() {
        return count;
    }

    public void add(long root, long hash) {
        hashes[count] = hash;
        segments[count++] = Directory.guessSegment(memory, root, hash);
    }

    public long hash(int index) {
        return hashes[index];
    }

    /** The guess, or NULL. Its first 64 bytes are in the cache. */
    public long element(int index) {
        return elements[index];
    }

    public void clear() {
        count = 0;
    }

    public void run() {
        int pending = 0;
        for (int i = 0; i < count; i++) {
            elements[i] = NULL;
            if (segments[i] != NULL) {
                buckets[i] = Segments.homeBucket(segments[i], Segments.fingerprint(hashes[i]));
                lines.add(buckets[i]);
                unresolved[pending++] = i;
            }
        }
        lines.load();
        for (int round = 0; round < MOST_BUCKETS_PROBED && pending > 0; round++) {
            pending = probeAll(pending);
            lines.load();
        }
    }

    private int probeAll(int pending) {
        int stillPending = 0;
        for (int n = 0; n < pending; n++) {
            int i = unresolved[n];
            long element = Segments.guess(memory, buckets[i], Segments.fingerprint(hashes[i]), lines);
            if (element != NULL) {
                elements[i] = element;
                lines.add(element);
                lines.add(element + CACHE_LINE_BYTES - 1);
            } else if (Segments.guessCount(memory, buckets[i]) == Segments.SLOTS) {
                buckets[i] = Segments.next(segments[i], buckets[i]);
                lines.add(buckets[i]);
                unresolved[stillPending++] = i;
            }
        }
        return stillPending;
    }
}
