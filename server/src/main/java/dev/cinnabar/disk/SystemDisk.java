package dev.cinnabar.disk;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cinnabar.system.FileHints;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operating system's files. */
public final class SystemDisk implements Disk {
    /** Windows cannot open a directory. It journals names itself, and its locks belong to one handle. */
    private static final boolean POSIX = File.separatorChar == '/';

    /** The JDK passes a heap buffer through a native one of the same size, which the thread then keeps. */
    private static final int MOST_BYTES_PER_WRITE = 1 << 20;

    @Override
    public DiskFile create(Path file) throws IOException {
        return new OpenFile(FileChannel.open(file, CREATE, TRUNCATE_EXISTING, READ, WRITE));
    }

    @Override
    public DiskFile openToRead(Path file) throws IOException {
        return new OpenFile(FileChannel.open(file, READ));
    }

    @Override
    public DiskFile openToAppend(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, READ, WRITE);
        try {
            return new AppendedFile(channel, Files.newOutputStream(file, APPEND));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** A file that may not be looked at counts as present, so that opening it reports why. */
    @Override
    public boolean exists(Path path) {
        return !Files.notExists(path);
    }

    @Override
    public List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        Files.createDirectories(directory);
    }

    @Override
    public void rename(Path source, Path target) throws IOException {
        Files.move(source, target, ATOMIC_MOVE);
    }

    @Override
    public void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void uncache(Path file, long bytes) {
        FileHints.uncache(file, bytes);
    }

    @Override
    public void reserve(Path file, long from, long bytes) {
        FileHints.reserve(file, from, bytes);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        if (POSIX) {
            try (FileChannel channel = FileChannel.open(directory, READ)) {
                channel.force(true);
            }
        }
    }

    /**
     * A POSIX process loses its lock on closing any descriptor of the file, as a second server in this JVM would after
     * being refused. So that one is turned away before it opens the file, by a lock on the directory that only the JVM
     * enforces.
     */
    @Override
    public @Nullable Closeable tryLock(Path file, boolean shared) throws IOException {
        if (!POSIX) {
            return tryLock(FileChannel.open(file, CREATE, READ, WRITE), 0, shared);
        }
        long place = Integer.toUnsignedLong(String.valueOf(file.getFileName()).hashCode());
        FileChannel outer = tryLock(FileChannel.open(file.resolveSibling("."), READ), place, true);
        FileChannel inner = null;
        try {
            inner = outer == null ? null : tryLock(FileChannel.open(file, CREATE, READ, WRITE), 0, shared);
            return outer == null || inner == null ? null : both(outer, inner);
        } finally {
            if (outer != null && inner == null) {
                outer.close();
            }
        }
    }

    private static Closeable both(FileChannel outer, FileChannel inner) {
        return () -> {
            try (outer) {
                inner.close();
            }
        };
    }

    /** Closes the channel unless it returns it. */
    private static @Nullable FileChannel tryLock(FileChannel channel, long place, boolean shared) throws IOException {
        boolean locked = false;
        try {
            locked = channel.tryLock(place, 1, shared) != null;
        } catch (OverlappingFileLockException heldInThisJvm) {
            return null;
        } finally {
            if (!locked) {
                channel.close();
            }
        }
        return locked ? channel : null;
    }

    private static class OpenFile implements DiskFile {
        private final FileChannel channel;

        OpenFile(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public int read(ByteBuffer target) throws IOException {
            return channel.read(target);
        }

        @Override
        public int read(ByteBuffer target, long position) throws IOException {
            return channel.read(target, position);
        }

        @Override
        public int write(ByteBuffer source) throws IOException {
            int limit = source.limit();
            try {
                return channel.write(
                        source.limit(source.position() + Math.min(source.remaining(), MOST_BYTES_PER_WRITE)));
            } finally {
                source.limit(limit);
            }
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public long position() throws IOException {
            return channel.position();
        }

        @Override
        public DiskFile position(long position) throws IOException {
            channel.position(position);
            return this;
        }

        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public DiskFile truncate(long size) throws IOException {
            channel.truncate(size);
            return this;
        }

        @Override
        public boolean isOpen() {
            return channel.isOpen();
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    /** An interrupt closes a channel that is being written, but not the stream that {@link Files} gives. */
    private static final class AppendedFile extends OpenFile {
        private final OutputStream end;
        private long size;

        AppendedFile(FileChannel channel, OutputStream end) throws IOException {
            super(channel);
            this.end = end;
            size = channel.size();
        }

        /** As a channel does, it reports a failure only to a call that has written nothing. */
        @Override
        public int write(ByteBuffer source) throws IOException {
            int length = Math.min(source.remaining(), MOST_BYTES_PER_WRITE);
            try {
                end.write(source.array(), source.arrayOffset() + source.position(), length);
            } catch (IOException failure) {
                length = (int) (size() - size);
                if (length <= 0) {
                    throw failure;
                }
            }
            size += length;
            source.position(source.position() + length);
            return length;
        }

        @Override
        public long position() {
            return size;
        }

        @Override
        public DiskFile truncate(long shorter) throws IOException {
            super.truncate(shorter);
            size = size();
            return this;
        }

        @Override
        public void close() throws IOException {
            try (end) {
                super.close();
            }
        }
    }
}
