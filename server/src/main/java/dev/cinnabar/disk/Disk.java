package dev.cinnabar.disk;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All file I/O of persistence. Any thread may use it, and paths are absolute.
 *
 * <p>What a call has done outlives the process at once. It outlives a power cut only after a sync: of the file for its
 * contents, and of the directory for a name that was made, changed or removed.
 */
public interface Disk {
    /** Writes the whole of a new file. */
    interface Contents {
        void writeTo(DiskFile file) throws IOException;
    }

    /** An empty file to write and read, in place of any that has this name. */
    DiskFile create(Path file) throws IOException;

    /** An existing file, from its start. */
    DiskFile openToRead(Path file) throws IOException;

    /** An existing file, whose writes all go to its end. An interrupt does not disturb them, so any thread may write. */
    DiskFile openToAppend(Path file) throws IOException;

    boolean exists(Path path);

    List<Path> list(Path directory) throws IOException;

    /** Does nothing if it exists. */
    void createDirectory(Path directory) throws IOException;

    /** Atomic, and replaces the target. */
    void rename(Path source, Path target) throws IOException;

    /** Does nothing if there is no such file. */
    void delete(Path file) throws IOException;

    /** Hints that the first so many bytes will not be read soon. Cached, a snapshot takes as much memory as the data. */
    default void uncache(Path file, long bytes) {}

    /** Hints that the file will grow over these bytes. Its size stays as it is. */
    default void reserve(Path file, long from, long bytes) {}

    void syncDirectory(Path directory) throws IOException;

    /**
     * Locks a file that serves no other purpose, creating it if need be, until the result is closed or the process ends.
     * Returns null if it is taken. Only separate processes can share a lock.
     */
    @Nullable
    Closeable tryLock(Path file, boolean shared) throws IOException;

    /** A file that loses this name at once, so that not even a crash leaves it behind. */
    default DiskFile createNameless(Path path) throws IOException {
        DiskFile file = create(path);
        try {
            delete(path);
        } catch (IOException failure) {
            file.close();
            throw failure;
        }
        return file;
    }

    /** Whatever fails and whenever the power goes, the target is the old file or the whole new one. */
    default void replace(Path target, Path temporary, Contents contents) throws IOException {
        try {
            try (DiskFile file = create(temporary)) {
                contents.writeTo(file);
                file.sync();
            }
            renameDurably(temporary, target);
        } catch (IOException | RuntimeException failure) {
            try {
                delete(temporary);
            } catch (IOException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    /** For a file whose contents are synced. If this fails, the rename may have happened all the same. */
    default void renameDurably(Path source, Path target) throws IOException {
        rename(source, target);
        syncDirectory(requireNonNull(target.getParent()));
    }
}
