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
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A node's {@code cluster-config-file}, which only one server may use. An embedded server with no directory has none. */
final class ClusterFile {
    private final Server server;
    private final Disk disk;
    private final @Nullable Path path;
    private @Nullable Closeable lock;

    ClusterFile(Server server) {
        this.server = server;
        disk = server.disk();
        path = server.config().keepsFiles() ? server.config().file(Settings.CLUSTER.configFile) : null;
    }

    /** Throws {@link ConfigException} if the file is taken or damaged. */
    Topology open(RandomGenerator random) {
        try {
            String text = path == null ? "" : lockAndRead(path);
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

    void save(Topology topology) throws IOException {
        if (path != null) {
            byte[] text = NodesFile.write(topology, isTls()).getBytes(UTF_8);
            disk.replace(path, beside(path, ".tmp"), file -> file.writeFully(text, 0, text.length));
        }
    }

    void close() {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            server.log().log(System.Logger.Level.WARNING, "Could not unlock " + path + ": " + e.getMessage());
        }
    }

    private String lockAndRead(Path file) throws IOException {
        lock = disk.tryLock(beside(file, ".lock"), false);
        if (lock == null) {
            throw new IOException("it is already used by a different node");
        }
        if (!disk.exists(file)) {
            return "";
        }
        try (DiskFile opened = disk.openToRead(file)) {
            return new String(Channels.newInputStream(opened).readAllBytes(), UTF_8);
        }
    }

    private boolean isTls() {
        return server.config().get(Settings.TLS.cluster);
    }

    private static Path beside(Path file, String suffix) {
        return file.resolveSibling(file.getFileName() + suffix);
    }
}
