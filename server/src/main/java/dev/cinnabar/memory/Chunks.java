package dev.cinnabar.memory;

import static dev.cinnabar.memory.AddressSpace.CHUNK_BYTES;
import static dev.cinnabar.memory.AddressSpace.CHUNK_SHIFT;

import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tracks which chunks the system backs, and which of those hold a page in use. The lock of {@link Pages} guards it, except
 * for the two figures that say otherwise.
 *
 * <p>A chunk that is backed but not occupied is empty. It becomes idle when {@link #markIdle} finds it so, and is released
 * if it stays that way. The chunks below {@code firstChunk} hold the pages' records, and are never released.
 *
 * <p>A write cannot be stopped half way, so one run of empty chunks is kept as a reserve. Refusals thus meet the renewal of
 * the reserve, not a write, and writes can be turned away before they start.
 */
final class Chunks {
    private static final int CHUNKS_PER_RELEASE = 4;
    private static final int CHUNKS_BEFORE_PREPARING = 8;

    private static final int SMALLEST_RESERVE = 2;
    private static final int LARGEST_RESERVE = 32;
    private static final int OCCUPIED_PER_RESERVED = 64;

    private final AddressSpace space;
    private final int firstChunk;
    private final int endChunk;
    private final BitSet committed = new BitSet();
    private final BitSet occupied = new BitSet();
    private final BitSet idle = new BitSet();
    private final AtomicInteger occupiedCount = new AtomicInteger();
    private int reserveStart;
    /** The chunks below this one are about to be needed, and so are never idle. */
    private int anticipatedEnd;

    private volatile boolean lacksReserve;

    Chunks(AddressSpace space, int firstChunk) {
        this.space = space;
        this.firstChunk = firstChunk;
        endChunk = (int) (space.size() >>> CHUNK_SHIFT);
        reserveStart = firstChunk;
    }

    /** Where the first stretch of so many clear bits starts. */
    static int findGap(BitSet bits, int from, long length) {
        int start = bits.nextClearBit(from);
        for (int end; (end = bits.nextSetBit(start)) >= 0 && end - start < length; ) {
            start = bits.nextClearBit(end);
        }
        return start;
    }

    long committedBytes() {
        return (long) committed.cardinality() << CHUNK_SHIFT;
    }

    /** Needs no lock. */
    long occupiedBytes() {
        return (long) occupiedCount.get() << CHUNK_SHIFT;
    }

    /** Needs no lock. */
    boolean lacksReserve() {
        return lacksReserve;
    }

    int reserveStart() {
        return reserveStart;
    }

    /** Negative if there is none. */
    int nextOccupied(int from) {
        return occupied.nextSetBit(from);
    }

    /** Has the system back these addresses and their pages' records, and tells whether it did. */
    boolean commit(long from, long to) {
        return to <= space.size()
                && commitRange(Pages.recordOf(Pages.pageOf(from)), Pages.recordOf(Pages.pageOf(to)))
                && commitRange(from, to);
    }

    /** The addresses must be committed. */
    void occupy(long from, long to) {
        int first = (int) (from >>> CHUNK_SHIFT);
        int end = (int) Math.ceilDiv(to, CHUNK_BYTES);
        int added = 0;
        for (int chunk = occupied.nextClearBit(first); chunk < end; chunk = occupied.nextClearBit(chunk)) {
            occupied.set(chunk);
            idle.clear(chunk);
            added++;
        }
        if (added > 0) {
            int count = occupiedCount.addAndGet(added);
            secure(0);
            boolean grows = end == occupied.length() && end >= anticipatedEnd;
            if (grows && count > CHUNKS_BEFORE_PREPARING && committed.get(end)) {
                space.prepare(end, end + 1);
            }
        }
    }

    void vacate(int chunk) {
        occupied.clear(chunk);
        occupiedCount.decrementAndGet();
    }

    /** Renews the reserve, with so many bytes on top, and tells whether the system allowed that. */
    boolean secure(long bytes) {
        long length = Math.ceilDiv(bytes, CHUNK_BYTES)
                + Math.clamp(occupiedCount.get() / OCCUPIED_PER_RESERVED, SMALLEST_RESERVE, LARGEST_RESERVE);
        int start = findGap(occupied, firstChunk, length);
        boolean secured =
                length <= endChunk - start && commit((long) start << CHUNK_SHIFT, (start + length) << CHUNK_SHIFT);
        if (secured) {
            reserveStart = start;
            idle.clear(start, start + (int) length);
        }
        if (secured || bytes == 0) {
            lacksReserve = !secured;
        }
        return secured;
    }

    void anticipate(long bytes) {
        boolean worthwhile = bytes > (long) CHUNKS_BEFORE_PREPARING * CHUNK_BYTES && secure(bytes);
        anticipatedEnd = worthwhile ? reserveStart + (int) (bytes >>> CHUNK_SHIFT) : 0;
        space.prepare(reserveStart, anticipatedEnd);
    }

    void markIdle() {
        idle.or(committed);
        idle.andNot(occupied);
        idle.clear(0, Math.max(firstChunk, anticipatedEnd));
        if (!occupied.isEmpty() && !secure(0)) {
            idle.clear(); // What little is left is all the reserve that there is.
        }
    }

    boolean releaseSome() {
        for (int i = 0; i < CHUNKS_PER_RELEASE && !idle.isEmpty(); i++) {
            int chunk = idle.length() - 1;
            space.release(chunk);
            idle.clear(chunk);
            committed.clear(chunk);
        }
        return !idle.isEmpty();
    }

    private boolean commitRange(long from, long to) {
        for (int chunk = (int) (from >>> CHUNK_SHIFT); (long) chunk << CHUNK_SHIFT < to; chunk++) {
            if (!committed.get(chunk)) {
                if (!space.commit(chunk)) {
                    return false;
                }
                committed.set(chunk);
            }
        }
        return true;
    }
}
