package dev.cinnabar.keyspace;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.structures.Guesses;

/**
 * What a loop's own commands have done to one shard's table since its last {@link LoadAhead}. If these explain all of the
 * change in the stamp, most guesses still hold. One shard is enough: with several loops, a batch seldom meets one twice.
 */
final class OwnChanges {
    private long shard = NULL;
    private int count;
    private long lostClasses;

    void clear() {
        shard = NULL;
        count = 0;
        lostClasses = 0;
    }

    /** Follows each restamp for a new entry. */
    void noteAddition(long changed) {
        if (shard == NULL || shard == changed) {
            shard = changed;
            count++;
        }
    }

    /** Follows each restamp for an entry that has left its block. */
    void noteLoss(long changed, long hash) {
        noteAddition(changed);
        lostClasses |= Guesses.classBit(hash);
    }

    /** Whether the guess for this hash is still an entry, though the shard's stamp has gone on by so many steps. */
    boolean spare(long changed, long hash, long steps) {
        return shard == changed && steps == count && (lostClasses & Guesses.classBit(hash)) == 0;
    }
}
