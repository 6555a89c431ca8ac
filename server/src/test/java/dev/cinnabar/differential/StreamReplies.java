package dev.cinnabar.differential;

import dev.cinnabar.testing.Reply;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Compares replies about streams, which hold times, and the size of an index that differs from Redis's. */
final class StreamReplies {
    private static final Set<String> TIME_FIELDS = Set.of("idle", "inactive", "seen-time", "active-time");

    private StreamReplies() {}

    static boolean match(Reply ours, Reply theirs, long toleranceMillis) {
        List<Reply> items = theirs.items();
        if (items == null || ours.items() == null) {
            return ours.equals(theirs);
        }
        return ours.type() == theirs.type()
                && ours.items().size() == items.size()
                && IntStream.range(0, items.size()).allMatch(i -> matchAt(ours.get(i), items, i, toleranceMillis));
    }

    private static boolean matchAt(Reply ours, List<Reply> theirs, int index, long toleranceMillis) {
        Reply expected = theirs.get(index);
        if (ours.type() != ':' || expected.type() != ':') {
            return match(ours, expected, toleranceMillis);
        }
        String field = index == 0 ? "" : String.valueOf(theirs.get(index - 1).text());
        // The row of a pending entry starts with its ID, and ends with a time and a count.
        boolean inRow = index == theirs.size() - 2 && theirs.getFirst().type() == '$';
        if ((inRow || TIME_FIELDS.contains(field)) && ours.integer() >= 0 && expected.integer() >= 0) {
            return Math.abs(ours.integer() - expected.integer()) <= toleranceMillis;
        }
        return field.equals("radix-tree-nodes") || ours.equals(expected);
    }
}
