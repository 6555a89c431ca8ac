package dev.cinnabar.testing;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A disk in memory that keeps no more than {@link Disk} promises. It can fail any call, fill up, and tell what a power
 * cut would leave. A failed sync loses the bytes that it covered, as on Linux. A directory that nobody created here, such
 * as the server's own, counts as there for good.
 */
public final class SimulatedDisk implements Disk {
    public enum Step {
        CREATE,
        WRITE,
        TRUNCATE,
        SYNC,
        RENAME,
        DELETE,
        CREATE_DIRECTORY,
        SYNC_DIRECTORY
    }

    /** Hears of each change before it is made. It may throw to fail the call, or wait to stall it. */
    public interface Hook {
        void before(Step step, Path path) throws IOException;
    }

    private static final class Node {
        byte[] bytes = {};
        int size;
        byte[] synced = {};

        /** Nothing before this offset has changed since the last sync. */
        int dirtyFrom;

        Node(byte[] contents) {
            bytes = contents.clone();
            synced = contents;
            size = contents.length;
            dirtyFrom = size;
        }

        byte[] withDirtyBytes(int length, int intactUpTo) {
            byte[] result = new byte[length];
            System.arraycopy(synced, 0, result, 0, Math.min(Math.min(dirtyFrom, synced.length), length));
            System.arraycopy(bytes, dirtyFrom, result, dirtyFrom, intactUpTo - dirtyFrom);
            return result;
        }

        byte[] afterPowerCut(RandomGenerator random) {
            int reached = random.nextInt(dirtyFrom, size + 1);
            return switch (random.nextInt(4)) {
                case 0 -> withDirtyBytes(reached, reached);
                case 1 -> withDirtyBytes(size, reached);
                default -> synced;
            };
        }
    }

    private record NameChange(Path directory, Consumer<Map<Path, Node>> effect) {}

    private final Map<Path, Node> names = new TreeMap<>();
    private final Map<Path, Node> syncedNames = new HashMap<>();
    private final List<NameChange> unsyncedChanges = new ArrayList<>();
    private final Set<Path> directories = new HashSet<>();
    private final Set<Path> locks = new HashSet<>();
    private volatile Hook hook = (_, _) -> {};
    private long capacity = Long.MAX_VALUE;

    public void setHook(Hook hook) {
        this.hook = hook;
    }

    /** Writes go on until the files have grown by this much. */
    public synchronized void setFreeBytes(long bytes) {
        capacity = usedBytes() + bytes;
    }

    /** Another disk, with some of what was not synced lost: any changes of names, and the ends of files. */
    public synchronized SimulatedDisk afterPowerCut(RandomGenerator random) {
        Map<Path, Node> left = new TreeMap<>(syncedNames);
        unsyncedChanges.stream().filter(_ -> random.nextBoolean()).forEach(change -> change.effect.accept(left));
        SimulatedDisk disk = new SimulatedDisk();
        left.forEach((path, node) -> {
            if (!directories.contains(path.getParent()) || left.containsKey(path.getParent())) {
                disk.put(path, node.afterPowerCut(random));
            }
        });
        disk.directories.addAll(directories);
        return disk;
    }

    /** Makes a file that is already durable. */
    public synchronized void put(Path file, byte[] contents) {
        names.put(file, new Node(contents));
        syncedNames.put(file, names.get(file));
    }

    public synchronized byte[] contents(Path file) throws IOException {
        return Arrays.copyOf(find(file).bytes, find(file).size);
    }

    @Override
    public DiskFile create(Path file) throws IOException {
        Node node = new Node(new byte[0]);
        change(Step.CREATE, file, map -> map.put(file, node));
        return new OpenFile(file, node);
    }

    @Override
    public DiskFile openToRead(Path file) throws IOException {
        return new OpenFile(file, find(file));
    }

    @Override
    public DiskFile openToAppend(Path file) throws IOException {
        DiskFile open = openToRead(file);
        open.position(open.size());
        return open;
    }

    @Override
    public synchronized boolean exists(Path path) {
        return names.keySet().stream().anyMatch(name -> name.startsWith(path));
    }

    @Override
    public synchronized List<Path> list(Path directory) {
        return names.keySet().stream()
                .filter(name -> directory.equals(name.getParent()))
                .toList();
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        if (!exists(directory)) {
            Node node = new Node(new byte[0]);
            change(Step.CREATE_DIRECTORY, directory, map -> map.put(directory, node));
            synchronized (this) {
                directories.add(directory);
            }
        }
    }

    @Override
    public void rename(Path source, Path target) throws IOException {
        Node node = find(source);
        change(Step.RENAME, target, map -> {
            map.remove(source);
            map.put(target, node);
        });
    }

    @Override
    public void delete(Path file) throws IOException {
        change(Step.DELETE, file, map -> map.remove(file));
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        hook.before(Step.SYNC_DIRECTORY, directory);
        synchronized (this) {
            unsyncedChanges.stream()
                    .filter(change -> change.directory.equals(directory))
                    .forEach(change -> change.effect.accept(syncedNames));
            unsyncedChanges.removeIf(change -> change.directory.equals(directory));
        }
    }

    @Override
    public synchronized @Nullable Closeable tryLock(Path file, boolean shared) {
        return locks.add(file) ? () -> unlock(file) : null;
    }

    private synchronized void unlock(Path file) {
        locks.remove(file);
    }

    private void change(Step step, Path path, Consumer<Map<Path, Node>> effect) throws IOException {
        hook.before(step, path);
        synchronized (this) {
            effect.accept(names);
            unsyncedChanges.add(new NameChange(path.resolveSibling(".").normalize(), effect));
        }
    }

    private synchronized Node find(Path file) throws NoSuchFileException {
        Node node = names.get(file);
        if (node == null) {
            throw new NoSuchFileException(file.toString());
        }
        return node;
    }

    private long usedBytes() {
        return names.values().stream().mapToLong(node -> node.size).sum();
    }

    private final class OpenFile implements DiskFile {
        private final Path path;
        private final Node node;
        private long position;
        private volatile boolean open = true;

        OpenFile(Path path, Node node) {
            this.path = path;
            this.node = node;
        }

        @Override
        public int read(ByteBuffer target) {
            int count = read(target, position);
            position += Math.max(0, count);
            return count;
        }

        @Override
        public int read(ByteBuffer target, long from) {
            synchronized (SimulatedDisk.this) {
                if (from >= node.size) {
                    return -1;
                }
                int count = (int) Math.min(target.remaining(), node.size - from);
                target.put(node.bytes, (int) from, count);
                return count;
            }
        }

        @Override
        public int write(ByteBuffer source) throws IOException {
            announce(Step.WRITE);
            synchronized (SimulatedDisk.this) {
                int from = (int) position;
                long room = Math.min(capacity - usedBytes(), Integer.MAX_VALUE) + node.size - from;
                if (room <= 0) {
                    throw new IOException("No space left on device");
                }
                int count = (int) Math.min(source.remaining(), room);
                if (from + count > node.bytes.length) {
                    node.bytes = Arrays.copyOf(node.bytes, 2 * (from + count));
                }
                source.get(node.bytes, from, count);
                node.dirtyFrom = Math.min(node.dirtyFrom, from);
                node.size = Math.max(node.size, from + count);
                position += count;
                return count;
            }
        }

        @Override
        public void sync() throws IOException {
            boolean succeeded = false;
            try {
                announce(Step.SYNC);
                succeeded = true;
            } finally {
                synchronized (SimulatedDisk.this) {
                    node.synced = node.withDirtyBytes(node.size, succeeded ? node.size : node.dirtyFrom);
                    node.dirtyFrom = node.size;
                }
            }
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public DiskFile position(long wanted) {
            position = wanted;
            return this;
        }

        @Override
        public long size() {
            synchronized (SimulatedDisk.this) {
                return node.size;
            }
        }

        @Override
        public DiskFile truncate(long size) throws IOException {
            announce(Step.TRUNCATE);
            synchronized (SimulatedDisk.this) {
                node.size = (int) Math.min(node.size, size);
                node.dirtyFrom = Math.min(node.dirtyFrom, node.size);
                position = Math.min(position, size);
            }
            return this;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() {
            open = false;
        }

        private void announce(Step step) throws IOException {
            if (!open) {
                throw new ClosedChannelException();
            }
            hook.before(step, path);
        }
    }
}
