package dev.cinnabar.keyspace;

import static dev.cinnabar.memory.Memory.NULL;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Capture.Part;
import dev.cinnabar.keyspace.Capture.Share;
import dev.cinnabar.keyspace.Recorder.Remainder;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Prefixed;

/**
 * One loop's part in a {@link Capture}: it records the stale entries that the loop is about to change, and walks the
 * loop's share of the stripes for the rest.
 */
public final class Walker {
    private static final int NO_STRIPE = -1;
    private static final int BUCKETS_PER_STEP = 16;

    private final Keyspace keys;
    private final Store store;
    private final int loop;
    private final Entry view;
    private final Prefetcher lines;
    private final LongList found = new LongList();
    private final Budget unlimited = Budget.unlimited();
    private int presentStripe;

    Walker(Keyspace keys, int loop) {
        this.keys = keys;
        this.loop = loop;
        store = keys.store;
        view = Entry.newView(keys.allocator, keys.table);
        lines = new Prefetcher(keys.allocator.memory());
    }

    public boolean hasWork() {
        Capture capture = store.capture;
        return capture != null && chooseStripe(capture) != NO_STRIPE;
    }

    /** Takes one step and returns true, holding a lock that the caller releases; or finds its stripe locked. */
    public boolean step(Budget budget) {
        Capture capture = store.capture;
        int stripe = capture == null ? NO_STRIPE : chooseStripe(capture);
        if (capture == null || stripe == NO_STRIPE) {
            return false;
        }
        if (!keys.guard().tryLock(stripe)) {
            presentStripe = stripe + capture.recorders.size();
            Guard.yieldCore();
            return false;
        }
        presentStripe = stripe;
        step(capture, capture.shares.get(stripe), budget);
        return true;
    }

    /** Takes one step in any loop's share. The caller holds every stripe. */
    public void stepAnywhere(Budget budget) {
        Capture capture = requireNonNull(store.capture);
        for (Share share : capture.shares) {
            if (!share.done) {
                step(capture, share, budget);
                return;
            }
        }
    }

    /**
     * Whether a command can use the key without first writing out a giant value. If not, that is now under way. A command
     * that only reads changes a key all the same if all or part of it has expired.
     */
    public boolean isReady(int database, Slice key, boolean writing) {
        long hash = keys.table.hash(key);
        int stripe = store.stripes().of(hash);
        keys.guard().require(stripe);
        long shard = store.shard(database, stripe);
        long block = keys.table.find(shard, key);
        if (block == NULL) {
            return true;
        }
        Entry entry = view.bind(shard, hash, block, Prefixed.size(key.length()));
        return entry.epoch() == store.epoch
                || !(writing || keys.values().nextDeadline(entry) < keys.now())
                || tryRecord(entry);
    }

    /** Records a stale entry and returns true, or leaves its giant value to the walk. */
    boolean tryRecord(Entry entry) {
        Capture capture = requireNonNull(store.capture);
        Share share = shareOf(entry);
        return tryRecord(capture, share, share.partAt(entry.shard()), entry, unlimited);
    }

    /** Records a stale entry, however long that takes. */
    void record(Entry entry) {
        boolean recorded = tryRecord(entry);
        while (!recorded) {
            recorded = writePiece(shareOf(entry), entry);
        }
    }

    private Share shareOf(Entry entry) {
        return requireNonNull(store.capture).shares.get(store.stripes().of(entry.hash()));
    }

    /** Giant values go first, since writers may be waiting for them. */
    private int chooseStripe(Capture capture) {
        if (capture.giantCount.get() == 0) {
            return nextUnfinished(capture);
        }
        int chosen = NO_STRIPE;
        for (int stripe = loop; stripe < capture.shares.size(); stripe += capture.recorders.size()) {
            Share share = capture.shares.get(stripe);
            if (share.hasGiants) {
                return stripe;
            } else if (!share.done && (chosen == NO_STRIPE || stripe == presentStripe)) {
                chosen = stripe;
            }
        }
        return chosen;
    }

    /** It looks from the present one on, as a cluster has too many stripes to look at them all for each step. */
    private int nextUnfinished(Capture capture) {
        int count = capture.shares.size();
        int stride = capture.recorders.size();
        for (int from = Math.max(presentStripe, loop), round = 0; round < 2; from = loop, round++) {
            for (int stripe = from; stripe < count; stripe += stride) {
                if (!capture.shares.get(stripe).done) {
                    return stripe;
                }
            }
        }
        return NO_STRIPE;
    }

    private void step(Capture capture, Share share, Budget budget) {
        if (share.done) { // A loop that held every stripe has done it since it was chosen.
            return;
        }
        if (share.hasGiants) {
            writePiece(share, view.bind(share.giants.firstEntry().getKey()));
        } else if (share.walkedParts == share.parts.size()) {
            capture.finish(share);
        } else if (walk(capture, share, share.parts.get(share.walkedParts), budget)) {
            share.walkedParts++;
        }
    }

    /** Returns true at the table's end. A step that is cut short is taken again, and skips what is no longer stale. */
    private boolean walk(Capture capture, Share share, Part part, Budget budget) {
        if (part.dropped && capture.abandoned) {
            return true;
        }
        found.clear();
        long next = keys.table.scan(part.root, part.cursor, BUCKETS_PER_STEP, found);
        loadValues();
        for (int i = 0; i < found.size(); i++) {
            Entry entry = view.bind(found.get(i));
            if (entry.epoch() != store.epoch && (budget.isSpent() || !tryRecord(capture, share, part, entry, budget))) {
                return false;
            }
        }
        part.cursor = next;
        return next == 0;
    }

    private void loadValues() {
        for (int i = 0; i < found.size(); i++) {
            Entry entry = view.bind(found.get(i));
            lines.add(entry.address() + entry.length() / 2);
            lines.add(entry.address() + entry.length());
        }
        lines.load();
    }

    private boolean tryRecord(Capture capture, Share share, Part part, Entry entry, Budget budget) {
        if (share.isRecording(entry.block())) {
            return false;
        }
        Remainder rest = share.wanted ? capture.recorders.get(loop).record(part.database, entry, budget) : null;
        if (rest == null) {
            entry.setEpoch(store.epoch);
        } else {
            share.giants.put(entry.block(), rest);
            share.hasGiants = true;
            capture.giantCount.incrementAndGet();
        }
        return rest == null;
    }

    private boolean writePiece(Share share, Entry entry) {
        boolean whole = requireNonNull(share.giants.get(entry.block())).writeSome(entry);
        if (whole) {
            entry.setEpoch(store.epoch);
            share.giants.remove(entry.block());
            requireNonNull(store.capture).giantCount.decrementAndGet();
            share.hasGiants = !share.giants.isEmpty();
        }
        return whole;
    }
}
