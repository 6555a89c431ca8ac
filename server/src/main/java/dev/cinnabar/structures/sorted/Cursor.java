package dev.cinnabar.structures.sorted;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Prefixed;

/**
 * Walks a run of ranks in a set that does not change meanwhile. It fetches a batch at a time, and touches a batch's entries
 * only once a member is asked for, then all together so that their cache misses overlap.
 */
public final class Cursor {
    private static final int BATCH = 64;

    private final Memory memory;
    private final Prefetcher lines;
    private final Scratch member = new Scratch();
    private final long[] entries = new long[BATCH];
    private final double[] scores = new double[BATCH];
    private Form form;

    // The ranks that are still to be fetched.
    private long from;
    private long to;

    private long length;
    private int direction;
    private int batchSize;
    private int index;
    private boolean batchLoaded;

    Cursor(Memory memory, Form form) {
        this.memory = memory;
        lines = new Prefetcher(memory);
        this.form = form;
    }

    Cursor over(Form form, long firstRank, long count, boolean descending) {
        this.form = form;
        from = firstRank;
        to = firstRank + count;
        length = count;
        direction = descending ? -1 : 1;
        batchSize = 0;
        return this;
    }

    /** The number of entries in the whole run. */
    public long length() {
        return length;
    }

    /** Steps to the next entry, or at the start to the first. */
    public boolean next() {
        index += direction;
        return (index >= 0 && index < batchSize) || fetch();
    }

    public long entry() {
        return entries[index];
    }

    public double score() {
        return scores[index];
    }

    /** Holds until the next call. */
    public Slice member() {
        return Prefixed.read(memory, loadedEntry(), member);
    }

    int memberLength() {
        return Prefixed.length(memory, loadedEntry());
    }

    public void sendMember(StringSink sink) {
        Prefixed.send(memory, loadedEntry(), sink);
    }

    /** For a caller that will read every entry. */
    public long loadedEntry() {
        if (!batchLoaded) {
            loadBatch();
        }
        return entry();
    }

    private boolean fetch() {
        batchSize = (int) Math.min(to - from, BATCH);
        if (direction > 0) {
            form.read(from, batchSize, entries, scores);
            from += batchSize;
            index = 0;
        } else {
            to -= batchSize;
            form.read(to, batchSize, entries, scores);
            index = batchSize - 1;
        }
        batchLoaded = false;
        return batchSize > 0;
    }

    private void loadBatch() {
        for (int i = 0; i < batchSize; i++) {
            lines.add(entries[i]);
        }
        lines.load();
        batchLoaded = true;
    }
}
