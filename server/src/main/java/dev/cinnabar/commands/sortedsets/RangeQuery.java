package dev.cinnabar.commands.sortedsets;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.sortedsets.Range.By;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.SortedSet;

/** The options of ZRANGE and its relatives, and the members that they select. Reusable. */
final class RangeQuery {
    private static final long NO_LIMIT = -1;

    private final Range range = new Range();
    private By by = By.RANK;
    private boolean descending;
    private boolean orderIsOpen;
    private boolean mayShowScores;
    private boolean withScores;
    private long offset;
    private long limit;

    /** For a command whose name says what it goes by, and which way. */
    RangeQuery fixed(By by, boolean descending) {
        this.by = by;
        this.descending = descending;
        orderIsOpen = false;
        mayShowScores = true;
        return this;
    }

    /** For a command that leaves those to options. */
    RangeQuery open(boolean mayShowScores) {
        fixed(By.RANK, false);
        orderIsOpen = true;
        this.mayShowScores = mayShowScores;
        return this;
    }

    By by() {
        return by;
    }

    boolean withScores() {
        return withScores;
    }

    /** The key is followed by the two ends and the options. */
    Cursor select(Arguments args, int keyIndex, SortedSets sets) {
        parseOptions(args, keyIndex + 3);
        if (limit != NO_LIMIT && by == By.RANK) {
            throw new CommandException(
                    "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
        }
        if (withScores && by == By.NAME) {
            throw new CommandException("ERR syntax error, WITHSCORES not supported in combination with BYLEX");
        }
        range.parse(args, keyIndex + 1, by, descending);
        SortedSet set = sets.read(args.get(keyIndex));
        range.locate(set);
        if (by != By.RANK) {
            range.limit(offset, limit);
        }
        return range.walk(set);
    }

    private void parseOptions(Arguments args, int from) {
        withScores = false;
        offset = 0;
        limit = NO_LIMIT;
        for (int index = from; index < args.count(); index++) {
            Slice word = args.get(index);
            if (mayShowScores && word.is("WITHSCORES")) {
                withScores = true;
            } else if (word.is("LIMIT") && index + 2 < args.count()) {
                offset = args.integer(++index);
                limit = args.integer(++index);
            } else if (orderIsOpen && !descending && word.is("REV")) {
                descending = true;
            } else if (orderIsOpen && by == By.RANK && word.is("BYSCORE")) {
                by = By.SCORE;
            } else if (orderIsOpen && by == By.RANK && word.is("BYLEX")) {
                by = By.NAME;
            } else {
                throw CommandException.syntax();
            }
        }
    }
}
