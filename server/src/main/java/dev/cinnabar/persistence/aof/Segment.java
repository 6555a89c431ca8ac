package dev.cinnabar.persistence.aof;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An increment that is being written. The {@link Appender}'s monitor guards it, except that any thread may sync it. */
final class Segment {
    private static final int RESERVED_BYTES = 1 << 20;

    private final Disk disk;
    private final Path path;
    private final DiskFile file;
    private long size;
    private long reservedEnd;

    /** Up to here it holds whole units. */
    private long wholeSize;

    private @Nullable IOException syncFailure;

    /** @param path where it is once the manifest names it */
    Segment(Disk disk, Path path, DiskFile file) throws IOException {
        this.disk = disk;
        this.path = path;
        this.file = file;
        size = file.position();
        wholeSize = size;
    }

    long size() {
        return size;
    }

    /** After a failure, the buffer has what was not written. */
    void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            size += file.write(bytes);
        }
    }

    void markWhole() {
        wholeSize = size;
    }

    long partialBytes() {
        return size - wholeSize;
    }

    byte[] readPartial() throws IOException {
        return FileBytes.read(file, wholeSize, size);
    }

    /** So that a start on a full disk finds nothing to repair. */
    void dropPartial() throws IOException {
        if (size > wholeSize) {
            file.truncate(wholeSize);
            size = wholeSize;
        }
    }

    /** The system reports lost bytes only once, so a failure is for good. */
    synchronized void sync() throws IOException {
        if (syncFailure != null) {
            throw syncFailure;
        }
        if (size > reservedEnd) { // A sync is quicker if it has no blocks to allocate. An old size does no harm.
            reservedEnd = size + RESERVED_BYTES;
            disk.reserve(path, size, RESERVED_BYTES);
        }
        try {
            file.sync();
        } catch (IOException failure) {
            syncFailure = failure;
            throw failure;
        }
    }

    void close() {
        try {
            file.close();
        } catch (IOException ignored) {
            // Whatever counted on it has synced it.
        }
    }
}
