package dev.cinnabar.keyspace;

import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One loop's view of the selected database: the one path by which keys are read and written.
 *
 * <p>A write opens its key with {@link #write} or makes it with {@link #create}, changes the value, and then reports
 * with {@link #changed}. Only {@link #peek} shows a dead key. Time stands still between calls of {@link #readClock}.
 */
public final class Keyspace {
    /** The heap's reserve covers a write of up to this much. */
    private static final long SMALL_WRITE_BYTES = 512 * 1024;

    final Store store;
    final Allocator allocator;
    final Table table;
    final Entries entries;
    final Layouts layouts;
    final KeyObserver observer;
    final Counters counters;
    private final Stripes stripes;
    private final Guard guard;
    private final Garbage garbage;
    private final LoadAhead loadAhead;
    private final Usage usage;
    private final Entry changedEntry;
    private final Walker walker;
    private final WholeValues values;

    private int database;
    private long now;
    private boolean touching = true;
    private boolean replaying;

    public Keyspace(Store store, int loop, Counters counters, KeyObserver observer, Function<Kind, Layout> layouts) {
        this.store = store;
        this.counters = counters;
        this.observer = observer;
        this.layouts = new Layouts(layouts);
        allocator = store.heap().newAllocator();
        stripes = store.stripes();
        guard = new Guard(stripes, loop);
        table = new Table(allocator, store.hasher(), Table.Tuning.KEYS);
        entries = new Entries(allocator, table);
        garbage = new Garbage(store, allocator, this.layouts, counters);
        loadAhead = new LoadAhead(store, entries.ownChanges);
        usage = new Usage(store);
        changedEntry = Entry.newView(allocator, table);
        values = new WholeValues(this, this.layouts);
        walker = new Walker(this, loop);
        readClock();
    }

    public Allocator allocator() {
        return allocator;
    }

    public Guard guard() {
        return guard;
    }

    public LoadAhead loadAhead() {
        return loadAhead;
    }

    public Walker walker() {
        return walker;
    }

    public WholeValues values() {
        return values;
    }

    public Garbage garbage() {
        return garbage;
    }

    public Usage usage() {
        return usage;
    }

    /** Unix time in milliseconds. */
    public long now() {
        return now;
    }

    /** The time that deadlines are compared with. */
    public long expiryTime() {
        return replaying ? Long.MIN_VALUE : now;
    }

    /** A log says itself when a key has expired, so for the rest of a command from one, no deadline has passed. */
    public void setReplaying(boolean on) {
        replaying = on;
    }

    public boolean isReplaying() {
        return replaying;
    }

    public void readClock() {
        now = store.clock().millis();
        usage.setTime(now);
    }

    public int database() {
        return database;
    }

    /** Lasts for the rest of the command. Entries that are open stay in their own database. */
    public void select(int index) {
        database = index;
    }

    /** Whether lookups count as a use of their key. */
    public void setTouching(boolean on) {
        touching = on;
    }

    /** Counts as a use of the key, even while lookups do not. */
    public void touch(Entry entry) {
        usage.noteUse(entry);
    }

    /** Ends the life of all entry views. */
    public void startCommand() {
        entries.startCommand();
        replaying = false;
    }

    /** Whether data may have changed since {@link #startCommand}. A dead key's removal is whole, and does not count. */
    public boolean mayHaveChanged() {
        return entries.hasChanged();
    }

    /** Whether a change that allocates so much can be sure of its memory. */
    public boolean hasRoomFor(long bytes) {
        return (bytes <= SMALL_WRITE_BYTES && !store.heap().lacksReserve())
                || store.heap().secure(bytes);
    }

    /** Refuses the command unless it {@link #hasRoomFor} so much. It must not have changed anything yet. */
    public void requireRoomFor(long bytes) {
        if (!hasRoomFor(bytes)) {
            throw CommandException.outOfSpace();
        }
    }

    public @Nullable Entry read(Slice key) {
        return touched(inspect(key));
    }

    /** Throws WRONGTYPE if the key has another type. */
    public @Nullable Entry read(Slice key, Type type) {
        return checked(read(key), type);
    }

    /** A read that is no use of the key, as for TYPE and TTL. */
    public @Nullable Entry inspect(Slice key) {
        return announcingMiss(key, inspectSilently(key));
    }

    /** An {@link #inspect} whose miss is no event, as for OBJECT. */
    public @Nullable Entry inspectSilently(Slice key) {
        return counted(find(key));
    }

    /** A lookup that leaves no trace in statistics or events, unless it deletes a dead key. */
    public @Nullable Entry find(Slice key) {
        Entry entry = findEvenIfDead(key);
        if (entry == null || !entry.isDead(expiryTime())) {
            return entry;
        }
        if (!store.isExpiryPaused()) {
            expire(key, entry);
        }
        return null;
    }

    /** A lookup in any database that has no effect at all, and so shows a dead key too. */
    public @Nullable Entry peek(int otherDatabase, Slice key) {
        int selected = database;
        database = otherDatabase;
        Entry entry = findEvenIfDead(key);
        database = selected;
        return entry;
    }

    /** Looks up a key that the command may go on to change. */
    public @Nullable Entry write(Slice key) {
        Entry entry = findEvenIfDead(key);
        if (entry == null) {
            return null;
        } else if (entry.isDead(expiryTime())) {
            expire(key, entry);
            return null;
        }
        prepareToChange(entry);
        if (entry.type() != Type.STRING) {
            entries.noteChange(); // Structures change their blocks without telling the keyspace.
        }
        return touched(entry);
    }

    /** Throws WRONGTYPE if the key has another type. */
    public @Nullable Entry write(Slice key, Type type) {
        return checked(write(key), type);
    }

    /** Lets a running snapshot have the value first. Only a change without {@link #write} or {@link #delete} needs it. */
    public void prepareToChange(Entry entry) {
        if (entry.epoch() != store.epoch) {
            walker.record(entry);
        }
    }

    /**
     * The same for background work, which leaves the key alone if this returns false: its giant value is on its way out, or
     * its slot is still another node's.
     */
    public boolean tryPrepareToChange(Entry entry) {
        return !store.hidden.get(stripes.of(entry.hash())) && (entry.epoch() == store.epoch || walker.tryRecord(entry));
    }

    /** A {@link #write} that also counts as a read, for a command that returns the value. */
    public @Nullable Entry readThenWrite(Slice key) {
        return announcingMiss(key, counted(write(key)));
    }

    public @Nullable Entry readThenWrite(Slice key, Type type) {
        return checked(readThenWrite(key), type);
    }

    /** Makes a key that {@link #write} did not find. The caller fills the payload. */
    public Entry create(Slice key, Kind kind, int length) {
        return put(key, null, kind, length, NO_DEADLINE);
    }

    /** Gives the key a new value, whose payload the caller fills. {@code old} is what {@link #write} found. */
    public Entry put(Slice key, @Nullable Entry old, Kind kind, int length, long deadline) {
        if (old == null) {
            Entry entry = entries.next().create(lockedShard(key), key, kind.code() | store.epoch, length, deadline);
            usage.startAfresh(entry);
            entries.noteChange();
            announce(key, Event.NEW);
            return entry;
        }
        garbage.release(old.kind(), old);
        old.reshape(length, deadline, false);
        old.setKind(kind);
        entries.noteChange();
        return old;
    }

    /** Deletes the key. However large its value, this is quick. */
    public void delete(Entry entry) {
        prepareToChange(entry);
        garbage.release(entry.kind(), entry);
        entry.remove();
    }

    public void deleteAndReport(Slice key, Entry entry) {
        delete(entry);
        changed(key, Event.DEL);
    }

    /** Whether a key that is given this deadline is to be deleted at once. */
    public boolean hasCome(long deadline) {
        return deadline <= now && !replaying;
    }

    /** Sets the deadline, or deletes the key if that has come, and reports it. */
    public void expireAt(Slice key, Entry entry, long deadline) {
        if (hasCome(deadline)) {
            deleteAndReport(key, entry);
        } else {
            entry.setDeadline(deadline);
            changed(key, Event.EXPIRE);
        }
    }

    /** Drops the deadline and reports it. Returns false if there was none. */
    public boolean persist(Slice key, Entry entry) {
        boolean timed = entry.deadline() != NO_DEADLINE;
        if (timed) {
            entry.setDeadline(NO_DEADLINE);
            changed(key, Event.PERSIST);
        }
        return timed;
    }

    /** Reports a change: to those who wait on, watch or track the key, and as a keyspace event. */
    public void changed(Slice key, Event event) {
        modified(key);
        announce(key, event);
    }

    /** The same for a change to so many elements, each of which counts towards the next save. */
    public void changed(Slice key, Event event, long elements) {
        countChanges(elements);
        lapsed(key);
        announce(key, event);
    }

    /** The first half of {@link #changed}. */
    public void modified(Slice key) {
        if (usage.followsChanges()) {
            recordChange(key);
        }
        countChanges(1);
        lapsed(key);
    }

    /** Has the command logged, even with a count of 0. On its own it is for a change that nobody can watch. */
    public void countChanges(long changes) {
        observer.counted(changes);
    }

    /** {@link #modified} for a change that time has made, and not the running command. */
    public void lapsed(Slice key) {
        observer.modified(database, key);
    }

    /** Deletes, logs and reports a key that has expired or is evicted. */
    public void drop(Slice key, Entry entry, Event cause) {
        delete(entry);
        observer.dropped(key);
        announce(key, cause);
        lapsed(key);
    }

    /** The second half of {@link #changed}, for further events of the same change. */
    public void announce(Slice key, Event event) {
        observer.announced(database, key, event);
    }

    /** Names the fields that the event just announced concerns. */
    public void announceSubkeys(Slice key, Event event, List<Slice> subkeys) {
        observer.announcedSubkeys(database, key, event, subkeys);
    }

    /** Announces that a whole value, of type {@code before}, has been replaced. */
    public void announceOverwrite(Slice key, Type before, Type after) {
        announce(key, Event.OVERWRITTEN);
        if (before != after) {
            announce(key, Event.TYPE_CHANGED);
        }
    }

    /** Deletes a collection that has lost its last element, and announces that. */
    public void deleteEmptied(Slice key, Entry entry) {
        delete(entry);
        announce(key, Event.DEL);
    }

    /** For inspecting storage. A command that serves data uses {@link #find}. */
    public @Nullable Entry findEvenIfDead(Slice key) {
        long shard = lockedShard(key);
        long hash = table.hash(key);
        long block = loadAhead.recall(shard, hash);
        if (block == NULL || !Prefixed.equals(allocator.memory(), block, key)) {
            block = table.find(shard, key);
        }
        return block == NULL ? null : entries.next().bind(shard, hash, block, Prefixed.size(key.length()));
    }

    void expire(Slice key, Entry entry) {
        boolean changedBefore = entries.hasChanged();
        counters.increment(Counter.EXPIRED_KEYS);
        drop(key, entry, Event.EXPIRED);
        entries.setChanged(changedBefore);
    }

    private void recordChange(Slice key) {
        long block = table.find(lockedShard(key), key);
        if (block != NULL) {
            usage.startAfresh(changedEntry.bind(block));
            entries.changed(changedEntry, block);
        }
    }

    private long lockedShard(Slice key) {
        int stripe = stripes.of(table.hash(key));
        guard.require(stripe);
        return store.shard(database, stripe);
    }

    private @Nullable Entry counted(@Nullable Entry entry) {
        counters.increment(entry == null ? Counter.KEYSPACE_MISSES : Counter.KEYSPACE_HITS);
        return entry;
    }

    private @Nullable Entry announcingMiss(Slice key, @Nullable Entry entry) {
        if (entry == null) {
            announce(key, Event.MISS);
        }
        return entry;
    }

    private @Nullable Entry touched(@Nullable Entry entry) {
        if (entry != null && touching) {
            usage.noteUse(entry);
        }
        return entry;
    }

    private static @Nullable Entry checked(@Nullable Entry entry, Type type) {
        if (entry != null && entry.type() != type) {
            throw CommandException.wrongType();
        }
        return entry;
    }
}
