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
    private long lastSlice;
    private long groups;
    private long lists;
    private long listRoom;
    private long windows;
    private long windowRoom;
    private long windowElements;

    SliceSurvey(SparseArray array, int mostSparse) {
        this.array = array;
        this.mostSparse = mostSparse;
        long next = 0;
        do {
            ArrayCursor cursor = array.walk(next, SparseArray.LAST_INDEX);
            next = cursor.next() ? addSliceFrom(cursor.index()) + 1 : 0;
        } while (next != 0);
    }

    /** Returns the last index of the slice. */
    private long addSliceFrom(long first) {
        long end = first | (array.sliceSize() - 1);
        long slice = Long.divideUnsigned(first, array.sliceSize());
        groups += groups == 0 || slice / SLICES_PER_GROUP != lastSlice / SLICES_PER_GROUP ? 1 : 0;
        lastSlice = slice;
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
        return end;
    }

    void reply(boolean full, ReplyWriter reply) {
        boolean grouped = lastSlice >= SLICES_PER_GROUP;
        reply.map(full ? 12 : 7);
        field(reply, "count", array.count());
        field(reply, "len", array.length());
        field(reply, "next-insert-index", SparseArrays.fits(array.nextInsert(), 1) ? array.nextInsert() : 0);
        field(reply, "slices", lists + windows);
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
