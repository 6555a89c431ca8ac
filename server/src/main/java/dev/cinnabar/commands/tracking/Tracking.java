package dev.cinnabar.commands.tracking;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Server;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What all loops share about tracking. Trackers and prefixes change under the roaming token, and are read without it. */
final class Tracking {
    final Map<Long, Tracker> trackers = new ConcurrentHashMap<>();
    final Map<Slice, Set<Tracker>> byPrefix = new ConcurrentHashMap<>();

    /** For each stripe, and under its lock: the root of its {@link Readers}' table, or NULL while that is empty. */
    final long[] roots;

    final AtomicLong keyCount = new AtomicLong();

    /** The number of pairs of a key and a client that has read it. */
    final AtomicLong itemCount = new AtomicLong();

    /** Set for good by the first tracker, so that a write on a server without any has one thing to check. */
    volatile boolean used;

    private Tracking(Server server) {
        roots = new long[server.store().stripes().count()];
    }

    static Tracking of(Server server) {
        return server.feature(Tracking.class, Tracking::new);
    }

    void add(Tracker tracker) {
        used = true;
        trackers.put(tracker.client.id(), tracker);
    }

    void addPrefix(Tracker tracker, Slice prefix) {
        Slice kept = prefix.copy();
        tracker.addPrefix(kept);
        byPrefix.computeIfAbsent(kept, _ -> ConcurrentHashMap.newKeySet()).add(tracker);
    }

    /** Its id stays with the keys that it has read until they change, as finding them would take a walk over all. */
    void remove(Tracker tracker) {
        trackers.remove(tracker.client.id());
        for (Slice prefix : tracker.prefixes) {
            byPrefix.computeIfPresent(
                    prefix, (_, others) -> others.remove(tracker) && others.isEmpty() ? null : others);
        }
    }
}
