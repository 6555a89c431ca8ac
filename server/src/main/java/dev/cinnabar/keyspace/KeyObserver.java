package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Slice;
import java.util.List;

/** Hears of one loop's changes, while their locks are held. It must not call back into the keyspace to change it. */
public interface KeyObserver {
    /** The key was written, deleted or expired. */
    void modified(int database, Slice key);

    /** The running command has made changes. Those that expiry and eviction make are not counted. */
    void counted(long changes);

    /** A key of the selected database has gone because it expired or was evicted. */
    void dropped(Slice key);

    void announced(int database, Slice key, Event event);

    /** Follows {@link #announced} for an event that concerns some fields of a hash, if the settings ask for their names. */
    void announcedSubkeys(int database, Slice key, Event event, List<Slice> subkeys);

    /** The database is about to lose all its keys and get those of {@code replacement}, or none if that is -1. */
    void replacing(int database, int replacement);
}
