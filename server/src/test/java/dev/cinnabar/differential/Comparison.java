package dev.cinnabar.differential;

import dev.cinnabar.testing.Reply;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** When two replies count as the same. Errors must always be equal. */
enum Comparison {
    EXACT,
    UNORDERED,
    PAIRS,
    TYPE,
    SECONDS,
    MILLIS,
    STREAM,
    IGNORED;

    /** How far apart the two servers may run the same command. */
    private static final long LAG_SECONDS = 10;

    boolean accepts(Reply ours, Reply theirs) {
        if (ours.isError() || theirs.isError()) {
            return ours.equals(theirs);
        }
        return switch (this) {
            case EXACT -> ours.equals(theirs);
            case UNORDERED -> sorted(ours, 1).equals(sorted(theirs, 1));
            case PAIRS -> sorted(ours, 2).equals(sorted(theirs, 2));
            case TYPE -> ours.type() == theirs.type() && ours.isNull() == theirs.isNull() && size(ours) == size(theirs);
            case SECONDS -> near(ours, theirs, LAG_SECONDS);
            case MILLIS -> near(ours, theirs, LAG_SECONDS * 1000);
            case STREAM -> StreamReplies.match(ours, theirs, LAG_SECONDS * 1000);
            case IGNORED -> true;
        };
    }

    /** Sorts runs of {@code width} scalars, or whole aggregates. A mixed aggregate, as of SCAN, keeps its order. */
    private static Reply sorted(Reply reply, int width) {
        if (reply.items() == null) {
            return reply;
        }
        long scalars =
                reply.items().stream().filter(item -> item.items() == null).count();
        List<Reply> items = scalars > 0 && scalars < size(reply)
                ? reply.items().stream().map(item -> sorted(item, width)).toList()
                : reply.items().stream()
                        .gather(Gatherers.windowFixed(scalars > 0 ? width : 1))
                        .sorted(Comparator.comparing(Object::toString))
                        .flatMap(List::stream)
                        .toList();
        return new Reply(reply.type(), null, items);
    }

    private static boolean near(Reply ours, Reply theirs, long tolerance) {
        if (ours.type() != theirs.type() || size(ours) != size(theirs)) {
            return false;
        }
        if (ours.items() != null) {
            return IntStream.range(0, size(ours)).allMatch(i -> near(ours.get(i), theirs.get(i), tolerance));
        }
        // Small numbers are counts and codes, not times.
        boolean times = ours.type() == ':' && ours.integer() > tolerance && theirs.integer() > tolerance;
        return times ? Math.abs(ours.integer() - theirs.integer()) <= tolerance : ours.equals(theirs);
    }

    private static int size(Reply reply) {
        return reply.items() == null ? -1 : reply.items().size();
    }
}
