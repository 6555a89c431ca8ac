package dev.cinnabar.cluster.moves;

import dev.cinnabar.commands.Server;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.net.Requests;
import dev.cinnabar.persistence.aof.CommandBase;
import dev.cinnabar.persistence.snapshots.Snapshot;
import dev.cinnabar.persistence.snapshots.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a snapshot of the moving slots, as commands, from a thread of its own. The snapshot goes to a temporary file first,
 * so that it never waits for the receiver.
 */
final class Shipment {
    private final Server server;
    private final Outlet outlet;
    private final Path path;
    private final Snapshot snapshot;
    private final long silenceLimitMillis;
    private volatile boolean sent;
    private volatile @Nullable String problem;

    Shipment(Move move, Outlet outlet, Snapshot.Cut atCut) {
        this.outlet = outlet;
        server = move.server;
        silenceLimitMillis = move.silenceLimitMillis();
        path = server.config().scratchDirectory().resolve("temp-slots-" + UUID.randomUUID() + ".rdb");
        snapshot = new Snapshot(path).onlyStripes(move.slots::contains).atCut(atCut);
    }

    void start() {
        server.lifetime().startThread("cinnabar-slots", this::run);
    }

    boolean isSent() {
        return sent;
    }

    @Nullable
    String problem() {
        return problem;
    }

    void cancel() {
        snapshot.cancel();
        outlet.close();
    }

    private void run() {
        try (DiskFile file = server.disk().createNameless(path)) {
            Snapshots.of(server).take(snapshot.streamedTo(file));
            awaitSnapshot();
            file.position(0);
            CommandBase.convert(file, this::send, () -> {});
            sent = true;
            outlet.send(Requests.of("CLUSTER", "SYNCSLOTS", "SNAPSHOT-EOF"));
        } catch (IOException | ExecutionException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            problem = "The snapshot could not be sent: " + e;
        }
    }

    /** An empty line each second shows that the source is alive. */
    private void awaitSnapshot() throws ExecutionException, InterruptedException {
        while (true) {
            try {
                snapshot.result().get(1, TimeUnit.SECONDS);
                return;
            } catch (TimeoutException notYet) {
                outlet.send(Requests.raw("\n"));
            }
        }
    }

    private void send(byte[] bytes, int offset, int length) throws IOException {
        try {
            outlet.awaitRoom(silenceLimitMillis);
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
        outlet.send(Arrays.copyOfRange(bytes, offset, offset + length));
    }
}
