package dev.cinnabar.commands.server;

import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Settings;
import org.jspecify.annotations.Nullable;

/**
 * What the clients' buffers hold, and which loops they are on. Every new connection of some libraries sends INFO, so a look
 * at many clients serves for a while: a second for ten thousand. Thread-safe.
 */
final class ClientBuffers {
    private static final int CLIENTS_PER_MILLI = 10;

    @SuppressWarnings("ArrayRecordComponent") // Surveys are never compared, and their arrays never change.
    record Survey(long mostInputBytes, long mostOutputBytes, long totalBytes, int[] clientsByLoop) {}

    private @Nullable Survey latest;
    private long takenAtNanos;

    private ClientBuffers() {}

    static Survey survey(Server server) {
        return server.feature(ClientBuffers.class, _ -> new ClientBuffers()).recent(server);
    }

    private synchronized Survey recent(Server server) {
        if (latest == null
                || (System.nanoTime() - takenAtNanos) / 1_000_000
                        >= server.clients().count() / CLIENTS_PER_MILLI) {
            long mostInput = 0;
            long mostOutput = 0;
            long total = 0;
            int[] clientsByLoop = new int[server.config().get(Settings.IO_THREADS)];
            for (Client client : server.clients().all()) {
                mostInput = Math.max(mostInput, client.link().queryBytes());
                mostOutput = Math.max(mostOutput, client.link().outputBytes());
                total += client.isReplica()
                        ? 0
                        : Math.max(0, client.memoryBytes() - client.link().lentOutputBytes());
                clientsByLoop[client.link().loopIndex()]++;
            }
            latest = new Survey(mostInput, mostOutput, total, clientsByLoop);
            takenAtNanos = System.nanoTime();
        }
        return latest;
    }
}
