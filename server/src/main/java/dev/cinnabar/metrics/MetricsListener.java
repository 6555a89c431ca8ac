package dev.cinnabar.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.cinnabar.config.ConfigException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Serves {@code /metrics} over HTTP, on threads of its own. */
public final class MetricsListener implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";
    private static final int NO_BODY = -1;

    /** Gives the text of an {@link Exposition}, on any thread. */
    public interface Source {
        String scrape() throws IOException;
    }

    private final Source source;
    private final HttpServer http;

    /** Throws {@link ConfigException} if it cannot listen. */
    public MetricsListener(String host, int port, Source source) {
        this.source = source;
        try {
            http = HttpServer.create(new InetSocketAddress(host, port), 0, "/", this::answer);
        } catch (IOException e) {
            throw new ConfigException("Could not serve metrics on " + host + ":" + port, e);
        }
        http.setExecutor(exchange -> Thread.startVirtualThread(() -> runWithDeadline(exchange)));
        // Its thread must not keep a host program alive, and is a daemon only if its starter is, as virtual threads
        // are.
        CompletableFuture.runAsync(http::start, Thread::startVirtualThread).join();
    }

    @Override
    public void close() {
        http.stop(0);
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
                byte[] body = source.scrape().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", CONTENT_TYPE);
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
