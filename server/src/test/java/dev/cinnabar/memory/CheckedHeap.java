package dev.cinnabar.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The real heap with every access checked. It catches an access outside a block or after its release, a free with the
 * wrong size, and, on closing, leaks. New blocks hold rubbish, and a resized block always moves.
 */
public final class CheckedHeap implements Heap {
    /** A whole line, so that aligned blocks stay aligned. */
    private static final int RED_ZONE_BYTES = Memory.CACHE_LINE_BYTES;

    private static final int RUBBISH = 0xA5;

    private static final class Block {
        final long start;
        final long size;
        volatile boolean live = true;
        volatile boolean marked;

        Block(long start, long size) {
            this.start = start;
            this.size = size;
        }

        boolean covers(long address, long length) {
            return live && address >= start && length >= 0 && address + length <= start + size;
        }
    }

    private final RationedSpace space = new RationedSpace();
    private final Heap real = Heap.over(space);
    private final Allocator realAllocator = real.newAllocator();
    private final Memory raw = real.memory();
    private final Memory checked = new CheckedMemory();
    private final ConcurrentSkipListMap<Long, Block> blocks = new ConcurrentSkipListMap<>();
    private final Loans loans = new Loans();
    private final Block[] recent = new Block[4096];
    private final Queue<Block> quarantine = new ArrayDeque<>();
    private int quarantinedBlocks = 256;
    private long usedBytes;
    private long allocationsBeforeRefusal = Long.MAX_VALUE;
    private boolean leaksExcused;

    public void markAllBlocks() {
        blocks.values().forEach(block -> block.marked = true);
    }

    public List<Long> sizesOfMarkedBlocks() {
        return blocks.values().stream()
                .filter(block -> block.marked)
                .map(block -> block.size)
                .toList();
    }

    /** One allocation fails, after so many have succeeded. Shrinking a block does not count. */
    public synchronized void refuseOnceAfter(long allocations) {
        allocationsBeforeRefusal = allocations;
    }

    private synchronized void countAllocation() {
        if (allocationsBeforeRefusal-- == 0) {
            throw new OutOfSpaceException();
        }
    }

    /** From now on the system backs only so much more than it does now, and freed blocks are reused at once. */
    public synchronized void ration(long furtherBytes) {
        quarantinedBlocks = 0;
        space.mostChunks = space.chunks.get() + furtherBytes / AddressSpace.CHUNK_BYTES;
    }

    @Override
    public Memory memory() {
        return checked;
    }

    @Override
    public Allocator newAllocator() {
        return new CheckedAllocator();
    }

    @Override
    public synchronized long usedBytes() {
        return usedBytes;
    }

    @Override
    public long committedBytes() {
        return real.committedBytes();
    }

    /** Red zones are no waste. */
    @Override
    public long occupiedBytes() {
        return usedBytes();
    }

    /** It covers every block, so that a round of compaction moves them all. */
    @Override
    public Evacuation evacuation(long mostLiveBytes) {
        return new Evacuation() {
            @Override
            public boolean survey() {
                return true;
            }

            @Override
            public long bytes() {
                return usedBytes();
            }

            @Override
            public boolean covers(long block) {
                return true;
            }

            @Override
            public void end() {}
        };
    }

    @Override
    public boolean lacksReserve() {
        return real.lacksReserve();
    }

    @Override
    public boolean secure(long bytes) {
        return real.secure(bytes);
    }

    @Override
    public void anticipate(long bytes) {
        real.anticipate(bytes);
    }

    @Override
    public void markIdle() {
        real.markIdle();
    }

    @Override
    public boolean releaseSome() {
        return real.releaseSome();
    }

    @Override
    public void close() {
        real.close();
        if (leaksExcused) {
            return;
        }
        assertThat(blocks.values().stream().limit(20).map(block -> block.size))
                .as("sizes of leaked blocks")
                .isEmpty();
    }

    /** For a server that stops with its data. */
    public void excuseLeaks() {
        leaksExcused = true;
    }

    private synchronized long allocateBlock(long size) {
        long start = realAllocator.allocate(size + RED_ZONE_BYTES);
        raw.fill(start, size, RUBBISH);
        blocks.put(start, new Block(start, size));
        usedBytes += Allocator.capacity(size);
        return start;
    }

    private synchronized void freeBlock(long start, long size) {

        Block block = blocks.remove(start);
        if (block == null || block.size != size) {
            throw new AssertionError("freed %d bytes at %d, where %s"
                    .formatted(size, start, block == null ? "no block starts" : "the block has " + block.size));
        }
        block.live = false;
        usedBytes -= Allocator.capacity(size);
        quarantine.add(block);
        if (quarantine.size() > quarantinedBlocks || size > SizeClasses.LARGEST) {
            Block oldest = size > SizeClasses.LARGEST && quarantine.remove(block) ? block : quarantine.remove();
            realAllocator.free(oldest.start, oldest.size + RED_ZONE_BYTES);
        }
    }

    private long check(long address, long length) {
        int slot = (int) (address >>> 6) & (recent.length - 1);
        Block block = recent[slot];
        if (length == 0 || (block != null && block.covers(address, length))) {
            return address;
        }
        Map.Entry<Long, Block> below = blocks.floorEntry(address);
        if (below == null || !below.getValue().covers(address, length)) {
            throw new AssertionError("%d bytes at %d are in no live block%s"
                    .formatted(
                            length,
                            address,
                            below == null
                                    ? ""
                                    : "; the nearest has " + below.getValue().size + " at " + below.getKey()));
        }
        recent[slot] = below.getValue();
        return address;
    }

    private static final class RationedSpace extends ArenaSpace {
        final AtomicLong chunks = new AtomicLong();
        volatile long mostChunks = Long.MAX_VALUE;

        @Override
        boolean commit(int chunk) {
            return chunks.get() < mostChunks && super.commit(chunk) && chunks.incrementAndGet() > 0;
        }

        @Override
        void release(int chunk) {
            super.release(chunk);
            chunks.decrementAndGet();
        }
    }

    private final class CheckedAllocator implements Allocator {
        private long balanceBytes;

        @Override
        public long balanceBytes() {
            return balanceBytes;
        }

        @Override
        public Memory memory() {
            return checked;
        }

        @Override
        public Loans loans() {
            return loans;
        }

        @Override
        public long allocate(long size) {
            countAllocation();
            return take(size);
        }

        private long take(long size) {
            long block = allocateBlock(size);
            balanceBytes += Allocator.capacity(size);
            return block;
        }

        @Override
        public void free(long block, long size) {
            if (loans.putsOffFreeing(block, size)) {
                return;
            }
            freeBlock(block, size);
            balanceBytes -= Allocator.capacity(size);
        }

        @Override
        public long resize(long block, long oldSize, long newSize) {
            long moved = newSize > oldSize ? allocate(newSize) : take(newSize);
            checked.copy(block, moved, Math.min(oldSize, newSize));
            free(block, oldSize);
            return moved;
        }

        @Override
        public void flush() {
            synchronized (CheckedHeap.this) {
                realAllocator.flush();
            }
        }
    }

    private final class CheckedMemory extends Memory {
        @Override
        ByteBuffer view(long address, int length) {
            return raw.view(check(address, length), length);
        }

        @Override
        public int getByte(long address) {
            return raw.getByte(check(address, Byte.BYTES));
        }

        @Override
        public int getShort(long address) {
            return raw.getShort(check(address, Short.BYTES));
        }

        @Override
        public int getInt(long address) {
            return raw.getInt(check(address, Integer.BYTES));
        }

        @Override
        public long getLong(long address) {
            return raw.getLong(check(address, Long.BYTES));
        }

        @Override
        public void putByte(long address, int value) {
            raw.putByte(check(address, Byte.BYTES), value);
        }

        @Override
        public void putShort(long address, int value) {
            raw.putShort(check(address, Short.BYTES), value);
        }

        @Override
        public void putInt(long address, int value) {
            raw.putInt(check(address, Integer.BYTES), value);
        }

        @Override
        public void putLong(long address, long value) {
            raw.putLong(check(address, Long.BYTES), value);
        }

        @Override
        public void copy(long from, long to, long length) {
            raw.copy(check(from, length), check(to, length), length);
        }

        @Override
        public void fill(long address, long length, int value) {
            raw.fill(check(address, length), length, value);
        }

        @Override
        public void read(long address, byte[] target, int offset, int length) {
            raw.read(check(address, length), target, offset, length);
        }

        @Override
        public void write(long address, byte[] source, int offset, int length) {
            raw.write(check(address, length), source, offset, length);
        }

        @Override
        public long peek(long address) {
            return raw.peek(address);
        }
    }
}
