package dev.cinnabar.commands.transactions;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Entry;
import org.jspecify.annotations.Nullable;

/** One client's watch on one key, with what it found there. The lock of the key's stripe guards it. */
final class Watch {
    /** A dead key is one whose deadline has passed, but that has not been removed yet. To a client it is absent. */
    enum Presence {
        ABSENT,
        DEAD,
        LIVE;

        static Presence of(@Nullable Entry entry, long now) {
            return entry == null ? ABSENT : entry.isDead(now) ? DEAD : LIVE;
        }
    }

    final int database;
    final Slice key;
    Presence presence;

    /** It stays true for as long as it matters, since a new deadline trips the watch. */
    private final long deadline;

    Watch(int database, Slice key, @Nullable Entry entry, long now) {
        this.database = database;
        this.key = key.copy();
        presence = Presence.of(entry, now);
        deadline = entry == null ? Entry.NO_DEADLINE : entry.deadline();
    }

    boolean hasExpired(long now) {
        return presence == Presence.LIVE && deadline != Entry.NO_DEADLINE && deadline < now;
    }
}
