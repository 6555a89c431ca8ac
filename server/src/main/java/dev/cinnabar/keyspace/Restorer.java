package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Guesses;
import dev.cinnabar.structures.LoosePayload;

/** One loop's tool for adding the keys of a snapshot. Nobody is told of them, and none expires on the way in. */
public final class Restorer {
    /** The most keys that can be {@link #expect expected} at once. */
    public static final int MOST_EXPECTED = 64;

    private final Keyspace keys;
    private final Store store;
    private final Guesses lookups;

    public Restorer(Keyspace keys) {
        this.keys = keys;
        store = keys.store;
        lookups = new Guesses(keys.allocator.memory(), MOST_EXPECTED);
    }

    /** Names a key that is about to be added. */
    public void expect(int database, Slice key) {
        long hash = keys.table.hash(key);
        lookups.add(store.shard(database, store.stripes().of(hash)), hash);
    }

    /** Pulls the buckets of the expected keys into the cache. */
    public void loadAhead() {
        lookups.run(Memory.CACHE_LINE_BYTES);
        lookups.clear();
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
        entry.notePartDeadline(keys.nextPartDeadline(entry));
        return entry;
    }
}
