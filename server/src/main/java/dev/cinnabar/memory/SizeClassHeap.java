package dev.cinnabar.memory;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Three layers: each thread's {@link CachingAllocator}, a shared {@link BlockPool} for each size, and {@link Pages}. */
final class SizeClassHeap implements Heap {
    private final AddressSpace space;
    private final Loans loans = new Loans();
    private final Pages pages;
    private final BlockPool[] pools = new BlockPool[SizeClasses.COUNT];
    private final List<CachingAllocator> allocators = new CopyOnWriteArrayList<>();

    SizeClassHeap(AddressSpace space) {
        this.space = space;
        pages = new Pages(space);
        Arrays.setAll(pools, index -> new BlockPool(space, pages, SizeClasses.sizeOf(index)));
    }

    @Override
    public Memory memory() {
        return space;
    }

    @Override
    public Allocator newAllocator() {
        CachingAllocator allocator = new CachingAllocator(space, loans, pages, pools);
        allocators.add(allocator);
        return allocator;
    }

    @Override
    public long usedBytes() {
        long total = 0;
        for (CachingAllocator allocator : allocators) {
            total += allocator.balanceBytes();
        }
        return total;
    }

    @Override
    public long committedBytes() {
        return pages.committedBytes();
    }

    @Override
    public long occupiedBytes() {
        return pages.occupiedBytes();
    }

    @Override
    public Evacuation evacuation(long mostLiveBytes) {
        return new ChunkEvacuation(space, pages, pools, mostLiveBytes);
    }

    @Override
    public boolean lacksReserve() {
        return pages.lacksReserve();
    }

    @Override
    public boolean secure(long bytes) {
        return pages.secure(bytes);
    }

    @Override
    public void anticipate(long bytes) {
        pages.anticipate(bytes);
    }

    @Override
    public void markIdle() {
        pages.markIdle();
    }

    @Override
    public boolean releaseSome() {
        return pages.releaseSome();
    }

    @Override
    public void close() {
        space.close();
    }
}
