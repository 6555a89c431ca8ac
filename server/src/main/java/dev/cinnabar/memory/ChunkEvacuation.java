package dev.cinnabar.memory;

import static dev.cinnabar.memory.AddressSpace.CHUNK_BYTES;
import static dev.cinnabar.memory.Pages.PAGES_PER_CHUNK;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Grades chunks by how full they are, and chooses from the emptiest up. It stops when they are as large as all the holes
 * in the heap, since their blocks then just fill the holes in the rest.
 */
final class ChunkEvacuation implements Evacuation {
    private static final int GRADES = 64;
    private static final int CHUNKS_PER_STEP = 16;

    private final Memory memory;
    private final Pages pages;
    private final BlockPool[] pools;
    private final long mostLiveBytes;
    private final BitSet[] chunksByGrade = new BitSet[GRADES];
    private int nextChunk;
    private double freeBytes;
    private long chosenBytes;

    // Of the chunk that is being graded.
    private double freePages;
    private boolean movable;

    ChunkEvacuation(Memory memory, Pages pages, BlockPool[] pools, long mostLiveBytes) {
        this.memory = memory;
        this.pages = pages;
        this.pools = pools;
        this.mostLiveBytes = mostLiveBytes;
        Arrays.setAll(chunksByGrade, _ -> new BitSet());
    }

    @Override
    public boolean survey() {
        for (int i = 0; i < CHUNKS_PER_STEP; i++) {
            int chunk = pages.nextOccupiedChunk(nextChunk);
            if (chunk < 0) {
                pages.close(choose());
                return true;
            }
            grade(chunk);
            nextChunk = chunk + 1;
        }
        return false;
    }

    @Override
    public long bytes() {
        return chosenBytes;
    }

    @Override
    public boolean covers(long block) {
        return pages.isClosed(Pages.pageOf(block));
    }

    @Override
    public void end() {
        pages.reopen();
        for (BlockPool pool : pools) {
            pool.reopenSpans();
        }
    }

    private void grade(int chunk) {
        int first = chunk * PAGES_PER_CHUNK;
        freePages = PAGES_PER_CHUNK;
        movable = true;
        pages.forEachRun(chunk, (start, end) -> {
            movable &= Pages.addressOf(end - start) <= LARGEST_BLOCK_BYTES;
            freePages -= (Math.min(end, first + PAGES_PER_CHUNK) - Math.max(start, first))
                    * BlockPool.fullness(memory, start);
        });
        freeBytes += freePages * Pages.PAGE_BYTES;
        int grade = (int) Math.ceil((1 - freePages / PAGES_PER_CHUNK) * GRADES);
        if (movable && grade >= 0 && grade < GRADES) {
            chunksByGrade[grade].set(chunk);
        }
    }

    /** Among equals the highest go first, since new blocks come from the lowest. */
    private BitSet choose() {
        BitSet chosen = new BitSet();
        long liveBytes = 0;
        for (int grade = 0; grade < GRADES; grade++) {
            BitSet chunks = chunksByGrade[grade];
            for (int chunk = chunks.length() - 1; chunk >= 0; chunk = chunks.previousSetBit(chunk - 1)) {
                if ((double) (chosenBytes + CHUNK_BYTES) > freeBytes || liveBytes >= mostLiveBytes) {
                    return chosen;
                }
                chosen.set(chunk);
                chosenBytes += CHUNK_BYTES;
                liveBytes += (long) grade * CHUNK_BYTES / GRADES;
            }
        }
        return chosen;
    }
}
