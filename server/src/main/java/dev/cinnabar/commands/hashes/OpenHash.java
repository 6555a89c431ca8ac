package dev.cinnabar.commands.hashes;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.Table.NEVER;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Effects;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.hash.Hash;
import dev.cinnabar.structures.hash.PackedHash;
import dev.cinnabar.structures.hash.TableHash;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The hash that a command is working on, which need not exist. It makes the key for the first field, changes the form as
 * the settings ask, and expires the dead fields that lookups meet. A command that may have changed anything, if only by
 * {@link #findLive}, ends with {@link #finish}.
 */
final class OpenHash {
    private final Keyspace keys;
    private final Effects effects;
    private final Store store;
    private final Config config;
    private final Counters counters;
    private final PackedHash packed;
    private final TableHash table;
    private final FieldEvent expired;
    private final Consumer<Slice> onExpiry = this::noteExpiry;

    private Slice key = new Slice();
    private @Nullable Entry entry;
    private boolean isTable;
    private boolean writing;
    private boolean changed;

    /** How many fields the command itself has changed. */
    private int changes;

    OpenHash(Workspace workspace) {
        keys = workspace.keys();
        effects = workspace.effects();
        store = workspace.server().store();
        config = workspace.config();
        counters = workspace.counters();
        packed = new PackedHash(workspace.allocator());
        table = new TableHash(workspace.allocator(), workspace.newTable());
        expired = new FieldEvent(workspace, "hexpired");
    }

    /** Returns whether it exists. */
    boolean read(Slice name) {
        writing = false;
        return open(name, keys.read(name, Type.HASH));
    }

    /** Returns whether it exists. */
    boolean write(Slice name) {
        writing = true;
        return open(name, keys.write(name, Type.HASH));
    }

    boolean open(Slice name, @Nullable Entry found) {
        key = name;
        entry = found;
        changed = false;
        if (found == null) {
            return false;
        }
        isTable = found.kind() == Kind.HASH_TABLE;
        if (isTable) {
            table.open(found);
        } else {
            packed.open(found);
        }
        return true;
    }

    Slice key() {
        return key;
    }

    /** Only if it exists. A write may replace it with one of another form. */
    Hash hash() {
        return isTable ? table : packed;
    }

    /** The field's entry or NULL. As in Redis, a few writes treat a dead field as any other. */
    long find(Slice field) {
        return entry == null ? NULL : hash().find(field);
    }

    /** As {@link #find}, but a dead field is expired. */
    long findLive(Slice field) {
        long found = find(field);
        if (found == NULL || !isDead(found)) {
            return found;
        }
        if (mayExpire()) {
            noteExpiry(field);
            hash().remove(found, field);
        }
        return NULL;
    }

    /** {@link #findLive} for a command with one field, which finishes any expiry at once. */
    long findOnly(Slice field) {
        long found = findLive(field);
        if (found == NULL) {
            finishReading();
        }
        return found;
    }

    /** Sends the value of what a lookup found, or a null. */
    void replyValue(long found, ReplyWriter reply) {
        if (found == NULL) {
            reply.nil();
        } else {
            hash().sendValue(found, reply);
        }
    }

    boolean isDead(long found) {
        return hash().deadline(found) < keys.expiryTime();
    }

    boolean mayHaveDeadFields() {
        return requireNonNull(entry).kind() != Kind.HASH_PACKED && hash().earliestDeadline() < keys.expiryTime();
    }

    /** Expires dead fields within the budget and finishes. Returns how many there were. */
    int expire(Budget budget) {
        if (mayExpire()) {
            hash().expire(keys.expiryTime(), budget, onExpiry);
        }
        int count = expired.count();
        finish();
        return count;
    }

    boolean exists() {
        return entry != null;
    }

    /** Makes the key if need be, and goes straight to a table if so many new fields alone would outgrow the packed form. */
    void expect(int fields) {
        if (entry == null) {
            entry = keys.create(key, Kind.HASH_PACKED, 0);
            packed.create(entry);
            isTable = false;
        }
        if (!isTable && fields > config.get(Settings.HASH_MAX_LISTPACK_ENTRIES)) {
            convert();
        }
    }

    /** Sets a field, given what a lookup just found for it, and keeps its deadline. Returns its entry. */
    long put(long found, Slice field, Slice value) {
        long current = found;
        if (entry == null) {
            expect(1);
        }
        if (!isTable && !fitsPacked(found == NULL ? 1 : 0, field, value)) {
            convert();
            current = table.find(field);
        }
        return current == NULL ? hash().add(field, value, NEVER) : hash().setValue(current, field, value);
    }

    /** Redis reports another encoding from the first attempt to give a field of a packed hash a deadline. */
    void allowDeadlines() {
        if (entry != null && !isTable) {
            entry.setKind(Kind.HASH_PACKED_TIMED);
        }
    }

    /** Only after {@link #allowDeadlines}. */
    void setDeadline(long found, Slice field, long deadline) {
        hash().setDeadline(found, field, deadline);
        requireNonNull(entry).notePartDeadline(deadline);
    }

    /** Returns whether the field had a deadline. */
    boolean persist(long found, Slice field) {
        boolean timed = hash().deadline(found) != NEVER;
        if (timed) {
            hash().setDeadline(found, field, NEVER);
        }
        return timed;
    }

    /** Announces one of the command's events, if it happened, after any expiry. */
    void announce(FieldEvent event) {
        changed |= expired.announce(key);
        changes = Math.max(changes, event.count());
        changed |= event.announce(key);
    }

    void finish(FieldEvent event) {
        announce(event);
        finish();
    }

    /** Reports any change, and deletes a hash that has lost its last field. */
    void finish() {
        if (expired.announce(key) || changed) {
            changed = false;
            keys.lapsed(key);
            if (changes > 0) {
                keys.countChanges(changes);
                changes = 0;
            }
            if (entry != null && hash().size() == 0) {
                keys.deleteEmptied(key, entry);
                entry = null;
            }
        }
    }

    /** {@link #finish} for a plain lookup. If that expired the last field, Redis announces only the key's deletion. */
    void finishReading() {
        if (expired.count() > 0 && hash().size() == 0) {
            expired.clear();
            changed = true;
        }
        finish();
    }

    /** If so, it also readies the entry, which a read has not opened for a change. */
    private boolean mayExpire() {
        if (!writing && store.isExpiryPaused()) {
            return false;
        }
        keys.prepareToChange(requireNonNull(entry));
        return true;
    }

    private void noteExpiry(Slice field) {
        effects.removal("HDEL").add(key).add(field).log();
        expired.add(field);
        counters.increment(Counter.EXPIRED_SUBKEYS);
    }

    private boolean fitsPacked(int newFields, Slice field, Slice value) {
        return HashLimits.fitsPacked(
                config, packed.size() + newFields, requireNonNull(entry), field.length(), value.length());
    }

    private void convert() {
        Entry converted = requireNonNull(entry);
        table.convert(packed, converted);
        converted.setKind(Kind.HASH_TABLE);
        isTable = true;
    }
}
