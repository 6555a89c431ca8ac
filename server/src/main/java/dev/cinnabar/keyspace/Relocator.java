package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.Table;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongUnaryOperator;

/**
 * One walk over all keys, in slices, that shows a {@link Mover} every block of theirs. A value that does not fit a slice is
 * remembered by its key, and finished before the walk goes on.
 */
public final class Relocator {
    /** Once the budget is spent, a payload above this size waits for the next slice. */
    private static final int LARGE_PAYLOAD_BYTES = 4096;

    private record Unfinished(Slice key, Kind kind, Relocation rest) {}

    private final Keyspace keys;
    private final Store store;
    private final Table table;
    private final Memory memory;
    private final Mover mover;
    private final Budget budget;
    private final Entry view;
    private final Scratch scratch = new Scratch();
    private final LongUnaryOperator entryRelocation = this::relocateEntry;
    private final Queue<Unfinished> unfinished = new ArrayDeque<>();
    private int database;
    private int stripe;
    private long cursor;
    private boolean shardScanned;

    /** The budget must be the mover's. */
    public Relocator(Keyspace keys, Mover mover, Budget budget) {
        this.keys = keys;
        this.mover = mover;
        this.budget = budget;
        store = keys.store;
        table = new Table(keys.allocator, store.hasher(), Table.Tuning.KEY_HEADERS);
        memory = keys.allocator.memory();
        view = Entry.newView(keys.allocator, table);
    }

    public boolean isDone() {
        return database == store.databaseCount();
    }

    /** Works on one shard until the budget is spent, if its lock is free. The caller releases that. */
    public void work() {
        if (!keys.guard().tryLock(stripe)) {
            return;
        }
        if (store.isUsed(database)) {
            long shard = store.shard(database, stripe);
            while (!budget.isSpent() && !(shardScanned && unfinished.isEmpty())) {
                step(shard);
            }
            Store.restamp(memory, shard);
        }
        if (!store.isUsed(database) || (shardScanned && unfinished.isEmpty())) {
            advance();
        }
    }

    private void step(long shard) {
        budget.spend(1);
        Unfinished value = unfinished.peek();
        if (value == null) {
            cursor = table.relocate(shard, cursor, mover, entryRelocation);
            shardScanned = cursor == 0;
            return;
        }
        long element = table.find(shard, value.key);
        if (element == Memory.NULL
                || isPinned(element)
                || view.bind(element).kind() != value.kind
                || proceed(value.rest)) {
            unfinished.remove();
        }
    }

    private long relocateEntry(long element) {
        if (isPinned(element)) {
            return element;
        }
        Kind kind = view.bind(element).kind();
        if (kind.shape != Kind.Shape.FLAT) {
            Relocation rest = keys.layouts.of(kind).relocation(mover);
            if (!proceed(rest)) {
                putOff(rest);
            }
        }
        if (budget.isSpent() && view.length() > LARGE_PAYLOAD_BYTES) {
            putOff(_ -> {
                view.relocatePayload(mover);
                return true;
            });
        } else {
            view.relocatePayload(mover);
        }
        return view.relocateBlock(mover);
    }

    private void putOff(Relocation rest) {
        unfinished.add(new Unfinished(view.key(scratch).copy(), view.kind(), rest));
    }

    /** Goes on with the value in view, and returns true if that is done. */
    private boolean proceed(Relocation relocation) {
        for (; !budget.isSpent(); budget.spend(1)) {
            if (relocation.step(view)) {
                return true;
            }
        }
        return false;
    }

    /** A capture holds addresses only of a value that it is recording in pieces. A move changes nothing else for it. */
    private boolean isPinned(long element) {
        Capture capture = store.capture;
        return capture != null && capture.shares.get(stripe).isRecording(element);
    }

    private void advance() {
        shardScanned = false;
        if (++stripe == store.stripes().count() || !store.isUsed(database)) {
            stripe = 0;
            database++;
        }
    }
}
