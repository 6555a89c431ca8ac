package dev.cinnabar.metrics;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code /metrics} as {@code metrics-port} and {@code metrics-bind} say. It uses no event loop, so it answers while
 * they are held up. Thread-safe.
 */
public final class MetricsEndpoint implements AutoCloseable {
    private final Server server;

    /** Held while the server's memory is read, which must end before that is freed. */
    private final Object reading = new Object();

    private boolean closed;
    private @Nullable MetricsListener http;

    public MetricsEndpoint(Server server) {
        this.server = server;
        server.config().onChange(Settings.METRICS_PORT, _ -> listen());
        server.config().onChange(Settings.METRICS_BIND, _ -> listen());
    }

    /** Follows the settings. Throws {@link ConfigException} if it cannot. */
    public synchronized void listen() {
        stopListening();
        String host = server.config().get(Settings.METRICS_BIND);
        int port = server.config().get(Settings.METRICS_PORT);
        if (port != 0) {
            http = new MetricsListener(host, port, this::scrape);
        }
    }

    @Override
    public void close() {
        stopListening();
        synchronized (reading) {
            closed = true;
        }
    }

    private synchronized void stopListening() {
        if (http != null) {
            http.close();
            http = null;
        }
    }

    private String scrape() throws IOException {
        synchronized (reading) {
            if (closed) {
                throw new IOException("the server has stopped");
            }
            return Scrape.of(server);
        }
    }
}
