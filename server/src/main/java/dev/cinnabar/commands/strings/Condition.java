package dev.cinnabar.commands.strings;

import dev.cinnabar.resp.Arguments;

/** What must be true of a key for a write to go ahead. */
enum Condition {
    /** No option was given. */
    ALWAYS,
    NX,
    XX,
    IFEQ,
    IFNE,
    IFDEQ,
    IFDNE;

    static final String COMPARISONS =
            "IFEQ ifeq-value | IFNE ifne-value | IFDEQ ifdeq-digest:int | IFDNE ifdne-digest:int";

    private static final Condition[] OPTIONS = {NX, XX, IFEQ, IFNE, IFDEQ, IFDNE};

    /** The option at this index, or {@link #ALWAYS} if there is none. */
    static Condition at(Arguments args, int index) {
        for (Condition option : OPTIONS) {
            if (args.is(index, option.name())) {
                return option;
            }
        }
        return ALWAYS;
    }

    /** Whether it looks at the value, and so takes an operand. */
    boolean compares() {
        return this != ALWAYS && this != NX && this != XX;
    }

    /** The answer as far as it follows from whether the key exists. */
    boolean admitsKey(boolean exists) {
        return exists ? this != NX : this != XX && this != IFEQ && this != IFDEQ;
    }
}
