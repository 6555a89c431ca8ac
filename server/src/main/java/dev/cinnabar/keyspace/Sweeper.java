package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.util.function.LongUnaryOperator;

/**
 * Removes the dead keys that no command meets. Each loop sweeps its own share of the stripes, in rounds over all
 * databases, a slice at a time.
 */
public final class Sweeper {
    /** Deleting a key costs about as much as looking at this many. */
    private static final int UNITS_PER_DELETION = 4;

    private final Keyspace keys;
    private final Store store;
    private final Table table;
    private final int firstStripe;
    private final int stripeStep;
    private final Entry view;
    private final LongList due = new LongList();
    private final Scratch scratch = new Scratch();
    private final LongUnaryOperator deadlineOf = this::deadlineOf;

    private int database;
    private int stripe;
    private long shard;
    private long cursor;
    private boolean roundWanted;
    private boolean inRound;

    public Sweeper(Keyspace keys, int loop, int loops) {
        this.keys = keys;
        store = keys.store;
        table = keys.table;
        firstStripe = loop;
        stripeStep = loops;
        view = Entry.newView(keys.allocator, table);
    }

    public void requestRound() {
        roundWanted = firstStripe < store.stripes().count();
    }

    public boolean isBusy() {
        return inRound || roundWanted;
    }

    /** Works until the budget is spent, or until it holds a lock that the caller must release. */
    public void sweep(Budget budget) {
        if (!inRound) {
            inRound = roundWanted;
            roundWanted = false;
            database = 0;
            stripe = firstStripe;
        }
        while (inRound && !budget.isSpent()) {
            budget.spend(1);
            // The earliest deadline is read without the lock. One that is missed now is seen in the next round.
            if (store.isUsed(database)
                    && (cursor != 0 || table.earliestDeadline(store.shard(database, stripe)) < keys.now())) {
                if (keys.guard().tryLock(stripe)) {
                    sweepShard(budget);
                } else {
                    roundWanted |= cursor != 0; // Half-done work is taken up again at once, the rest at the next tick.
                    cursor = 0;
                    advance();
                }
                return;
            }
            advance();
        }
    }

    private void sweepShard(Budget budget) {
        if (!store.isSweeping() || store.isExpiryPaused()) {
            cursor = 0;
            inRound = false;
            return;
        }
        if (shard != store.shard(database, stripe)) { // SWAPDB may have put another table here.
            shard = store.shard(database, stripe);
            cursor = 0;
        }
        keys.select(database);
        do {
            due.clear();
            cursor = table.sweep(shard, cursor, keys.now(), deadlineOf, due, budget);
            for (int i = 0; i < due.size(); i++) {
                expire(due.get(i), budget);
            }
        } while (cursor != 0 && !budget.isSpent());
        if (cursor == 0) {
            advance();
        }
    }

    private void expire(long element, Budget budget) {
        budget.spend(UNITS_PER_DELETION);
        keys.startCommand();
        Slice key = Prefixed.read(keys.allocator.memory(), element, scratch);
        long hash = table.hash(key);
        Entry entry = keys.entries.next().bind(shard, hash, element, Prefixed.size(key.length()));
        if (!keys.tryPrepareToChange(entry)) {
            entry.notePartDeadline(keys.values().nextDeadline(entry));
            return;
        }
        if (entry.isDead(keys.now())) {
            keys.expire(key, entry);
            keys.counters.increment(Counter.EXPIRED_KEYS_ACTIVE);
            return;
        }
        keys.layouts.of(entry.kind()).expireParts(entry, budget);
        Entry rest = keys.findEvenIfDead(key);
        if (rest != null) {
            long next = keys.values().nextDeadline(rest);
            rest.notePartDeadline(next);
            roundWanted |= next < keys.now();
        }
    }

    private long deadlineOf(long element) {
        return keys.values().nextDeadline(view.bind(element));
    }

    private void advance() {
        stripe += stripeStep;
        if (stripe >= store.stripes().count() || !store.isUsed(database)) {
            stripe = firstStripe;
            inRound = ++database < store.databaseCount();
        }
    }
}
