package dev.cinnabar.commands.sortedsets;

import dev.cinnabar.resp.ReplyWriter;

/** The shapes in which a reply lists members. */
enum Listing {
    MEMBERS,
    /** Members and scores in turn, in one array. */
    ALTERNATING,
    /** An array of two for each member. */
    PAIRS;

    static Listing of(boolean withScores, ReplyWriter reply) {
        if (!withScores) {
            return MEMBERS;
        }
        return reply.isResp3() ? PAIRS : ALTERNATING;
    }

    void begin(ReplyWriter reply, long members) {
        reply.array(this == ALTERNATING ? 2 * members : members);
    }
}
