package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Work on whole databases, for roaming commands. Where none is named, it is the selected one. */
public final class Databases {
    /** With expiry paused, a database of dead keys would never yield a live one. */
    private static final int MOST_PICKS_WHILE_PAUSED = 100;

    private final Keyspace keys;
    private final Store store;
    private final Table table;
    private final Entry view;
    private final LongList found = new LongList();
    private final Scratch key = new Scratch();

    public Databases(Keyspace keys) {
        this.keys = keys;
        store = keys.store;
        table = keys.table;
        view = Entry.newView(keys.allocator, table);
    }

    /** Counts dead keys that have not been removed yet, as Redis does. */
    public long size() {
        keys.guard().requireAll();
        long size = 0;
        for (int stripe = 0; stripe < store.stripes().count(); stripe++) {
            size += visibleSize(stripe);
        }
        return size;
    }

    /** In a cluster. It counts dead keys too. */
    public long sizeOfSlot(int slot) {
        keys.guard().require(slot);
        return visibleSize(slot);
    }

    /** In a cluster. It returns dead keys too. */
    public List<Slice> keysOfSlot(int slot, long most) {
        keys.guard().require(slot);
        if (store.hidden.get(slot)) {
            return List.of();
        }
        List<Slice> names = new ArrayList<>();
        long cursor = 0;
        do {
            found.clear();
            cursor = table.scan(shard(slot), cursor, found);
            for (int i = 0; i < found.size() && names.size() < most; i++) {
                names.add(view.bind(found.get(i)).key(key).copy());
            }
        } while (cursor != 0 && names.size() < most);
        return names;
    }

    /** Visits every live key. The visitor only reads. */
    public void forEach(Consumer<Entry> visitor) {
        keys.guard().requireAll();
        for (int stripe = 0; stripe < store.stripes().count(); stripe++) {
            if (store.hidden.get(stripe)) {
                continue;
            }
            table.forEach(shard(stripe), element -> {
                if (!view.bind(element).isDead(keys.expiryTime())) {
                    visitor.accept(view);
                }
            });
        }
    }

    /**
     * Looks at about {@code count} keys from the cursor on, deletes the dead and visits the live. Returns the next cursor,
     * with the guarantees of {@link Table#scan}. The visitor only reads.
     */
    public long scan(long cursor, long count, Consumer<Entry> visitor) {
        return survey(cursor, count, entry -> {
            if (entry.isDead(keys.expiryTime())) {
                keys.find(entry.key(key));
            } else {
                visitor.accept(entry);
            }
        });
    }

    /** A {@link #scan} that visits dead keys too, and changes nothing. */
    public long survey(long cursor, long count, Consumer<Entry> visitor) {
        int stripeBits = Integer.numberOfTrailingZeros(store.stripes().count());
        int stripe = (int) cursor & (store.stripes().count() - 1);
        long tableCursor = cursor >>> stripeBits;
        for (long seen = 0; seen < count; seen += found.size()) {
            keys.guard().require(stripe);
            found.clear();
            tableCursor = store.hidden.get(stripe) ? 0 : table.scan(shard(stripe), tableCursor, found);
            for (int i = 0; i < found.size(); i++) {
                visitor.accept(view.bind(found.get(i)));
            }
            if (tableCursor == 0 && ++stripe == store.stripes().count()) {
                return 0;
            }
        }
        return (tableCursor << stripeBits) | stripe;
    }

    /** Every live key is equally likely. The result holds until the next call. */
    public @Nullable Slice randomKey(RandomGenerator random) {
        for (long picks = 1, size = size(); size > 0; picks++) {
            int stripe = 0;
            for (long rank = random.nextLong(size); rank >= visibleSize(stripe); stripe++) {
                rank -= visibleSize(stripe);
            }
            Slice name = view.bind(table.random(shard(stripe), random)).key(key);
            boolean paused = store.isExpiryPaused();
            if (!view.isDead(keys.expiryTime()) || (paused && picks == MOST_PICKS_WHILE_PAUSED)) {
                return name;
            }
            keys.find(name);
            size = size();
        }
        return null;
    }

    /** Empties the database at once. Its memory is freed later, by the loop's {@link Garbage}. */
    public void flush(int database) {
        keys.guard().requireAll();
        keys.countChanges(store.census(database).keys());
        empty(database);
    }

    /** Empties all databases to make room for a load, which is no change to count or log. */
    public void unload() {
        for (int database = 0; database < store.databaseCount(); database++) {
            empty(database);
        }
    }

    /** In a cluster. Keeps these slots, and no others, out of all counts and searches, and from expiry and eviction. */
    public void hideSlots(BitSet slots) {
        keys.guard().requireAll();
        store.hidden = slots;
    }

    /** In a cluster. Like {@link #flush}, but not logged. Returns those of the slots that had keys. */
    public BitSet emptySlots(BitSet slots) {
        keys.guard().requireAll();
        BitSet emptied = new BitSet();
        slots.stream().filter(slot -> table.size(shard(slot)) > 0).forEach(emptied::set);
        if (emptied.stream().anyMatch(slot -> !store.hidden.get(slot))) {
            keys.observer.replacing(keys.database(), -1);
        }
        keys.entries.noteChange();
        long keyBytes = store.isCapturing() ? store.averageKeyBytes() : 0;
        emptied.stream().forEach(slot -> drop(slot, shard(slot), keyBytes));
        return emptied;
    }

    private long visibleSize(int stripe) {
        return store.hidden.get(stripe) ? 0 : table.size(shard(stripe));
    }

    private void empty(int database) {
        keys.guard().requireAll();
        store.emptyings.incrementAndGet();
        keys.observer.replacing(database, -1);
        keys.entries.noteChange();
        long keyBytes = store.isCapturing() && store.isUsed(database) ? store.averageKeyBytes() : 0;
        for (int stripe = 0; store.isUsed(database) && stripe < store.stripes().count(); stripe++) {
            long shard = store.shard(database, stripe);
            if (table.size(shard) > 0) {
                drop(stripe, shard, keyBytes);
            }
        }
    }

    private void drop(int stripe, long shard, long keyBytes) {
        long root = keys.allocator.allocate(Table.ROOT_BYTES);
        keys.allocator.memory().copy(shard, root, Table.ROOT_BYTES);
        store.clear(shard);
        Capture capture = store.capture;
        if (capture != null && capture.adopt(stripe, shard, root)) {
            store.setFlushedBytes(store.flushedBytes() + table.size(root) * keyBytes);
        } else {
            keys.garbage().releaseTable(root);
        }
    }

    public void swap(int first, int second) {
        keys.guard().requireAll();
        keys.observer.replacing(first, second);
        keys.observer.replacing(second, first);
        keys.entries.noteChange();
        keys.countChanges(1);
        store.swap(first, second);
    }

    private long shard(int stripe) {
        return store.shard(keys.database(), stripe);
    }
}
