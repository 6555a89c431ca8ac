package dev.cinnabar.cluster;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Later versions of a small file, each of which takes one sync of blocks that exist already, where replacing the file takes
 * two that change the directory. For one thread at a time.
 *
 * <pre>
 * length 4, checksum 4, text    for each version, then zeros
 * </pre>
 *
 * <p>A checksum covers the version before too, and the first that of the file itself. So a torn record ends the journal, and
 * none of it counts once the file has been edited, replaced or deleted.
 */
final class Journal {
    private static final int BYTES = 256 << 10;
    private static final int HEAD_BYTES = 2 * Integer.BYTES;

    /** With fewer, it would cost more than it saves. */
    private static final int LEAST_RECORDS = 8;

    private final Disk disk;
    private final Path path;
    private @Nullable DiskFile file;

    Journal(Disk disk, Path path) {
        this.disk = disk;
        this.path = path;
    }

    /** The latest version of a file with this text. */
    byte[] latest(byte[] original) throws IOException {
        if (!disk.exists(path)) {
            return original;
        }
        byte[] latest = original;
        try (DiskFile opened = disk.openToRead(path)) {
            ByteBuffer records = ByteBuffer.wrap(Channels.newInputStream(opened).readNBytes(BYTES));
            while (records.remaining() >= HEAD_BYTES) {
                int length = records.getInt();
                int checksum = records.getInt();
                byte[] text = new byte[Math.clamp(length, 0, records.remaining())];
                records.get(text);
                if (length <= 0 || checksum != checksum(latest, text)) {
                    break;
                }
                latest = text;
            }
        }
        return latest;
    }

    boolean isOpen() {
        return file != null;
    }

    /** Returns false if there is no room, and otherwise once the version is on disk. */
    boolean add(byte[] before, byte[] text) throws IOException {
        int size = HEAD_BYTES + text.length;
        if (size > (file == null ? BYTES / LEAST_RECORDS : BYTES - file.position())) {
            return false;
        }
        if (file == null) {
            file = disk.create(path);
            file.writeFully(new byte[BYTES], 0, BYTES);
            file.position(0);
            syncDirectory();
        }
        ByteBuffer record = ByteBuffer.allocate(size).putInt(text.length).putInt(checksum(before, text));
        file.writeFully(record.put(text).array(), 0, size);
        file.sync();
        return true;
    }

    /** Once the file itself has the latest version. */
    void discard() throws IOException {
        close();
        if (disk.exists(path)) {
            disk.delete(path);
            syncDirectory(); // The file may come to have its old text again.
        }
    }

    void close() throws IOException {
        if (file != null) {
            file.close();
            file = null;
        }
    }

    private void syncDirectory() throws IOException {
        disk.syncDirectory(path.resolveSibling(".").normalize());
    }

    private static int checksum(byte[] before, byte[] text) {
        CRC32C sum = new CRC32C();
        sum.update(before);
        sum.update(text);
        return (int) sum.getValue();
    }
}
