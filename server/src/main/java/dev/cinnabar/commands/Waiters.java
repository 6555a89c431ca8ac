package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.keyspace.KeyIndex;
import dev.cinnabar.keyspace.Stripes;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** All the server's blocked commands, by key and in order of arrival. Stripe locks guard them. */
public final class Waiters {
    final KeyIndex<SequencedSet<Waiter>> all;
    private final KeyIndex<SequencedSet<Waiter>> needingToken;
    private final KeyIndex<SequencedSet<Waiter>> wokenByLoss;
    private final AtomicInteger count = new AtomicInteger();

    /** Those that wait for a condition. The roaming token guards them. */
    final SequencedSet<Waiter> conditional = new LinkedHashSet<>();

    private volatile boolean anyConditional;
    private final AtomicBoolean reconsidering = new AtomicBoolean();
    private final AtomicInteger withTimeout = new AtomicInteger();

    Waiters(Stripes stripes) {
        all = new KeyIndex<>(stripes);
        needingToken = new KeyIndex<>(stripes);
        wokenByLoss = new KeyIndex<>(stripes);
    }

    public int count() {
        return count.get();
    }

    public int countWithTimeout() {
        return withTimeout.get();
    }

    public int keyCount() {
        return all.size();
    }

    public int keysWatchedForLoss() {
        return wokenByLoss.size();
    }

    /** Whether a write under these locks might wake a waiter that only the token's holder can serve. */
    public boolean mayNeedToken(Guard guard) {
        return needingToken.size() > 0 && guard.holdsAnyOf(needingToken);
    }

    /** Has the conditions that clients wait for asked again, soon. Any thread may call it. */
    public void reconsider(Server server) {
        if (anyConditional && !reconsidering.getAndSet(true)) {
            server.roam(workspace -> {
                reconsidering.set(false);
                workspace.blocking().serveConditional();
            });
        }
    }

    void add(Waiter waiter) {
        count.incrementAndGet();
        if (waiter.wait.condition != null) {
            conditional.add(waiter);
            anyConditional = true;
        }
        if (waiter.wait.timeoutMillis != Wait.FOR_EVER) {
            withTimeout.incrementAndGet();
        }
        add(all, waiter);
        if (waiter.wait.wakesOnLoss) {
            add(wokenByLoss, waiter);
        }
        if (waiter.needsToken()) {
            add(needingToken, waiter);
        }
    }

    void remove(Waiter waiter) {
        count.decrementAndGet();
        if (waiter.wait.condition != null) {
            conditional.remove(waiter);
            anyConditional = !conditional.isEmpty();
        }
        if (waiter.wait.timeoutMillis != Wait.FOR_EVER) {
            withTimeout.decrementAndGet();
        }
        remove(all, waiter);
        remove(wokenByLoss, waiter);
        remove(needingToken, waiter);
    }

    private static void add(KeyIndex<SequencedSet<Waiter>> index, Waiter waiter) {
        for (Slice key : waiter.awaitedKeys) {
            index.getOrAdd(waiter.database, key, LinkedHashSet::new).add(waiter);
        }
    }

    private static void remove(KeyIndex<SequencedSet<Waiter>> index, Waiter waiter) {
        for (Slice key : waiter.awaitedKeys) {
            SequencedSet<Waiter> queue = index.get(waiter.database, key);
            if (queue != null && queue.remove(waiter) && queue.isEmpty()) {
                index.remove(waiter.database, key);
            }
        }
    }
}
