package dev.cinnabar.commands.transactions;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.transactions.Watch.Presence;
import dev.cinnabar.keyspace.KeyIndex;
import dev.cinnabar.keyspace.Keyspace;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** All the server's watches, by key. Stripe locks guard them. A watch leaves when its key trips it. */
public final class WatchedKeys {
    /** Those that have not been tripped. */
    final AtomicInteger watchers = new AtomicInteger();

    private final KeyIndex<Map<Watcher, Watch>> byKey;

    private WatchedKeys(Server server) {
        byKey = new KeyIndex<>(server.store().stripes());
    }

    public static WatchedKeys of(Server server) {
        return server.feature(WatchedKeys.class, WatchedKeys::new);
    }

    int watcherCount() {
        return watchers.get();
    }

    int keyCount() {
        return byKey.size();
    }

    public void modified(int database, Slice key) {
        if (byKey.size() > 0) {
            tripIf(database, key, WatchedKeys::noticesChange);
        }
    }

    /** Trips the watches on keys that are live in the database or in its replacement, which may be -1 for none. */
    public void replacing(int database, int replacement, Keyspace keys) {
        if (byKey.size() == 0) {
            return;
        }
        for (Slice key : byKey.keys(database)) {
            Presence after = replacement < 0 ? Presence.ABSENT : Presence.of(keys.peek(replacement, key), keys.now());
            tripIf(database, key, watch -> {
                Presence before = watch.presence;
                watch.presence = after;
                return before == Presence.LIVE || after == Presence.LIVE;
            });
        }
    }

    void add(Watcher watcher, Slice key, Keyspace keys) {
        int database = keys.database();
        Watch watch = new Watch(database, key, keys.peek(database, key), keys.now());
        if (byKey.getOrAdd(database, key, () -> HashMap.newHashMap(1)).putIfAbsent(watcher, watch) == null) {
            watcher.add(watch);
        }
    }

    void remove(Watcher watcher, Watch watch) {
        Map<Watcher, Watch> watches = byKey.get(watch.database, watch.key);
        if (watches != null && watches.remove(watcher) != null && watches.isEmpty()) {
            byKey.remove(watch.database, watch.key);
        }
    }

    /** The first thing to happen to a dead key is always its removal, which changes nothing for a client. */
    private static boolean noticesChange(Watch watch) {
        if (watch.presence != Presence.DEAD) {
            return true;
        }
        watch.presence = Presence.ABSENT;
        return false;
    }

    private void tripIf(int database, Slice key, Predicate<Watch> notices) {
        Map<Watcher, Watch> watches = byKey.get(database, key);
        if (watches == null) {
            return;
        }
        for (var entries = watches.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<Watcher, Watch> entry = entries.next();
            if (notices.test(entry.getValue())) {
                entry.getKey().trip();
                entries.remove();
            }
        }
        if (watches.isEmpty()) {
            byKey.remove(database, key);
        }
    }
}
