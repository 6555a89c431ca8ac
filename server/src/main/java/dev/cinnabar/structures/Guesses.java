package dev.cinnabar.structures;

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
    private int pending;

    public Guesses(Memory memory, int capacity) {
        this.memory = memory;
        lines = new Prefetcher(memory);
        hashes = new long[capacity];
        segments = new long[capacity];
        buckets = new long[capacity];
        elements = new long[capacity];
        unresolved = new int[capacity];
    }

    /** One of 64 bits. Even a wrong guess from an unchanged table is an element whose hash has the same bit. */
    public static long classBit(long hash) {
        return 1L << Segments.fingerprint(hash);
    }

    public int size() {
        return count;
    }

    public void add(long root, long hash) {
        int index = count++;
        long segment = Directory.guessSegment(memory, root, hash);
        hashes[index] = hash;
        elements[index] = NULL;
        if (segment != NULL) {
            segments[index] = segment;
            probeNext(index, Segments.homeBucket(segment, Segments.fingerprint(hash)));
        }
    }

    public long hash(int index) {
        return hashes[index];
    }

    /** The guess, or NULL.  */
    public long element(int index) {
        return elements[index];
    }

    public void clear() {
        count = 0;
        pending = 0;
        lines.clear();
    }

    /** The first step of {@link #run}, which is enough where the elements are known. */
    public void loadBuckets() {
        lines.load();
    }

    /** Also loads the first {@code elementBytes} of each guess, at most a line's worth. */
    public void run(int elementBytes) {
        loadBuckets();
        for (int round = 0; round < MOST_BUCKETS_PROBED && pending > 0; round++) {
            probeAll(elementBytes);
            lines.load();
        }
    }

    private void probeAll(int elementBytes) {
        int probes = pending;
        pending = 0;
        for (int n = 0; n < probes; n++) {
            int i = unresolved[n];
            long element = Segments.guess(memory, buckets[i], Segments.fingerprint(hashes[i]), lines);
            if (element != NULL) {
                elements[i] = element;
                lines.add(element);
                lines.add(element + elementBytes - 1);
            } else if (Segments.guessCount(memory, buckets[i]) == Segments.SLOTS) {
                probeNext(i, Segments.next(segments[i], buckets[i]));
            }
        }
    }

    private void probeNext(int index, long bucket) {
        buckets[index] = bucket;
        unresolved[pending++] = index;
        lines.add(bucket);
    }
}
