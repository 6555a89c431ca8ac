package dev.cinnabar.commands.arrays;

import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.array.SparseArray;

/**
 * The reply to ARINFO, most of which describes how Redis stores an array: in slices of equal span, each a short list or a
 * window of slots, under a directory. These are the figures of a Redis that has just loaded the same elements.
 */
final class SliceSurvey {
    private static final int SLICES_PER_GROUP = 2048;
    private static final int LEAST_GROUP_ROOM = 4;
    private static final int LEAST_LIST_ROOM = 4;
    private static final int LEAST_WINDOW = 8;

    private final SparseArray array;
    private final int mostSparse;
    private final boolean full;
    private final long length;
    private final long lastSlice;
    private long slices;
    private long groups;
    private long lists;
    private long listRoom;
    private long windows;
    private long windowRoom;
    private long windowElements;

    SliceSurvey(SparseArray array, int mostSparse, boolean full) {
        this.array = array;
        this.mostSparse = mostSparse;
        this.full = full;
        length = array.length();
        lastSlice = sliceOf(length - 1);
        if (!full && array.count() == length) {
            slices = lastSlice + 1;
            groups = lastSlice / SLICES_PER_GROUP + 1;
        } else {
            visitSlices();
        }
    }

    private void visitSlices() {
        long group = -1;
        long next = 0;
        do {
            ArrayCursor cursor = array.walk(next, SparseArray.LAST_INDEX);
            if (!cursor.next()) {
                return;
            }
            long first = cursor.index();
            long end = first | (array.sliceSize() - 1);
            slices++;
            groups += sliceOf(first) / SLICES_PER_GROUP != group ? 1 : 0;
            group = sliceOf(first) / SLICES_PER_GROUP;
            if (full) {
                measure(first, end);
            }
            next = end + 1;
        } while (next != 0);
    }

    private long sliceOf(long index) {
        return index >>> Integer.numberOfTrailingZeros(array.sliceSize());
    }

    private void measure(long first, long end) {
        long count = array.walk(first, end).countUpTo(Long.MAX_VALUE);
        if (count <= mostSparse) {
            lists++;
            listRoom += Math.min(mostSparse, powerOfTwoFrom(Math.max(count, LEAST_LIST_ROOM)));
        } else {
            ArrayCursor last = array.walk(end, first);
            last.next();
            windows++;
            windowElements += count;
            windowRoom += powerOfTwoFrom(Math.max(last.index() - first + 1, LEAST_WINDOW));
        }
    }

    void reply(ReplyWriter reply) {
        boolean grouped = lastSlice >= SLICES_PER_GROUP;
        reply.map(full ? 12 : 7);
        field(reply, "count", array.count());
        field(reply, "len", length);
        field(reply, "next-insert-index", SparseArrays.fits(array.nextInsert(), 1) ? array.nextInsert() : 0);
        field(reply, "slices", slices);
        field(reply, "directory-size", powerOfTwoFrom(grouped ? Math.max(groups, LEAST_GROUP_ROOM) : lastSlice + 1));
        field(reply, "super-dir-entries", grouped ? groups : 0);
        field(reply, "slice-size", array.sliceSize());
        if (full) {
            field(reply, "dense-slices", windows);
            field(reply, "sparse-slices", lists);
            ratio(reply, "avg-dense-size", windowRoom, windows);
            ratio(reply, "avg-dense-fill", windowElements, windowRoom);
            ratio(reply, "avg-sparse-size", listRoom, lists);
        }
    }

    private static void field(ReplyWriter reply, String name, long value) {
        reply.bulk(name);
        reply.unsigned(value);
    }

    private static void ratio(ReplyWriter reply, String name, long above, long below) {
        reply.bulk(name);
        reply.real(below == 0 ? 0 : (double) above / below);
    }

    private static long powerOfTwoFrom(long least) {
        return Long.highestOneBit(2 * least - 1);
    }
}
