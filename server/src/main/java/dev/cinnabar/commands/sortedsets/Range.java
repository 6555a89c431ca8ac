package dev.cinnabar.commands.sortedsets;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.sorted.Boundary;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.SortedSet;

/** A reusable range of a sorted set: first {@link #parse}d from two arguments, then {@link #locate}d as a run of ranks. */
final class Range {
    enum By {
        RANK,
        SCORE,
        NAME
    }

    private final Boundary low = new Boundary();
    private final Boundary high = new Boundary();
    private final Slice name = new Slice();
    private By by = By.RANK;
    private boolean descending;
    private long startIndex;
    private long stopIndex;
    private long firstRank;
    private long count;

    /** The ends are the arguments at {@code at} and after it, in the order of the walk. */
    Range parse(Arguments args, int at, By by, boolean descending) {
        this.by = by;
        this.descending = descending;
        if (by == By.RANK) {
            startIndex = args.integer(at);
            stopIndex = args.integer(at + 1);
        } else {
            parseEnd(args.get(descending ? at + 1 : at), low, false);
            parseEnd(args.get(descending ? at : at + 1), high, true);
        }
        return this;
    }

    Range locate(SortedSet set) {
        if (by == By.RANK) {
            long size = set.size();
            long start = startIndex < 0 ? Math.max(size + startIndex, 0) : startIndex;
            long stop = stopIndex < 0 ? size + stopIndex : Math.min(stopIndex, size - 1);
            count = stop < start ? 0 : stop - start + 1;
            firstRank = descending ? size - 1 - stop : start;
        } else {
            firstRank = set.countBefore(low);
            count = Math.max(set.countBefore(high) - firstRank, 0);
        }
        return this;
    }

    /** Narrows a located range as LIMIT does. A negative offset leaves nothing, and a negative count sets no limit. */
    void limit(long offset, long most) {
        long skipped = offset < 0 ? count : Math.min(offset, count);
        long kept = most < 0 ? count - skipped : Math.min(most, count - skipped);
        firstRank += descending ? count - skipped - kept : skipped;
        count = kept;
    }

    long firstRank() {
        return firstRank;
    }

    long count() {
        return count;
    }

    Cursor walk(SortedSet set) {
        return set.range(firstRank, count, descending);
    }

    private void parseEnd(Slice text, Boundary end, boolean isHigh) {
        int marker = text.isEmpty() ? 0 : text.byteAt(0);
        boolean afterEquals = isHigh != (marker == '(');
        if (by == By.SCORE) {
            int from = marker == '(' ? text.offset() + 1 : text.offset();
            double score = Doubles.parseBound(text.array(), from, text.offset() + text.length());
            if (Double.isNaN(score)) {
                throw new CommandException("ERR min or max is not a float");
            }
            end.atScore(score, afterEquals);
        } else if (marker == '(' || marker == '[') {
            end.atMember(name.wrap(text.array(), text.offset() + 1, text.length() - 1), afterEquals);
        } else if ((marker == '-' || marker == '+') && (text.length() == 1 || text.byteAt(1) == 0)) {
            end.atEdge(marker == '+');
        } else {
            throw new CommandException("ERR min or max not valid string range item");
        }
    }
}
