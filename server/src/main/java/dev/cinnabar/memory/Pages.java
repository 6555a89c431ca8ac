package dev.cinnabar.memory;

import static dev.cinnabar.memory.AddressSpace.CHUNK_BYTES;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Hands out runs of pages, lowest address first, so that live data gathers in few chunks and the rest can go back to
 * the system.
 *
 * <p>The address space starts with a table that has one record for each page, for use by the page's owner. A new run's
 * first record is zero. Thread-safe.
 *
 * <p>During an {@link Evacuation} some pages are closed: those of its chunks, and all of each run that reaches into them. A
 * closed page that is free is withheld, and counts as used until the evacuation ends.
 */
final class Pages {
    static final int PAGE_SHIFT = 14;
    static final int PAGE_BYTES = 1 << PAGE_SHIFT;
    static final int RECORD_BYTES = 32;
    static final int PAGES_PER_CHUNK = CHUNK_BYTES / PAGE_BYTES;

    private static final int LONGEST_HINTED_RUN = 32;

    interface RunVisitor {
        void visit(int start, int end);
    }

    private final Memory memory;
    private final Chunks chunks;
    private final int firstPage;
    private final int endPage;
    private final BitSet usedPages = new BitSet();
    private final BitSet runStarts = new BitSet();
    private final BitSet withheldPages = new BitSet();
    /** No free run of at least {@code n} pages starts below {@code searchFrom[n]}. */
    private final int[] searchFrom = new int[LONGEST_HINTED_RUN + 1];
    /** Never changed once it is here. */
    private volatile @Nullable BitSet closedPages;

    Pages(AddressSpace space) {
        memory = space;
        endPage = (int) (space.size() >>> PAGE_SHIFT);
        firstPage = (int) Math.ceilDiv(recordOf(endPage), CHUNK_BYTES) * PAGES_PER_CHUNK;
        chunks = new Chunks(space, firstPage / PAGES_PER_CHUNK);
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
        int start = Chunks.findGap(usedPages, searchFrom[hint], count);
        if (!commit(start, count)) {
            start = Chunks.findGap(usedPages, chunks.reserveStart() * PAGES_PER_CHUNK, count);
            if (!commit(start, count)) {
                throw new OutOfSpaceException();
            }
        } else if (count == hint) {
            searchFrom[hint] = start + hint;
        }
        int end = start + (int) count;
        usedPages.set(start, end);
        runStarts.set(start);
        memory.fill(recordOf(start), RECORD_BYTES, 0);
        chunks.occupy(addressOf(start), addressOf(end));
        return start;
    }

    synchronized void free(int start, int count) {
        runStarts.clear(start);
        if (isClosed(start)) {
            withheldPages.set(start, start + count);
        } else {
            makeAvailable(start, start + count);
        }
    }

    synchronized long committedBytes() {
        return chunks.committedBytes();
    }

    long occupiedBytes() {
        return chunks.occupiedBytes();
    }

    boolean lacksReserve() {
        return chunks.lacksReserve();
    }

    synchronized boolean secure(long bytes) {
        return chunks.secure(bytes);
    }

    synchronized void anticipate(long bytes) {
        chunks.anticipate(bytes);
    }

    synchronized void markIdle() {
        chunks.markIdle();
    }

    synchronized boolean releaseSome() {
        return chunks.releaseSome();
    }

    /** Negative if there is none. */
    synchronized int nextOccupiedChunk(int from) {
        return chunks.nextOccupied(from);
    }

    /** Visits each run that has a page in the chunk. No page may be closed. */
    synchronized void forEachRun(int chunk, RunVisitor visitor) {
        int first = chunk * PAGES_PER_CHUNK;
        int start = usedPages.get(first) ? runStarts.previousSetBit(first) : runStarts.nextSetBit(first);
        while (start >= 0 && start < first + PAGES_PER_CHUNK) {
            int next = runStarts.nextSetBit(start + 1);
            visitor.visit(start, next < 0 ? usedPages.length() : usedPages.previousSetBit(next - 1) + 1);
            start = next;
        }
    }

    boolean isClosed(int page) {
        BitSet closed = closedPages;
        return closed != null && closed.get(page);
    }

    /** Closes those of the chunks that are still occupied. */
    synchronized void close(BitSet chosen) {
        BitSet closed = new BitSet();
        chosen.stream().filter(chunk -> chunks.nextOccupied(chunk) == chunk).forEach(chunk -> {
            closed.set(chunk * PAGES_PER_CHUNK, (chunk + 1) * PAGES_PER_CHUNK);
            forEachRun(chunk, closed::set);
        });
        withheldPages.or(closed);
        withheldPages.andNot(usedPages);
        usedPages.or(closed);
        closedPages = closed;
    }

    synchronized void reopen() {
        closedPages = null;
        for (int end = 0, start; (start = withheldPages.nextSetBit(end)) >= 0; ) {
            end = withheldPages.nextClearBit(start);
            makeAvailable(start, end);
        }
        withheldPages.clear();
    }

    private boolean commit(int start, long count) {
        return count <= endPage - start && chunks.commit(addressOf(start), addressOf(start + (int) count));
    }

    private void makeAvailable(int start, int end) {
        usedPages.clear(start, end);
        int runStart = usedPages.previousSetBit(start) + 1;
        int next = usedPages.nextSetBit(end);
        int runEnd = next < 0 ? endPage : next;
        for (int length = Math.min(runEnd - runStart, LONGEST_HINTED_RUN); length > 0; length--) {
            searchFrom[length] = Math.min(searchFrom[length], runStart);
        }
        for (int chunk = start / PAGES_PER_CHUNK; chunk * PAGES_PER_CHUNK < end; chunk++) {
            if (chunk * PAGES_PER_CHUNK >= runStart && (chunk + 1) * PAGES_PER_CHUNK <= runEnd) {
                chunks.vacate(chunk);
            }
        }
    }
}
