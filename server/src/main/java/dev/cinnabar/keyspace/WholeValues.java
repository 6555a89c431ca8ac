package dev.cinnabar.keyspace;

import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Table;
import org.jspecify.annotations.Nullable;

/** What one loop does with a value as a whole, whatever its kind: storing, moving, copying and measuring it. */
public final class WholeValues {
    private final Keyspace keys;
    private final Layouts layouts;

    WholeValues(Keyspace keys, Layouts layouts) {
        this.keys = keys;
        this.layouts = layouts;
    }

    /** Gives the key a value that was built or detached elsewhere, and leaves {@code value} empty. */
    public Entry put(Slice key, @Nullable Entry old, Kind kind, LoosePayload value, long deadline) {
        Entry entry = keys.put(key, old, kind, 0, deadline);
        entry.takePayload(value);
        entry.notePartDeadline(nextPartDeadline(entry));
        return entry;
    }

    /** Puts a command's result in place of whatever the key holds, without a deadline, and reports that. */
    public void storeResult(Slice key, Kind kind, LoosePayload result, Event event) {
        Entry old = keys.write(key);
        Type replaced = old == null ? null : old.type();
        put(key, old, kind, result, NO_DEADLINE);
        if (replaced != null) {
            keys.announceOverwrite(key, replaced, kind.type());
        }
        keys.changed(key, event);
    }

    /** {@link #storeResult} for a result with nothing in it, which leaves no key. */
    public void storeEmptyResult(Slice key) {
        Entry old = keys.write(key);
        if (old != null) {
            keys.deleteAndReport(key, old);
        }
    }

    /** Deletes the key and moves its value into the empty {@code value}, at the same cost for any size. */
    public void detach(Entry entry, LoosePayload value) {
        entry.givePayload(value);
        entry.remove();
    }

    /** Fills the empty {@code copy} with a deep copy of the value. */
    public void duplicate(Entry entry, LoosePayload copy) {
        long bytes = bytes(entry, 1);
        keys.garbage().makeWayFor(bytes);
        keys.requireRoomFor(bytes + bytes / 4);
        copy.copyBytesOf(entry);
        if (entry.kind().shape != Kind.Shape.FLAT) {
            layouts.of(entry.kind()).copy(entry, copy);
        }
    }

    /** The memory that the key and its value take, without the key's share of the table. */
    public long bytes(Entry entry, long samples) {
        Kind kind = entry.kind();
        return entry.ownBytes()
                + (kind.shape == Kind.Shape.FLAT ? 0 : layouts.of(kind).bytes(entry, samples));
    }

    /** Of the key or of any of its parts, or {@link Table#NEVER}. */
    long nextDeadline(Entry entry) {
        long deadline = entry.deadline();
        return Math.min(deadline == NO_DEADLINE ? Table.NEVER : deadline, nextPartDeadline(entry));
    }

    long nextPartDeadline(Entry entry) {
        Kind kind = entry.kind();
        return kind.shape == Kind.Shape.FLAT ? Table.NEVER : layouts.of(kind).nextDeadline(entry);
    }
}
