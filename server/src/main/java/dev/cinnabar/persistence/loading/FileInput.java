package dev.cinnabar.persistence.loading;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import java.io.FilterInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;

/** Reads a file once from its start, and lets the system reuse the memory of what has been read for the data. */
final class FileInput extends FilterInputStream {
    private static final long BYTES_BETWEEN_RELEASES = 32 << 20;

    private final Disk disk;
    private final Path path;
    private long readBytes;
    private long releasedBytes;

    FileInput(Disk disk, Path path, DiskFile file) {
        super(Channels.newInputStream(file));
        this.disk = disk;
        this.path = path;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = super.read(target, offset, length);
        readBytes += Math.max(0, count);
        if (readBytes - releasedBytes >= BYTES_BETWEEN_RELEASES) {
            releasedBytes = readBytes;
            disk.uncache(path, readBytes);
        }
        return count;
    }
}
