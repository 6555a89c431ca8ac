package dev.cinnabar.persistence.aof;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** Ranges of files. */
final class FileBytes {
    static final int CHUNK_BYTES = 256 * 1024;

    private FileBytes() {}

    static long size(Disk disk, List<Path> paths) throws IOException {
        long total = 0;
        for (Path path : paths) {
            try (DiskFile file = disk.openToRead(path)) {
                total += file.size();
            }
        }
        return total;
    }

    /** Up to so many of the file's first bytes. */
    static byte[] head(DiskFile file, int most) throws IOException {
        return read(file, 0, Math.min(most, file.size()));
    }

    static byte[] read(DiskFile file, long from, long to) throws IOException {
        byte[] bytes = new byte[Math.toIntExact(to - from)];
        read(file, from, bytes, 0, bytes.length);
        return bytes;
    }

    static void read(DiskFile file, long from, byte[] target, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int count = file.read(
                    ByteBuffer.wrap(target, offset + done, Math.min(length - done, CHUNK_BYTES)), from + done);
            if (count < 0) {
                throw new EOFException("the file shrank while it was being read");
            }
            done += count;
        }
    }

    /** Cuts a file short, once a durable copy holds its bytes from {@code copyFrom} on. Returns the copy. */
    static Path cut(Disk disk, Path path, long size, long copyFrom, String copySuffix) throws IOException {
        String name = path.getFileName() + copySuffix;
        Path copy = path.resolveSibling(name);
        for (int number = 2; disk.exists(copy); number++) {
            copy = path.resolveSibling(name + "-" + number);
        }
        try (DiskFile file = disk.openToAppend(path)) {
            disk.replace(copy, Layout.temporary(copy), target -> {
                for (long at = copyFrom; at < file.size(); at += CHUNK_BYTES) {
                    byte[] chunk = read(file, at, Math.min(at + CHUNK_BYTES, file.size()));
                    target.writeFully(chunk, 0, chunk.length);
                }
            });
            file.truncate(size);
            file.sync();
        }
        return copy;
    }
}
