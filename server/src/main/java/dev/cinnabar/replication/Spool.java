package dev.cinnabar.replication;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A stream of bytes with one writer and any number of readers, none of whom waits for another or for the disk.
 *
 * <pre>
 * first                  firstInMemory                  last
 *   chunk ──> chunk ──>  chunk ──> chunk ──> chunk ──> chunk
 *   in slots of a file   off the heap
 * </pre>
 *
 * <p>A chunk is kept until every cursor has passed it, so a spool holds nothing once its last cursor has closed. The disk
 * thread moves the chunks that lie further back than the memory limit to the file, up to the disk limit. Past that,
 * memory grows, and the owner must close the slowest cursor.
 *
 * <p>Thread-safe. The monitor is never held during file I/O or a callback.
 */
final class Spool {
    private static final int MOST_SPARES = 8;
    private static final int NO_SLOT = -1;

    /** The executor has one thread. A spool without an opener stays in memory. */
    record Storage(
            ByteBufAllocator allocator, int chunkBytes, Executor diskThread, SpillFile.@Nullable Opener opener) {}

    private static final class Chunk {
        final long start;
        int length;
        int slot = NO_SLOT;

        @Nullable
        ByteBuf bytes;

        @Nullable
        Chunk next;

        Chunk(long start) {
            this.start = start;
        }

        long end() {
            return start + length;
        }
    }

    private final Storage storage;
    private final SpillFile file;
    private final List<Cursor> cursors = new ArrayList<>();
    private final Deque<ByteBuf> spares = new ArrayDeque<>();
    private Chunk first;
    private Chunk firstInMemory;
    private Chunk last;
    private long memoryLimit = Long.MAX_VALUE;
    private long diskLimit;
    private boolean spilling;

    Spool(Storage storage, long start) {
        this.storage = storage;
        file = new SpillFile(storage.opener, storage.chunkBytes);
        first = new Chunk(start);
        firstInMemory = first;
        last = first;
    }

    synchronized void setLimits(long memoryBytes, long diskBytes) {
        memoryLimit = memoryBytes;
        diskLimit = diskBytes;
        if (memoryFrom(firstInMemory.end()) < memoryLimit) {
            file.allowRetry(); // The disk may have room again by the next time.
        }
        spillIfDue();
    }

    synchronized long end() {
        return last.end();
    }

    /** How many of the bytes from this position on are in memory. */
    synchronized long memoryFrom(long position) {
        return end() - Math.max(position, firstInMemory.start);
    }

    synchronized long memoryBytes() {
        return memoryFrom(first.start);
    }

    synchronized long diskBytes() {
        return firstInMemory.start - first.start;
    }

    /** Whether memory is being freed by moving it to disk. */
    synchronized boolean isSpilling() {
        return spilling;
    }

    /**
     * Reads from a position that another cursor has not passed yet, or from the start of a new spool.
     *
     * @param whenFetched called on the disk thread when a read that gave nothing is worth trying again
     */
    synchronized Cursor open(long position, Runnable whenFetched) {
        Cursor cursor = new Cursor(whenFetched);
        cursors.add(cursor);
        cursor.skipTo(position);
        return cursor;
    }

    synchronized void append(ByteBuffer data) {
        while (data.hasRemaining() && !cursors.isEmpty()) {
            if (last.bytes == null || last.length == storage.chunkBytes) {
                startChunk().bytes = spares.isEmpty() ? storage.allocator.buffer(storage.chunkBytes) : spares.pop();
            }
            int length = Math.min(data.remaining(), storage.chunkBytes - last.length);
            int limit = data.limit();
            requireNonNull(last.bytes).setBytes(last.length, data.limit(data.position() + length));
            data.limit(limit);
            last.length += length;
        }
        spillIfDue();
    }

    /** For a writer that may wait, and should not outrun the disk. */
    synchronized void awaitDisk() throws InterruptedIOException {
        try {
            while (spilling && memoryBytes() / 2 > memoryLimit) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    /** Takes back what follows the position, which no open cursor has passed. */
    synchronized void truncate(long position) {
        Chunk kept = first;
        while (kept.next != null && kept.end() <= position) {
            kept = kept.next;
        }
        for (Chunk dropped = kept.next; dropped != null; dropped = dropped.next) {
            free(dropped);
        }
        kept.length = (int) (position - kept.start);
        last = kept;
        startChunk();
        if (firstInMemory.start > kept.start) {
            firstInMemory = last;
        }
    }

    private Chunk startChunk() {
        last.next = new Chunk(last.end());
        last = last.next;
        return last;
    }

    private void dropPassedChunks() {
        long slowest = Long.MAX_VALUE;
        for (int i = 0; i < cursors.size(); i++) {
            slowest = Math.min(slowest, cursors.get(i).chunk.start);
        }
        while (first.next != null && first.start < slowest) {
            Chunk passed = first;
            first = requireNonNull(passed.next);
            passed.next = null; // Dead in the old generation, it would pull all later chunks there.
            if (passed.equals(firstInMemory)) {
                firstInMemory = first;
            }
            free(passed);
        }
    }

    private void free(Chunk chunk) {
        freeMemory(chunk);
        if (chunk.slot != NO_SLOT) {
            freeSlot(chunk.slot);
            chunk.slot = NO_SLOT;
        }
    }

    private void freeMemory(Chunk chunk) {
        ByteBuf bytes = chunk.bytes;
        chunk.bytes = null;
        if (bytes != null && bytes.refCnt() == 1 && spares.size() < MOST_SPARES && !cursors.isEmpty()) {
            spares.push(bytes);
        } else if (bytes != null) {
            bytes.release();
        }
    }

    private void freeSlot(int slot) {
        if (file.free(slot)) {
            storage.diskThread.execute(file::closeIfUnused);
        }
    }

    private void spillIfDue() {
        while (firstInMemory.bytes == null && firstInMemory.next != null) {
            firstInMemory = firstInMemory.next;
        }
        if (!spilling
                && memoryFrom(firstInMemory.end()) >= memoryLimit
                && firstInMemory.next != null
                && diskBytes() + storage.chunkBytes <= diskLimit
                && file.isUsable()) {
            spilling = true;
            Chunk chunk = firstInMemory;
            ByteBuf bytes = requireNonNull(chunk.bytes).retainedSlice(0, chunk.length);
            int slot = file.reserve();
            storage.diskThread.execute(() -> spilled(chunk, bytes, slot, file.write(slot, bytes)));
        }
    }

    private synchronized void spilled(Chunk chunk, ByteBuf bytes, int slot, boolean written) {
        bytes.release();
        if (written && chunk.bytes != null) {
            chunk.slot = slot;
            freeMemory(chunk);
        } else {
            freeSlot(slot);
        }
        spilling = false;
        spillIfDue();
        notifyAll();
    }

    /** One reader's place. */
    final class Cursor {
        private final Runnable whenFetched;
        private Chunk chunk = first;
        private long position;
        private boolean fetching;
        private @Nullable Chunk fetched;
        private byte[] fetchedBytes = {};
        private @Nullable IOException failure;

        private Cursor(Runnable whenFetched) {
            this.whenFetched = whenFetched;
        }

        Spool spool() {
            return Spool.this;
        }

        long position() {
            synchronized (Spool.this) {
                return position;
            }
        }

        /** Returns how many bytes it gave: 0 at the end, once closed, and while they are being fetched from disk. */
        int read(byte[] target, int offset, int most) throws IOException {
            synchronized (Spool.this) {
                if (failure != null) {
                    throw failure;
                }
                if (!cursors.contains(this)) {
                    return 0;
                }
                skipTo(position);
                int from = (int) (position - chunk.start);
                int length = Math.min(most, chunk.length - from);
                if (length <= 0) {
                    return 0;
                } else if (chunk.bytes != null) {
                    chunk.bytes.getBytes(from, target, offset, length);
                } else if (chunk.equals(fetched)) {
                    System.arraycopy(fetchedBytes, from, target, offset, length);
                } else {
                    startFetch();
                    return 0;
                }
                position += length;
                return length;
            }
        }

        /** Never goes back. */
        void skipTo(long target) {
            synchronized (Spool.this) {
                position = Math.max(position, target);
                while (chunk.next != null && chunk.end() <= position) {
                    chunk = chunk.next;
                }
                dropPassedChunks();
            }
        }

        void close() {
            synchronized (Spool.this) {
                cursors.remove(this);
                dropPassedChunks();
                if (cursors.isEmpty()) {
                    free(last);
                    spares.forEach(ByteBuf::release);
                    spares.clear();
                }
            }
        }

        private void startFetch() {
            if (!fetching) {
                fetching = true;
                Chunk wanted = chunk;
                int slot = chunk.slot;
                int length = chunk.length;
                storage.diskThread.execute(() -> fetch(wanted, slot, length));
            }
        }

        private void fetch(Chunk wanted, int slot, int length) {
            byte[] target = fetchedBytes.length == 0 ? new byte[storage.chunkBytes] : fetchedBytes;
            IOException problem = null;
            try {
                file.read(slot, ByteBuffer.wrap(target, 0, length));
            } catch (IOException e) {
                problem = e;
            }
            synchronized (Spool.this) {
                fetching = false;
                fetched = wanted;
                fetchedBytes = target;
                failure = problem;
            }
            whenFetched.run();
        }
    }
}
