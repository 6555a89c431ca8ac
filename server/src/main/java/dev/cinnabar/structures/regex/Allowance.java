package dev.cinnabar.structures.regex;

/** Bounds the size and the time of all the expressions of one request together. */
public final class Allowance {
    private static final int MOST_PARTS = 200_000;
    private static final long FREE_STEPS = 20_000_000;
    private static final long STEPS_PER_BYTE = 100;

    private int parts = MOST_PARTS;
    private long steps = FREE_STEPS;

    /** A part is a piece of an expression, each time that it is repeated. */
    void spendPart() {
        if (--parts < 0) {
            throw RegexException.invalid("more than " + MOST_PARTS + " parts once repetitions are written out");
        }
    }

    void earn(int textBytes) {
        steps += STEPS_PER_BYTE * textBytes;
    }

    void spendSteps(int count) {
        steps -= count;
        if (steps < 0) {
            throw new RegexException("regular expression takes too long to match");
        }
    }
}
