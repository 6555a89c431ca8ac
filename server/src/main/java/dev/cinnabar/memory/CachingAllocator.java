package dev.cinnabar.memory;

import java.util.Arrays;

/** Keeps a short stack of spare blocks of each size, so that most calls take no lock and touch no block. */
final class CachingAllocator implements Allocator {
    private static final int MOST_SPARE_BLOCKS = 64;
    private static final int MOST_SPARE_BYTES = 32 * 1024;

    private final Memory memory;
    private final Loans loans;
    private final Pages pages;
    private final BlockPool[] pools;
    private final long[][] spares = new long[SizeClasses.COUNT][];
    private final int[] spareCounts = new int[SizeClasses.COUNT];
    private long balanceBytes;

    CachingAllocator(Memory memory, Loans loans, Pages pages, BlockPool[] pools) {
        this.loans = loans;
        this.memory = memory;
        this.pages = pages;
        this.pools = pools;
        Arrays.setAll(
                spares,
                index -> new long[Math.clamp(MOST_SPARE_BYTES / SizeClasses.sizeOf(index), 1, MOST_SPARE_BLOCKS)]);
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public Loans loans() {
        return loans;
    }

    @Override
    public long allocate(long size) {
        long capacity = SizeClasses.capacity(size);
        long block = size > SizeClasses.LARGEST
                ? Pages.addressOf(pages.allocate(capacity >>> Pages.PAGE_SHIFT))
                : pop(SizeClasses.indexOf(size));
        balanceBytes += capacity;
        return block;
    }

    @Override
    public void free(long block, long size) {
        if (loans.putsOffFreeing(block, size)) {
            return;
        }
        long capacity = SizeClasses.capacity(size);
        balanceBytes -= capacity;
        if (size > SizeClasses.LARGEST) {
            pages.free(Pages.pageOf(block), (int) (capacity >>> Pages.PAGE_SHIFT));
        } else if (pages.isClosed(Pages.pageOf(block))) {
            pools[SizeClasses.indexOf(size)].giveBack(block);
        } else {
            push(SizeClasses.indexOf(size), block);
        }
    }

    @Override
    public long resize(long block, long oldSize, long newSize) {
        if (SizeClasses.capacity(oldSize) == SizeClasses.capacity(newSize)) {
            return block;
        }
        long moved = allocate(newSize);
        memory.copy(block, moved, Math.min(oldSize, newSize));
        free(block, oldSize);
        return moved;
    }

    @Override
    public void flush() {
        for (int index = 0; index < spares.length; index++) {
            if (spareCounts[index] > 0) {
                pools[index].giveBack(spares[index], 0, spareCounts[index]);
                spareCounts[index] = 0;
            }
        }
    }

    @Override
    public long balanceBytes() {
        return balanceBytes;
    }

    private long pop(int index) {
        long[] stack = spares[index];
        int count = spareCounts[index];
        if (count == 0) {
            count = pools[index].take(stack, (stack.length + 1) / 2);
        }
        spareCounts[index] = --count;
        return stack[count];
    }

    private void push(int index, long block) {
        long[] stack = spares[index];
        int count = spareCounts[index];
        if (count == stack.length) {
            count /= 2;
            pools[index].giveBack(stack, count, stack.length);
        }
        stack[count] = block;
        spareCounts[index] = count + 1;
    }
}
