package dev.cinnabar.memory;

import static dev.cinnabar.memory.AddressSpace.CHUNK_BYTES;
import static dev.cinnabar.memory.AddressSpace.CHUNK_SHIFT;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Hands out runs of pages, lowest address first, so that live data gathers in few chunks and the rest can go back to
 * the system.
 *
 * <p>The address space starts with a table that has one record for each page, for use by the page's owner. Thread-safe.
 */
final class Pages {
    static final int PAGE_SHIFT = 14;
    static final int PAGE_BYTES = 1 << PAGE_SHIFT;
    static final int RECORD_BYTES = 32;

    private static final int PAGES_PER_CHUNK = CHUNK_BYTES / PAGE_BYTES;
    private static final int LONGEST_HINTED_RUN = 32;
    private static final int CHUNKS_PER_RELEASE = 4;
    private static final int CHUNKS_BEFORE_PREPARING = 8;

    private final AddressSpace space;
    private final int firstPage;
    private final int endPage;

    private final BitSet usedPages = new BitSet();
    private final BitSet committedChunks = new BitSet();
    private final BitSet emptyChunks = new BitSet();
    private final BitSet idleChunks = new BitSet();

    /** No free run of at least {@code n} pages starts below {@code searchFrom[n]}. */
    private final int[] searchFrom = new int[LONGEST_HINTED_RUN + 1];

    Pages(AddressSpace space) {
        this.space = space;
        endPage = (int) (space.size() >>> PAGE_SHIFT);
        firstPage = (int) Math.ceilDiv(recordOf(endPage), CHUNK_BYTES) * PAGES_PER_CHUNK;
        Arrays.fill(searchFrom, firstPage);
        usedPages.set(firstPage - 1);
    }

    static long addressOf(int page) {
        return (long) page << PAGE_SHIFT;
    }

    static int pageOf(long address) {
        return (int) (address >>> PAGE_SHIFT);
    }

    static long recordOf(int page) {
        return (long) page * RECORD_BYTES;
    }

    synchronized int allocate(long count) {
        int hint = (int) Math.min(count, LONGEST_HINTED_RUN);
        int start = usedPages.nextClearBit(searchFrom[hint]);
        for (int end; (end = usedPages.nextSetBit(start)) >= 0 && end - start < count; ) {
            start = usedPages.nextClearBit(end);
        }
        if (count > endPage - start) {
            throw new OutOfSpaceException("the address space is full");
        }
        int end = start + (int) count;
        commit(recordOf(start), recordOf(end));
        commit(addressOf(start), addressOf(end));
        prepareChunkAfter(end);
        usedPages.set(start, end);
        emptyChunks.clear(start / PAGES_PER_CHUNK, Math.ceilDiv(end, PAGES_PER_CHUNK));
        idleChunks.clear(start / PAGES_PER_CHUNK, Math.ceilDiv(end, PAGES_PER_CHUNK));
        if (count == hint) {
            searchFrom[hint] = end;
        }
        return start;
    }

    synchronized void free(int start, int count) {
        int end = start + count;
        usedPages.clear(start, end);
        int runStart = usedPages.previousSetBit(start) + 1;
        int next = usedPages.nextSetBit(end);
        int runEnd = next < 0 ? endPage : next;
        for (int length = Math.min(runEnd - runStart, LONGEST_HINTED_RUN); length > 0; length--) {
            searchFrom[length] = Math.min(searchFrom[length], runStart);
        }
        for (int chunk = start / PAGES_PER_CHUNK; chunk * PAGES_PER_CHUNK < end; chunk++) {
            if (chunk * PAGES_PER_CHUNK >= runStart && (chunk + 1) * PAGES_PER_CHUNK <= runEnd) {
                emptyChunks.set(chunk);
            }
        }
    }

    synchronized long committedBytes() {
        return (long) committedChunks.cardinality() << CHUNK_SHIFT;
    }

    synchronized void markIdle() {
        idleChunks.or(emptyChunks);
    }

    synchronized boolean releaseSome() {
        for (int i = 0; i < CHUNKS_PER_RELEASE && !idleChunks.isEmpty(); i++) {
            int chunk = idleChunks.length() - 1;
            space.release(chunk);
            idleChunks.clear(chunk);
            emptyChunks.clear(chunk);
            committedChunks.clear(chunk);
        }
        return !idleChunks.isEmpty();
    }

    /** A chunk that turns out not to be needed is empty, and goes back like any other. */
    private void prepareChunkAfter(int page) {
        int next = Math.ceilDiv(page, PAGES_PER_CHUNK);
        int nextPage = next * PAGES_PER_CHUNK;
        boolean growing =
                nextPage - firstPage > CHUNKS_BEFORE_PREPARING * PAGES_PER_CHUNK && page >= usedPages.length();
        if (growing && nextPage < endPage && !committedChunks.get(next)) {
            commit(addressOf(nextPage), addressOf(nextPage + 1));
            space.prepare(next);
        }
    }

    private void commit(long from, long to) {
        for (int chunk = (int) (from >>> CHUNK_SHIFT); (long) chunk << CHUNK_SHIFT < to; chunk++) {
            if (!committedChunks.get(chunk)) {
                space.commit(chunk);
                committedChunks.set(chunk);
                // Empty until the whole run is there: if a later chunk is refused, this one goes back.
                emptyChunks.set(chunk, chunk >= firstPage / PAGES_PER_CHUNK);
            }
        }
    }
}
