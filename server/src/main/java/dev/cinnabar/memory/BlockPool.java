package dev.cinnabar.memory;

import static dev.cinnabar.memory.Memory.NULL;

/**
 * The blocks of one size class, cut from spans of pages. Threads take and return them in batches. Thread-safe.
 *
 * <p>Each page's record names the first page of its span, and that page's record describes the span. Spans with a free
 * block form a doubly linked list. A span that empties goes back to {@link Pages} at once. One in closed pages moves to a
 * second list when its turn comes, so that nothing is taken from it.
 */
final class BlockPool {
    private static final int FIRST_PAGE = 0;
    private static final int USED = 4;
    private static final int CARVED = 8; // Blocks past this many have never been used, and are on no list.
    private static final int PREVIOUS = 12;
    private static final int NEXT = 16;
    private static final int CAPACITY = 20;
    private static final int FREE_LIST = 24;

    private static final int NO_SPAN = 0;
    private static final int MOST_WASTED_SHARE = 128;

    private final Memory memory;
    private final Pages pages;
    private final int blockBytes;
    private final int spanPages;
    private final int spanBlocks;
    private int openSpan = NO_SPAN;
    private int closedSpan = NO_SPAN;

    BlockPool(Memory memory, Pages pages, int blockBytes) {
        this.memory = memory;
        this.pages = pages;
        this.blockBytes = blockBytes;
        int spanBytes = Pages.PAGE_BYTES;
        while (spanBytes % blockBytes > spanBytes / MOST_WASTED_SHARE) {
            spanBytes += Pages.PAGE_BYTES;
        }
        spanPages = spanBytes / Pages.PAGE_BYTES;
        spanBlocks = spanBytes / blockBytes;
    }

    /** The share of a run of pages that is in use, read without a lock. A run that is no span is one block. */
    static double fullness(Memory memory, int firstPage) {
        int capacity = memory.getInt(Pages.recordOf(firstPage) + CAPACITY);
        return capacity == 0 ? 1 : (double) memory.getInt(Pages.recordOf(firstPage) + USED) / capacity;
    }

    /** Puts from one to {@code wanted} blocks into the array, and returns how many. */
    synchronized int take(long[] blocks, int wanted) {
        while (openSpan != NO_SPAN && pages.isClosed(openSpan)) {
            int closed = openSpan;
            unlink(closed);
            closedSpan = prepend(closed, closedSpan);
        }
        if (openSpan == NO_SPAN) {
            link(newSpan());
        }
        int span = openSpan;
        long record = Pages.recordOf(span);
        int used = memory.getInt(record + USED);
        int carved = memory.getInt(record + CARVED);
        long free = memory.getLong(record + FREE_LIST);
        int count = Math.min(wanted, spanBlocks - used);
        for (int i = count - 1; i >= 0; i--) { // Callers take from the back, and so walk up through memory.
            if (free != NULL) {
                blocks[i] = free;
                free = memory.getLong(free);
            } else {
                blocks[i] = Pages.addressOf(span) + (long) carved++ * blockBytes;
            }
        }
        memory.putInt(record + USED, used + count);
        memory.putInt(record + CARVED, carved);
        memory.putLong(record + FREE_LIST, free);
        if (used + count == spanBlocks) {
            unlink(span);
        }
        return count;
    }

    synchronized void giveBack(long[] blocks, int from, int to) {
        for (int i = from; i < to; i++) {
            putBack(blocks[i]);
        }
    }

    synchronized void giveBack(long block) {
        putBack(block);
    }

    synchronized void reopenSpans() {
        while (closedSpan != NO_SPAN) {
            int span = closedSpan;
            unlink(span);
            link(span);
        }
    }

    private void putBack(long block) {
        int span = memory.getInt(Pages.recordOf(Pages.pageOf(block)) + FIRST_PAGE);
        long record = Pages.recordOf(span);
        int used = memory.getInt(record + USED);
        if (used == spanBlocks) {
            link(span);
        }
        if (used == 1) {
            unlink(span);
            pages.free(span, spanPages);
            return;
        }
        memory.putInt(record + USED, used - 1);
        memory.putLong(block, memory.getLong(record + FREE_LIST));
        memory.putLong(record + FREE_LIST, block);
    }

    private int newSpan() {
        int span = pages.allocate(spanPages);
        memory.putInt(Pages.recordOf(span) + CAPACITY, spanBlocks);
        for (int page = span; page < span + spanPages; page++) {
            memory.putInt(Pages.recordOf(page) + FIRST_PAGE, span);
        }
        return span;
    }

    private void link(int span) {
        openSpan = prepend(span, openSpan);
    }

    private int prepend(int span, int head) {
        memory.putInt(Pages.recordOf(span) + PREVIOUS, NO_SPAN);
        memory.putInt(Pages.recordOf(span) + NEXT, head);
        if (head != NO_SPAN) {
            memory.putInt(Pages.recordOf(head) + PREVIOUS, span);
        }
        return span;
    }

    private void unlink(int span) {
        int previous = memory.getInt(Pages.recordOf(span) + PREVIOUS);
        int next = memory.getInt(Pages.recordOf(span) + NEXT);
        if (span == openSpan) {
            openSpan = next;
        } else if (span == closedSpan) {
            closedSpan = next;
        } else {
            memory.putInt(Pages.recordOf(previous) + NEXT, next);
        }
        if (next != NO_SPAN) {
            memory.putInt(Pages.recordOf(next) + PREVIOUS, previous);
        }
    }
}
