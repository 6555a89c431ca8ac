package dev.cinnabar.app.proxy.core;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledDirectByteBuf;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one loop's sockets read into, and only that loop may use it. All read into the same block, each behind what
 * {@link Rope}s still share of it, so reads are large, and land on memory that is in the cache.
 *
 * <p>A read gets the block itself, whose indexes the next read moves. So whoever is handed one may keep only slices of it.
 */
final class ReadBuffers extends DefaultMaxMessagesRecvByteBufAllocator {
    private static final int BLOCK_BYTES = 512 * 1024;
    private static final int LEAST_READ_BYTES = 128 * 1024;

    private final long mostSharedBytes;
    private final Deque<Block> spares = new ArrayDeque<>();
    private @Nullable Block current;
    private int blocksInUse;

    /** The fewest spares that there have been since the last {@link #trim}. */
    private int unneeded;

    /** One slice keeps a whole block, so the blocks have a bound of their own. */
    ReadBuffers(long mostSharedBytes) {
        this.mostSharedBytes = mostSharedBytes;
    }

    @Override
    public MaxMessageHandle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public int guess() {
                return LEAST_READ_BYTES;
            }

            @Override
            public ByteBuf allocate(ByteBufAllocator unused) {
                return take();
            }
        };
    }

    /** Room for one read, which the caller releases. */
    ByteBuf take() {
        if (current == null) {
            current = nextBlock();
        } else if (current.refCnt() == 1) {
            current.clear();
        } else if (current.writableBytes() < LEAST_READ_BYTES) {
            Block full = current;
            current = nextBlock();
            full.release();
        }
        return current.readerIndex(current.writerIndex()).retain();
    }

    /** Whether what has just been read may stay where it is. */
    boolean mayShare(ByteBuf data) {
        return data instanceof Block && sharedBytes() <= mostSharedBytes;
    }

    /** The size of the blocks that only slices keep. */
    long sharedBytes() {
        return (long) Math.max(0, blocksInUse - 1) * BLOCK_BYTES;
    }

    /** Frees the blocks that nobody has wanted since the last call. */
    void trim() {
        for (; unneeded > 0; unneeded--) {
            spares.removeLast().free();
        }
        unneeded = spares.size();
    }

    void close() {
        if (current != null) {
            current.release();
            current = null;
        }
        unneeded = spares.size();
        trim();
    }

    private Block nextBlock() {
        Block block = spares.isEmpty() ? new Block() : spares.removeFirst().renew();
        unneeded = Math.min(unneeded, spares.size());
        blocksInUse++;
        return block;
    }

    private final class Block extends UnpooledDirectByteBuf {
        Block() {
            super(ByteBufAllocator.DEFAULT, BLOCK_BYTES, BLOCK_BYTES);
        }

        Block renew() {
            resetRefCnt();
            clear();
            return this;
        }

        void free() {
            super.deallocate();
        }

        @Override
        protected void deallocate() {
            blocksInUse--;
            spares.addFirst(this);
        }
    }
}
