package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.EvictionPolicy;
import dev.cinnabar.config.EvictionPolicy.Order;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Chooses and evicts keys for one loop.
 *
 * <p>Each shard has a hand that goes round its table. A draw takes the next keys under the hands of one stripe, from each
 * database in proportion to its size, and shortlists the one in {@code samples} that are worth least. Unlike random
 * picks, a hand lets no key escape a round, and reads neighbouring buckets, whose cache misses overlap.
 *
 * <p>That relies on stripes being alike. A cluster's slots are not, so there a draw takes a few keys from each of many, as a
 * {@link SlotRota} says.
 *
 * <p>The shortlist holds copies of names, so it needs no lock between calls. A key that was used meanwhile is let off.
 */
public final class Victims {
    private static final int VICTIMS_PER_DRAW = 16;
    private static final int KEYS_PER_BUCKET = 5;

    /** About what one step of {@link Table#scanTimed} finds where every key has a deadline. */
    private static final int KEYS_PER_TIMED_STEP = 32;

    /** Keys with a deadline may be few and far between. A draw then makes do with those found in this many steps. */
    private static final int STEPS_PER_DRAW = 256;

    private static final int MOST_LOADED_BYTES = 5 * Memory.CACHE_LINE_BYTES;

    private static final int INDEX_BITS = 16;
    private static final long GREATEST_WORTH = Long.MAX_VALUE >>> INDEX_BITS;

    public enum Outcome {
        EVICTED,
        /** There may be a victim, but it is locked, or the search has not reached it yet. */
        NOT_YET,
        NONE_LEFT
    }

    private static final class Candidate {
        final Scratch scratch = new Scratch();
        Slice key = new Slice();
        int database;
        long worth;
    }

    private final Keyspace keys;
    private final BooleanSupplier forbidden;
    private final Store store;
    private final Table table;
    private final Memory memory;
    private final Prefetcher lines;
    private final Entry view;
    private final @Nullable SlotRota rota;
    private final RandomGenerator random = new SplittableRandom();
    private final LongConsumer sampler = this::sample;
    private final LongUnaryOperator timedSampler = this::sampleIfTimed;
    private final Candidate[] shortlist = new Candidate[2 * VICTIMS_PER_DRAW]; // A sample may overshoot.

    // The sample: each key's block and database, and its worth above its index in these lists.
    private final LongList elements = new LongList();
    private final LongList databases = new LongList();
    private final LongList ranking = new LongList();

    private EvictionPolicy policy = EvictionPolicy.NOEVICTION;
    private int listed;
    private int stripe;
    private int database;
    private int stepsLeft;

    /** {@code forbidden} is asked under each victim's lock. */
    public Victims(Keyspace keys, BooleanSupplier forbidden) {
        this.forbidden = forbidden;
        this.keys = keys;
        store = keys.store;
        table = new Table(keys.allocator, store.hasher(), Table.Tuning.KEY_HEADERS);
        memory = keys.allocator.memory();
        lines = new Prefetcher(memory);
        view = Entry.newView(keys.allocator, table);
        stripe = random.nextInt(store.stripes().count());
        rota = store.hasher().isBySlot() ? new SlotRota(store.stripes().count(), random) : null;
        Arrays.setAll(shortlist, _ -> new Candidate());
    }

    /** The loop must hold no lock, and has to settle and release its locks afterwards. */
    public Outcome evictOne(EvictionPolicy wanted, int samples) {
        if (policy != wanted) {
            policy = wanted;
            listed = 0;
            if (rota != null) {
                rota.forget();
            }
        }
        if (listed == 0 && (policy.order() == Order.NONE || !draw(samples))) {
            return Outcome.NONE_LEFT;
        }
        while (listed > 0) {
            if (evict(shortlist[--listed])) {
                return Outcome.EVICTED;
            }
        }
        return Outcome.NOT_YET;
    }

    private boolean evict(Candidate candidate) {
        if (!keys.guard().tryLock(candidate.key) || forbidden.getAsBoolean()) {
            return false;
        }
        keys.startCommand();
        keys.select(candidate.database);
        Entry entry = keys.findEvenIfDead(candidate.key);
        if (entry == null || !isEligible(entry) || (policy.order() != Order.RANDOM && worth(entry) > candidate.worth)) {
            return false;
        }
        if (!keys.tryPrepareToChange(entry)) {
            return false;
        }
        keys.counters.increment(Counter.EVICTED_KEYS);
        keys.drop(candidate.key, entry, Event.EVICTED);
        return true;
    }

    /** Fills the shortlist as far as it can, and tells whether any key is eligible at all. */
    private boolean draw(int samples) {
        elements.clear();
        databases.clear();
        ranking.clear();
        stepsLeft = STEPS_PER_DRAW;
        int wanted = VICTIMS_PER_DRAW * samples;
        boolean anyEligible = rota == null ? sampleStripes(wanted) : sampleSlots(rota, wanted);
        shortlistLowest(Math.min(shortlist.length, Math.ceilDiv(elements.size(), samples)));
        return anyEligible;
    }

    private boolean sampleStripes(int wanted) {
        boolean anyEligible = false;
        for (int left = store.stripes().count(); left > 0 && elements.size() < wanted && stepsLeft > 0; left--) {
            stripe = (stripe + 1) % store.stripes().count();
            long eligible = eligibleInStripe();
            anyEligible |= eligible > 0;
            trySampleStripe(wanted, eligible);
        }
        return anyEligible;
    }

    private boolean sampleSlots(SlotRota slots, int wanted) {
        int keysPerTurn = policy.needsDeadline() ? KEYS_PER_TIMED_STEP : KEYS_PER_BUCKET;
        if (slots.needsPlan()) {
            slots.plan(slot -> {
                stripe = slot;
                return Math.ceilDiv(eligibleInStripe(), keysPerTurn);
            });
        }
        for (long left = Math.min(slots.turns(), stepsLeft); left > 0 && elements.size() < wanted; left--) {
            stripe = slots.next();
            if (!trySampleStripe(keysPerTurn, eligibleInStripe())) {
                elements.clear(); // The locked slot may hold all the idle keys, and the rest be in use.
                break;
            }
        }
        return slots.turns() > 0;
    }

    /** Returns false if the stripe has eligible keys, but is locked. */
    private boolean trySampleStripe(int wanted, long eligible) {
        boolean locked = eligible > 0 && keys.guard().tryLock(stripe);
        if (locked) {
            sampleStripe(Math.min(1, (double) wanted / (double) eligible));
        }
        return locked || eligible == 0;
    }

    /** Reads without the lock. */
    private long eligibleInStripe() {
        long count = 0;
        for (database = 0; database < store.databaseCount(); database++) {
            count += eligibleInShard();
        }
        return count;
    }

    private long eligibleInShard() {
        if (!store.isUsed(database)) {
            return 0;
        }
        long shard = store.shard(database, stripe);
        return policy.needsDeadline() ? memory.getLong(shard + Store.DEADLINE_COUNT) : table.size(shard);
    }

    private void sampleStripe(double share) {
        for (database = 0; database < store.databaseCount(); database++) {
            // Rounded by chance, so that a small database is neither combed in every draw nor safe for ever.
            int quota = (int) ((double) eligibleInShard() * share + random.nextDouble());
            if (quota > 0) {
                advanceHand(store.shard(database, stripe), elements.size() + quota);
            }
        }
    }

    private void advanceHand(long shard, int sampleSize) {
        long hand = memory.getLong(shard + Store.EVICTION_HAND);
        do {
            hand = policy.needsDeadline()
                    ? table.scanTimed(shard, hand, timedSampler)
                    : table.scan(shard, hand, Math.ceilDiv(sampleSize - elements.size(), KEYS_PER_BUCKET), sampler);
        } while (--stepsLeft > 0 && elements.size() < sampleSize);
        memory.putLong(shard + Store.EVICTION_HAND, hand);
    }

    private void sample(long element) {
        if (elements.size() < 1 << INDEX_BITS) {
            ranking.accept((worth(view.bind(element)) << INDEX_BITS) | elements.size());
            elements.accept(element);
            databases.accept(database);
        }
    }

    private long sampleIfTimed(long element) {
        if (isEligible(view.bind(element))) {
            sample(element);
        }
        return keys.values().nextDeadline(view);
    }

    private void shortlistLowest(int count) {
        ranking.sort();
        for (listed = 0; listed < count; listed++) {
            long rank = ranking.get(count - 1 - listed);
            int index = (int) rank & ((1 << INDEX_BITS) - 1);
            Candidate candidate = shortlist[listed];
            candidate.key = Prefixed.read(memory, elements.get(index), candidate.scratch);
            candidate.database = (int) databases.get(index);
            candidate.worth = rank >>> INDEX_BITS;
            loadRest(elements.get(index));
        }
        lines.load();
    }

    /** A victim's block is the next to be allocated, and writing to it would stall on one line after another. */
    private void loadRest(long element) {
        long bytes = view.bind(element).blockBytes();
        for (long offset = Math.min(bytes, MOST_LOADED_BYTES) - 1; offset > 0; offset -= Memory.CACHE_LINE_BYTES) {
            lines.add(element + offset);
        }
    }

    private boolean isEligible(Entry entry) {
        return !policy.needsDeadline() || entry.deadline() != Entry.NO_DEADLINE;
    }

    private long worth(Entry entry) {
        return switch (policy.order()) {
            case LAST_USE, LAST_CHANGE, FREQUENCY -> keys.usage().worth(entry);
            case DEADLINE -> Math.clamp(entry.deadline(), 0, GREATEST_WORTH);
            case RANDOM, NONE -> random.nextLong() & GREATEST_WORTH;
        };
    }
}
