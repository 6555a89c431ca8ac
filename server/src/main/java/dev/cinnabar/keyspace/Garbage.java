package dev.cinnabar.keyspace;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Table;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Predicate;

/**
 * Frees what one loop has deleted: a small value at once, a large one or a whole table in slices between commands.
 * Nothing here can be reached by a key, so it needs no lock.
 */
public final class Garbage {
    private static final int UNITS_FREED_AT_ONCE = 128;

    /** Copying this much takes about as long as a unit. */
    private static final int BYTES_PER_UNIT = 1024;

    private final Store store;
    private final Allocator allocator;
    private final Table table;
    private final Layouts layouts;
    private final Counters counters;
    private final Entry view;
    private final Budget immediate = new Budget();
    private final Queue<Predicate<Budget>> jobs = new ArrayDeque<>();

    Garbage(Store store, Allocator allocator, Layouts layouts, Counters counters) {
        this.store = store;
        this.allocator = allocator;
        this.layouts = layouts;
        this.counters = counters;
        table = new Table(allocator, store.hasher(), Table.Tuning.KEYS);
        view = Entry.newView(allocator, table);
    }

    public boolean isEmpty() {
        return jobs.isEmpty();
    }

    public void collect(Budget budget) {
        while (!jobs.isEmpty() && !budget.isSpent() && jobs.element().test(budget)) {
            jobs.remove();
            store.pendingGarbage.decrementAndGet();
        }
    }

    /** Before a large copy. Otherwise a pipeline of copies and deletions takes ever new memory, which is slow to touch. */
    void makeWayFor(long bytes) {
        collect(new Budget().refill(bytes / BYTES_PER_UNIT));
    }

    /** Runs the action on this loop once all that is garbage now has been freed. */
    public void afterwards(Runnable action) {
        int[] laps = {0};
        add(new Predicate<>() {
            @Override
            public boolean test(Budget budget) {
                // Tables ahead in the queue put their large values behind this job, so it goes round once more.
                if (laps[0]++ == 0) {
                    add(this);
                } else {
                    action.run();
                }
                return true;
            }
        });
    }

    /** Frees all that the payload points to. Its own bytes stay with the caller. */
    public void release(Kind kind, Payload value) {
        release(kind, value, immediate.refill(UNITS_FREED_AT_ONCE));
    }

    /** Gives a job as much time as a deleted value gets, and {@link #add}s it if that is too little. */
    public void release(Predicate<Budget> job) {
        if (!job.test(immediate.refill(UNITS_FREED_AT_ONCE))) {
            add(job);
        }
    }

    /** Takes over a table of keys, whose root is a block of its own. */
    void releaseTable(long root) {
        long keys = table.size(root);
        add(budget -> {
            boolean done = table.drain(root, budget, element -> {
                release(view.bind(element).kind(), view, budget);
                view.free();
            });
            if (done) {
                allocator.free(root, Table.ROOT_BYTES);
                counters.add(Counter.LAZYFREED_OBJECTS, keys);
            }
            return done;
        });
    }

    private void release(Kind kind, Payload value, Budget budget) {
        if (kind.shape != Kind.Shape.FLAT && !layouts.of(kind).release(value, budget)) {
            releaseLater(layouts.of(kind), value);
        }
    }

    private void releaseLater(Layout layout, Payload value) {
        LoosePayload rest = new LoosePayload(allocator);
        rest.copyBytesOf(value);
        add(budget -> {
            boolean done = layout.release(rest, budget);
            if (done) {
                rest.resize(0);
                counters.increment(Counter.LAZYFREED_OBJECTS);
            }
            return done;
        });
    }

    /** Queues a job that frees some memory with each budget, and returns true when it is done. */
    public void add(Predicate<Budget> job) {
        jobs.add(job);
        store.countGarbage();
    }
}
