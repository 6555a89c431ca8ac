package dev.cinnabar.keyspace;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.structures.Table;
import java.util.Arrays;

/** One loop's ring of {@link Entry} views, and its record of whether the present command has changed anything. */
final class Entries {
    static final int VIEWS = 8;

    final OwnChanges ownChanges = new OwnChanges();

    private final Entry[] ring = new Entry[VIEWS];
    private long handedOut;
    private boolean changed;

    Entries(Allocator allocator, Table table) {
        Arrays.setAll(ring, _ -> new Entry(this, allocator, table));
    }

    void startCommand() {
        handedOut = 0;
        changed = false;
    }

    Entry next() {
        return ring[(int) handedOut++ & (VIEWS - 1)];
    }

    boolean hasChanged() {
        return changed;
    }

    void noteChange() {
        changed = true;
    }

    void setChanged(boolean value) {
        changed = value;
    }

    void changed(Entry entry, long oldBlock) {
        changed = true;
        synchronise(entry, oldBlock);
    }

    /** Brings other views of the same key up to date, as when a command names one key twice. */
    @SuppressWarnings("ReferenceEquality")
    void synchronise(Entry entry, long oldBlock) {
        for (int i = 0; i < Math.min(handedOut, VIEWS); i++) {
            if (ring[i] != entry) {
                ring[i].follow(entry, oldBlock);
            }
        }
    }
}
