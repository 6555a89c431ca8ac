package dev.cinnabar.app.proxy.statistics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cinnabar.config.ConfigException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** Sends the JSON to whoever connects, unasked, and hangs up, as twemproxy does. */
public final class StatisticsPort implements AutoCloseable {
    private static final int MOST_READERS = 64;
    private static final long PATIENCE_SECONDS = 10;
    private static final long ACCEPT_PAUSE_NANOS = MILLISECONDS.toNanos(500);

    private final Statistics statistics;
    private final ServerSocket listener;
    private final Semaphore places = new Semaphore(MOST_READERS);

    /** Throws {@link ConfigException} if it cannot listen. */
    public StatisticsPort(String host, int port, Statistics statistics) {
        this.statistics = statistics;
        try {
            listener = new ServerSocket(port, 0, InetAddress.getByName(host));
        } catch (IOException e) {
            throw new ConfigException("Could not serve statistics on " + host + ":" + port, e);
        }
        Thread.ofPlatform().daemon().name("cinnabar-proxy-statistics").start(this::accept);
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void accept() {
        while (!listener.isClosed()) {
            places.acquireUninterruptibly();
            try {
                Socket reader = listener.accept();
                Thread.startVirtualThread(() -> serve(reader));
            } catch (IOException outOfDescriptors) {
                places.release();
                LockSupport.parkNanos(ACCEPT_PAUSE_NANOS);
            }
        }
    }

    /**
     * What the reader sends, such as an HTTP request, is read too: closing over unread bytes would reset the connection, and
     * lose the end of the JSON. The interruption closes the socket of a reader that stalls.
     */
    private void serve(Socket reader) {
        Future<?> deadline = CompletableFuture.runAsync(
                Thread.currentThread()::interrupt, CompletableFuture.delayedExecutor(PATIENCE_SECONDS, SECONDS));
        try (reader) {
            reader.getOutputStream().write(statistics.toJson().getBytes(UTF_8));
            reader.shutdownOutput();
            reader.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException readerLeft) {
            // Nobody is there to tell.
        } finally {
            deadline.cancel(false);
            places.release();
        }
    }
}
