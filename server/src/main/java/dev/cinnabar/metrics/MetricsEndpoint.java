package dev.cinnabar.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code /metrics} as {@code metrics-port} and {@code metrics-bind} say. It uses no event loop, so it answers while
 * they are held up. Thread-safe.
 */
public final class MetricsEndpoint implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";
    private static final int NO_BODY = -1;

    private final Server server;

    /** Held while the server's memory is read, which must end before that is freed. */
    private final Object reading = new Object();

    private boolean closed;
    private @Nullable HttpServer http;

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
        if (port == 0) {
            return;
        }
        try {
            http = HttpServer.create(new InetSocketAddress(host, port), 0, "/", this::answer);
        } catch (IOException e) {
            throw new ConfigException("Could not serve metrics on " + host + ":" + port, e);
        }
        http.setExecutor(exchange -> Thread.startVirtualThread(() -> runWithDeadline(exchange)));
        http.start();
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
            http.stop(0);
            http = null;
        }
    }

    /** The interruption closes the socket of a client that stalls. */
    private static void runWithDeadline(Runnable exchange) {
        Thread worker = Thread.startVirtualThread(exchange);
        try {
            worker.join(PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        worker.interrupt();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!exchange.getRequestURI().getPath().equals("/metrics")) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_NOT_FOUND, NO_BODY);
            } else if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_BAD_METHOD, NO_BODY);
            } else {
                byte[] body = scrape().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", CONTENT_TYPE);
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
                exchange.getResponseBody().write(body);
            }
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
