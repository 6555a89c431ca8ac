package dev.cinnabar.structures.sorted;

import dev.cinnabar.bytes.Slice;

/**
 * One way to keep {@link Entries} in order of score, then member. An entry is passed as its address, which holds until the
 * set changes. A {@code member} that comes with an entry is that entry's, in a form that is quicker to hash and compare.
 */
sealed interface Form permits PackedForm, TreeForm {
    long size();

    /** Returns the member's entry, or NULL. */
    long find(Slice member);

    long rank(long entry, Slice member);

    long countBefore(Boundary boundary);

    /** Fills the arrays, from index 0, with {@code count} consecutive entries and their scores. */
    void read(long firstRank, int count, long[] entries, double[] scores);

    /** The member must be new. */
    void add(Slice member, double score);

    void rescore(long entry, Slice member, double score);

    void remove(long entry, Slice member);

    void removeRange(long firstRank, long count);
}
