package dev.cinnabar.keyspace;

import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.Table;

/**
 * What the keyspace must know about a {@link Kind} that is more than its payload. Each loop has its own instances. They
 * may be called in the middle of any command, so they share no view with handlers.
 */
public interface Layout {
    /** Frees what the payload points to, until the budget is spent. Returns true when done; progress is in the payload. */
    boolean release(Payload value, Budget budget);

    /** Makes {@code target}, which starts with the same bytes as {@code source}, independent of it. */
    void copy(Payload source, Payload target);

    /** The memory that the payload points to. It may be estimated from so many samples; 0 asks for all. */
    long bytes(Payload value, long samples);

    /** A new walk over all that a payload points to. */
    Relocation relocation(Mover mover);

    /** No part of the value expires earlier. When that moves closer, tell {@link Entry#notePartDeadline}. */
    default long nextDeadline(Payload value) {
        return Table.NEVER;
    }

    /** Removes some or all of the parts whose deadline has passed. It may delete the entry. */
    default void expireParts(Entry entry, Budget budget) {}
}
