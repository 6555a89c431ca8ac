package dev.cinnabar.replication;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The snapshot of a full sync, which is read while it is still being written. Thread-safe. */
final class Payload {
    private static final long MEMORY_BYTES = 16 << 20;
    private static final long PACED_BYTES = 1 << 20;

    private final Spool spool;
    private final Runnable whenRoomy;
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private volatile boolean finished;
    private volatile boolean pacedByReader;
    private volatile boolean congested;

    /** @param whenRoomy is called, on any thread, when a reader has ended a congestion */
    Payload(Spool spool, Runnable whenRoomy) {
        this.spool = spool;
        this.whenRoomy = whenRoomy;
        spool.setLimits(MEMORY_BYTES, Long.MAX_VALUE);
    }

    Spool spool() {
        return spool;
    }

    /** The watcher is called, on any thread, whenever there may be more to read. */
    Spool.Cursor open(Runnable watcher) {
        watchers.add(watcher);
        return spool.open(0, watcher);
    }

    void append(ByteBuffer data) {
        spool.append(data);
        watchers.forEach(Runnable::run);
    }

    /** For a writer on a thread of its own, which then keeps pace with the disk. */
    WritableByteChannel asChannel() {
        return new WritableByteChannel() {
            @Override
            public int write(ByteBuffer source) throws IOException {
                int length = source.remaining();
                append(source);
                source.position(source.limit()); // With no reader left, nothing is taken.
                spool.awaitDisk();
                return length;
            }

            @Override
            public boolean isOpen() {
                return !finished;
            }

            @Override
            public void close() {
                finish();
            }
        };
    }

    void finish() {
        finished = true;
        watchers.forEach(Runnable::run);
    }

    boolean isFinished() {
        return finished;
    }

    boolean isAtEnd(Spool.Cursor cursor) {
        return finished && cursor.position() == spool.end();
    }

    /** Has the writer wait for a reader that goes through it once, so that nothing needs the disk. */
    void paceByReader() {
        pacedByReader = true;
    }

    /** Whether a writer that can hold back should. */
    boolean isCongested() {
        long bytes = spool.memoryBytes();
        congested = pacedByReader ? bytes > PACED_BYTES : bytes > 2 * MEMORY_BYTES && spool.isSpilling();
        return congested;
    }

    void noteRead() {
        if (congested && spool.memoryBytes() < PACED_BYTES / 2) {
            congested = false;
            whenRoomy.run();
        }
    }
}
