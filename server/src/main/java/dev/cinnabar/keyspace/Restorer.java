package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.structures.LoosePayload;

/** One loop's tool for adding the keys of a snapshot. Nobody is told of them, and none expires on the way in. */
public final class Restorer {
    public static final int MOST_EXPECTED = 64;

    private final Keyspace keys;
    private final Store store;
    private final Prefetcher lines;
    private final long[] shards = new long[MOST_EXPECTED];
    private final long[] hashes = new long[MOST_EXPECTED];
    private int expected;

    public Restorer(Keyspace keys) {
        this.keys = keys;
        store = keys.store;
        lines = new Prefetcher(keys.allocator.memory());
    }

    /** Makes room for so many keys in an empty database. {@link #trim} must follow. For a roaming task. */
    public void reserve(int database, long count) {
        keys.guard().requireAll();
        for (int stripe = 0; stripe < store.stripes().count(); stripe++) {
            keys.table.reserve(
                    store.shard(database, stripe), count / store.stripes().count());
        }
    }

    /** For a roaming task. */
    public void trim(int database) {
        keys.guard().requireAll();
        for (int stripe = 0; stripe < store.stripes().count(); stripe++) {
            keys.table.trim(store.shard(database, stripe));
            Store.restamp(keys.allocator.memory(), store.shard(database, stripe));
        }
    }

    /** Names a key that is about to be added. */
    public void expect(int database, Slice key) {
        long hash = store.hasher().hashAfresh(key);
        shards[expected] = store.shard(database, store.stripes().of(hash));
        hashes[expected++] = hash;
    }

    /** Pulls the buckets of the expected keys into the cache. */
    public void loadAhead() {
        for (int i = 0; i < expected; i++) {
            keys.table.loadAheadToAdd(shards[i], hashes[i], lines);
        }
        expected = 0;
        lines.load();
    }

    /** Deletes the key, dead or alive, and tells whether it was alive. */
    public boolean remove(int database, Slice key) {
        keys.startCommand();
        Entry present = keys.peek(database, key);
        if (present == null) {
            return false;
        }
        boolean alive = !present.isDead(keys.now());
        keys.delete(present);
        return alive;
    }

    /** Adds a key that is not there, and leaves {@code value} empty. The caller gives it its {@link Usage}. */
    public Entry add(int database, Slice key, Kind kind, LoosePayload value, long deadline) {
        long shard = store.shard(database, store.stripes().of(key));
        Entry entry = keys.entries.next().create(shard, key, kind.code() | store.epoch, value, deadline);
        entry.notePartDeadline(keys.values().nextPartDeadline(entry));
        return entry;
    }
}
