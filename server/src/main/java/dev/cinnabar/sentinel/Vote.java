package dev.cinnabar.sentinel;

/** Whom a sentinel wants to lead a group's failover in an epoch. Only the epoch outlives a restart. */
record Vote(String leader, long epoch) {
    /** In a question, it asks for no vote. In an answer, it tells of none. */
    static final String NOBODY = "*";

    static final Vote NONE = new Vote(NOBODY, 0);
}
