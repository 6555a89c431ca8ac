package dev.cinnabar.memory;

import static dev.cinnabar.memory.Memory.NULL;

/**
 * The blocks of one size class, cut from spans of pages. Threads take and return them in batches. Thread-safe.
 *
 * <p>Each page's record names the first page of its span, and that page's record describes the span. Spans with a free
 * block form a doubly linked list. A span that empties goes back to {@link Pages} at once.
 */
final class BlockPool {
    private static final int FIRST_PAGE = 0;
    private static final int USED = 4;
    private static final int CARVED = 8; // Blocks past this many have never been used, and are on no list.
    private static final int PREVIOUS = 12;
    private static final int NEXT = 16;
    private static final int FREE_LIST = 24;

    private static final int NO_SPAN = 0;
    private static final int MOST_WASTED_SHARE = 128;

    private final Memory memory;
    private final Pages pages;
    private final int blockBytes;
    private final int spanPages;
    private final int spanBlocks;
    private int openSpan = NO_SPAN;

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

    /** Puts from one to {@code wanted} blocks into the array, and returns how many. */
    synchronized int take(long[] blocks, int wanted) {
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
            giveBack(blocks[i]);
        }
    }

    private void giveBack(long block) {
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
        memory.fill(Pages.recordOf(span), Pages.RECORD_BYTES, 0);
        for (int page = span; page < span + spanPages; page++) {
            memory.putInt(Pages.recordOf(page) + FIRST_PAGE, span);
        }
        return span;
    }

    private void link(int span) {
        memory.putInt(Pages.recordOf(span) + PREVIOUS, NO_SPAN);
        memory.putInt(Pages.recordOf(span) + NEXT, openSpan);
        if (openSpan != NO_SPAN) {
            memory.putInt(Pages.recordOf(openSpan) + PREVIOUS, span);
        }
        openSpan = span;
    }

    private void unlink(int span) {
        int previous = memory.getInt(Pages.recordOf(span) + PREVIOUS);
        int next = memory.getInt(Pages.recordOf(span) + NEXT);
        if (previous == NO_SPAN) {
            openSpan = next;
        } else {
            memory.putInt(Pages.recordOf(previous) + NEXT, next);
        }
        if (next != NO_SPAN) {
            memory.putInt(Pages.recordOf(next) + PREVIOUS, previous);
        }
    }
}
