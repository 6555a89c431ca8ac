package dev.cinnabar.keyspace;

import dev.cinnabar.structures.Budget;
import org.jspecify.annotations.Nullable;

/** Writes out the entries that one loop meets for a {@link Capture}. It is used under a stripe's lock, and never waits. */
public interface Recorder {
    /** What is left of a giant value. Whichever loop holds its stripe may go on with it. */
    interface Remainder {
        /** Writes one more piece, and returns true after the last. */
        boolean writeSome(Entry entry);
    }

    /** Writes the entry and returns null, or else only its first piece. The budget is charged, but does not limit it. */
    @Nullable
    Remainder record(int database, Entry entry, Budget budget);
}
