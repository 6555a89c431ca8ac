package dev.cinnabar.keyspace;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/**
 * Hands every entry to a {@link Recorder} exactly once, as it was at one instant, while commands go on.
 *
 * <p>Each entry has an epoch bit, and outside a capture all have the store's. The cut flips the store's, which makes every
 * entry <em>stale</em>. An entry gets the new bit when it has been recorded, and new entries are born with it. Nothing
 * may change a stale entry: a {@link Walker} records it first, whether a writer asks or its walk gets there.
 *
 * <p>A capture must run to its end even if nobody wants its output any longer, or the next one would skip the entries
 * that it left stale.
 */
public final class Capture {
    /** A table that had entries at the cut. It keeps its database's number of that time through SWAPDB. */
    static final class Part {
        final int database;
        long root;
        long cursor;
        /** Whether a flush has left the table to the capture. */
        boolean dropped;

        Part(int database, long root) {
            this.database = database;
            this.root = root;
        }
    }

    /** What there is to do in one stripe, whose lock guards it. The volatile fields tell walkers where to go. */
    static final class Share {
        final List<Part> parts = new ArrayList<>();
        /** By the entry's block, which does not move while it is here. */
        final SequencedMap<Long, Recorder.Remainder> giants = new LinkedHashMap<>();

        /** If not, its entries only get the new bit. */
        final boolean wanted;

        int walkedParts;
        volatile boolean hasGiants;
        volatile boolean done;

        Share(boolean wanted) {
            this.wanted = wanted;
        }

        /** Whether this is the block of a giant that is partly recorded. */
        boolean isRecording(long block) {
            return hasGiants && giants.containsKey(block);
        }

        Part partAt(long root) {
            for (int i = 0; ; i++) {
                if (parts.get(i).root == root) {
                    return parts.get(i);
                }
            }
        }
    }

    final List<Share> shares = new ArrayList<>();
    final List<? extends Recorder> recorders;
    final AtomicInteger giantCount = new AtomicInteger();
    volatile boolean abandoned;

    private final Store store;
    private final Runnable whenComplete;
    private final AtomicInteger unfinishedShares;

    /**
     * @param recorders one for each loop
     * @param whenComplete runs once no entry is stale, on some loop and under a lock
     */
    public Capture(Store store, List<? extends Recorder> recorders, Runnable whenComplete) {
        this.store = store;
        this.recorders = recorders;
        this.whenComplete = whenComplete;
        unfinishedShares = new AtomicInteger(store.stripes().count());
    }

    /** Fixes the instant. For a roaming command or task, when no other capture is under way. */
    public void cut(Keyspace keys, IntPredicate wantedStripes) {
        keys.guard().requireAll();
        for (int stripe = 0; stripe < store.stripes().count(); stripe++) {
            shares.add(new Share(wantedStripes.test(stripe)));
        }
        for (int database = 0; database < store.databaseCount(); database++) {
            for (int stripe = 0; store.isUsed(database) && stripe < shares.size(); stripe++) {
                long shard = store.shard(database, stripe);
                if (keys.table.size(shard) > 0) {
                    shares.get(stripe).parts.add(new Part(database, shard));
                }
            }
        }
        store.epoch ^= Entry.EPOCH;
        store.capture = this;
    }

    /** Tells that the recorders drop what they get, so flushed tables need no walk. Any thread may call it. */
    public void abandon() {
        abandoned = true;
    }

    public boolean isComplete() {
        return unfinishedShares.get() == 0;
    }

    /** Frees the tables that were flushed meanwhile. For a roaming command or task, once it is complete. */
    public void end(Keyspace keys) {
        keys.guard().requireAll();
        store.capture = null;
        for (Share share : shares) {
            for (Part part : share.parts) {
                if (part.dropped) {
                    keys.garbage().releaseTable(part.root);
                }
            }
        }
        store.setFlushedBytes(0);
    }

    /** Takes over a flushed table, whose root has moved out of its shard, if it may hold stale entries. */
    boolean adopt(int stripe, long shard, long root) {
        Share share = shares.get(stripe);
        for (Part part : share.parts) {
            if (part.root == shard && !share.done) {
                part.root = root;
                part.dropped = true;
                return true;
            }
        }
        return false;
    }

    void finish(Share share) {
        share.done = true;
        if (unfinishedShares.decrementAndGet() == 0) {
            whenComplete.run();
        }
    }
}
