package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.commands.Server;
import dev.cinnabar.disk.DiskFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Syncs a growing file on another thread now and then, so that the disk works while the rest is written, and the
 * same few pages of the system's cache serve for all of it. */
final class EarlySync implements AutoCloseable {
    private static final long BYTES_BETWEEN_SYNCS = 16 << 20;

    private final Server server;
    private final Path path;
    private final DiskFile file;
    private CompletableFuture<@Nullable IOException> last = CompletableFuture.completedFuture(null);
    private long syncedBytes;

    EarlySync(Server server, Path path, DiskFile file) {
        this.path = path;
        this.server = server;
        this.file = file;
    }

    void reached(long bytes) throws IOException {
        if (bytes - syncedBytes >= BYTES_BETWEEN_SYNCS && last.isDone()) {
            close();
            syncedBytes = bytes;
            last = CompletableFuture.supplyAsync(
                    () -> sync(bytes), task -> server.lifetime().startThread("cinnabar-sync", task));
        }
    }

    /** Waits for the last sync. The system reports a lost write only once, so its failure must not be dropped. */
    @Override
    public void close() throws IOException {
        IOException failure = last.join();
        if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    private @Nullable IOException sync(long bytes) {
        try {
            file.sync();
            server.disk().uncache(path, bytes);
            return null;
        } catch (IOException failure) {
            return failure;
        }
    }
}
