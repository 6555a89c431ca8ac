package dev.cinnabar.persistence.snapshots;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cinnabar.bytes.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one snapshot on their way from the loops to the thread that writes the file. They wait off the Java heap.
 *
 * <p>Putting never waits. Walkers pause while it {@link #isFull}, but writers cannot, so at {@link #MOST_BLOCKS} the
 * snapshot fails. Thread-safe.
 */
final class Spool {
    static final int BLOCK_BYTES = 1 << 17;
    static final int MOST_BLOCKS = 2048;
    private static final int FULL_BLOCKS = 8;
    private static final int POOLED_BLOCKS = 64;

    /**
     * Some blocks of output.
     *
     * @param aside the giant value that they are part of, or null if they hold whole records
     * @param keys how many keys end in them
     */
    record Piece(List<ByteBuf> blocks, @Nullable Aside aside, int keys) {}

    private final int fullBlocks;
    private final Runnable whenRoomy;
    private final Deque<Piece> queue = new ArrayDeque<>();
    private final Deque<ByteBuf> spares = new ArrayDeque<>();
    private int queuedBlocks;
    private int blocksMade;
    private boolean closed;
    private volatile boolean full;
    private volatile @Nullable Throwable failure;

    /**
     * @param narrow whether any piece fills it
     * @param whenRoomy wakes the walkers
     */
    Spool(boolean narrow, Runnable whenRoomy) {
        fullBlocks = narrow ? 1 : FULL_BLOCKS;
        this.whenRoomy = whenRoomy;
    }

    boolean isFull() {
        return full;
    }

    boolean isAborted() {
        return failure != null;
    }

    synchronized void put(Slice bytes, @Nullable Aside aside, int keys) {
        if (queuedBlocks >= MOST_BLOCKS) {
            abort(new BacklogException((long) MOST_BLOCKS * BLOCK_BYTES));
        }
        if (isAborted()) {
            return;
        }
        List<ByteBuf> blocks = new ArrayList<>();
        queue.add(new Piece(blocks, aside, keys));
        for (int done = 0; done < bytes.length(); done += BLOCK_BYTES) {
            ByteBuf block = spares.isEmpty() ? newBlock() : spares.pop();
            blocks.add(block.writeBytes(
                    bytes.array(), bytes.offset() + done, Math.min(bytes.length() - done, BLOCK_BYTES)));
        }
        queuedBlocks += blocks.size();
        full |= queuedBlocks >= fullBlocks;
        notifyAll();
    }

    /** Nothing more will be put. */
    synchronized void close() {
        closed = true;
        notifyAll();
    }

    /** Drops all that is or will be put, and has the writing thread fail. The first cause counts. */
    synchronized void abort(Throwable cause) {
        if (failure == null) {
            failure = cause;
            queue.forEach(piece -> spares.addAll(piece.blocks));
            queue.clear();
            spares.forEach(ByteBuf::release);
            spares.clear();
            makeRoom();
            notifyAll();
        }
    }

    /** Waits for the next piece, whose blocks must be {@link #recycle}d. Returns null after the last. */
    synchronized @Nullable Piece take() throws IOException {
        while (queue.isEmpty() && !closed && !isAborted()) {
            await(Long.MAX_VALUE);
        }
        check();
        Piece piece = queue.poll();
        queuedBlocks -= piece == null ? 0 : piece.blocks.size();
        if (full && queuedBlocks <= fullBlocks / 4) {
            makeRoom();
        }
        return piece;
    }

    synchronized void recycle(List<ByteBuf> blocks) {
        for (ByteBuf block : blocks) {
            if (isAborted()) {
                block.release();
            } else {
                spares.push(block.clear());
            }
        }
    }

    synchronized void awaitRoom() {
        while (full) {
            await(Long.MAX_VALUE);
        }
    }

    /** An abort cuts it short. */
    synchronized void sleep(long nanos) throws IOException {
        for (long end = System.nanoTime() + nanos; end - System.nanoTime() > 0 && !isAborted(); ) {
            await(end - System.nanoTime());
        }
        check();
    }

    /** Throws the cause of an abort. */
    void check() throws IOException {
        switch (failure) {
            case null -> {}
            case IOException problem -> throw problem;
            case CancellationException cancelled -> throw cancelled;
            case Throwable fault -> throw new IOException(fault.toString(), fault);
        }
    }

    /** Netty's pool never shrinks. But a second kind of buffer would have the JIT compile the network's paths anew. */
    private ByteBuf newBlock() {
        return blocksMade++ < POOLED_BLOCKS
                ? ByteBufAllocator.DEFAULT.directBuffer(BLOCK_BYTES)
                : Unpooled.directBuffer(BLOCK_BYTES);
    }

    private synchronized void makeRoom() {
        full = false;
        notifyAll();
        whenRoomy.run();
    }

    private synchronized void await(long nanos) {
        try {
            NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException interrupted) {
            abort(interrupted);
        }
    }
}
