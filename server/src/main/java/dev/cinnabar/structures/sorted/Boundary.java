package dev.cinnabar.structures.sorted;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;

/**
 * A reusable cut through the order of a sorted set, such as one end of a range. Each setter says on which side the entries
 * that equal its arguments fall.
 */
public final class Boundary {
    /** Neither below nor above any score, which leaves the decision to the member. */
    private static final double ANY_SCORE = Double.NaN;

    private final Slice member = new Slice();
    private double score;
    private boolean comparesMembers;
    private boolean afterEquals;

    public Boundary atScore(double score, boolean afterEquals) {
        this.score = score;
        this.afterEquals = afterEquals;
        comparesMembers = false;
        return this;
    }

    /** Meaningful only in a set whose scores are all the same. The member's bytes are not copied. */
    public Boundary atMember(Slice member, boolean afterEquals) {
        return atEntry(member, ANY_SCORE, afterEquals);
    }

    public Boundary atEdge(boolean afterAll) {
        return atScore(ANY_SCORE, afterAll);
    }

    Boundary atEntry(Slice member, double score, boolean afterEquals) {
        atScore(score, afterEquals);
        this.member.wrap(member);
        comparesMembers = true;
        return this;
    }

    /** Every lower score lies before the boundary. */
    double score() {
        return score;
    }

    /** Reads the entry only if the scores cannot decide. */
    boolean isAfter(Memory memory, long entry, double entryScore) {
        if (entryScore < score || entryScore > score) {
            return entryScore < score;
        }
        int order = comparesMembers ? Entries.compareMember(memory, entry, member) : 0;
        return order < 0 || (order == 0 && afterEquals);
    }
}
