package dev.cinnabar.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.cluster.bus.NodesFile;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A node's {@code cluster-config-file}, which only one server may use. An embedded server with no directory has none. In a
 * burst of changes, as resharding makes, they go to a {@link Journal}, and the file catches up at the first quiet tick. The
 * {@link Cluster}'s turn guards it.
 */
final class ClusterFile {
    private static final int SAVES_BEFORE_JOURNAL = 8;

    private interface Change {
        void make(Path file, Journal journal) throws IOException;
    }

    private final Server server;
    private final Disk disk;
    private final @Nullable Path path;
    private final @Nullable Journal journal;
    private @Nullable Closeable lock;
    private byte[] latest = {};
    private long savesInBurst;
    private boolean quiet;

    ClusterFile(Server server) {
        this.server = server;
        disk = server.disk();
        path = server.config().keepsFiles() ? server.config().file(Settings.CLUSTER.configFile) : null;
        journal = path == null ? null : new Journal(disk, beside(path, ".journal"));
    }

    /** Throws {@link ConfigException} if the file is taken or damaged. */
    Topology open(RandomGenerator random) {
        try {
            String text = path == null || journal == null ? "" : new String(journal.latest(lockAndRead(path)), UTF_8);
            Topology topology = text.isBlank() ? Topology.fresh(random) : NodesFile.read(text, isTls(), random);
            String origin = text.isBlank() ? "No cluster configuration found" : "Node configuration loaded";
            server.log().log(
                    System.Logger.Level.INFO,
                    origin + ", I'm " + topology.myself().id());
            return topology;
        } catch (IOException | IllegalArgumentException e) {
            close();
            throw new ConfigException("Cannot use the cluster configuration file " + path + ": " + e.getMessage());
        }
    }

    /** Returns once it is on disk. */
    void save(Topology topology) {
        change((file, recent) -> {
            byte[] before = latest;
            latest = NodesFile.write(topology, isTls()).getBytes(UTF_8);
            quiet = false;
            if (++savesInBurst <= SAVES_BEFORE_JOURNAL || !recent.add(before, latest)) {
                replace(file, recent);
            }
        });
    }

    void tick() {
        if (quiet) {
            catchUp();
        }
        quiet = true;
    }

    /** Brings the file itself up to date. */
    void catchUp() {
        savesInBurst = 0;
        if (journal != null && journal.isOpen()) {
            change(this::replace);
        }
    }

    void close() {
        try (Closeable _ = lock) {
            if (path != null && journal != null && journal.isOpen()) {
                journal.close();
                replace(path, journal);
            }
        } catch (IOException e) {
            server.log().log(System.Logger.Level.WARNING, "Could not close " + path + ": " + e.getMessage());
        }
    }

    /** A node that cannot remember its votes must not cast any. */
    private void change(Change change) {
        try {
            if (path != null && journal != null) {
                change.make(path, journal);
            }
        } catch (IOException e) {
            server.fail("Stopping, because the cluster configuration file cannot be written", e);
            throw new CancellationException("the server is stopping");
        }
    }

    private void replace(Path file, Journal recent) throws IOException {
        disk.replace(file, beside(file, ".tmp"), draft -> draft.writeFully(latest, 0, latest.length));
        recent.discard();
    }

    private byte[] lockAndRead(Path file) throws IOException {
        lock = disk.tryLock(beside(file, ".lock"), false);
        if (lock == null) {
            throw new IOException("it is already used by a different node");
        }
        if (!disk.exists(file)) {
            return new byte[0];
        }
        try (DiskFile opened = disk.openToRead(file)) {
            return Channels.newInputStream(opened).readAllBytes();
        }
    }

    private boolean isTls() {
        return server.config().get(Settings.TLS.cluster);
    }

    private static Path beside(Path file, String suffix) {
        return file.resolveSibling(file.getFileName() + suffix);
    }
}
