package dev.cinnabar.structures.regex;

import java.util.BitSet;
import java.util.List;

/** A parsed expression. */
sealed interface Term {
    int UNBOUNDED = -1;

    /** Any one of these bytes. */
    record Bytes(BitSet members) implements Term {}

    record Sequence(List<Term> terms) implements Term {}

    record Choice(List<Term> terms) implements Term {}

    record Repetition(Term term, int least, int most) implements Term {}

    /** A condition on a place between two bytes. */
    enum Anchor implements Term {
        START,
        END,
        WORD_START,
        WORD_END,
        /** As in Redis, both ends of the text count, and so does the place before a zero byte. */
        BOUNDARY,
        NO_BOUNDARY;

        /** Stands for the byte before the first and the one after the last. */
        static final int EDGE = 256;

        boolean holds(int before, int after) {
            return switch (this) {
                case START -> before == EDGE;
                case END -> after == EDGE;
                case WORD_START -> !ByteClasses.isWord(before) && ByteClasses.isWord(after);
                case WORD_END -> ByteClasses.isWord(before) && !ByteClasses.isWord(after);
                case BOUNDARY ->
                    before == EDGE
                            || after == EDGE
                            || after == 0
                            || ByteClasses.isWord(before) != ByteClasses.isWord(after);
                case NO_BOUNDARY -> !BOUNDARY.holds(before, after);
            };
        }
    }
}
