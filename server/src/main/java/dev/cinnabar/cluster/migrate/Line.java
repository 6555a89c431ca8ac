package dev.cinnabar.cluster.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cinnabar.commands.Lifetime;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.LineReader;
import dev.cinnabar.net.SocketThread;
import dev.cinnabar.net.Wire;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A connection on which a command waits for one-line replies. The socket itself is another thread's. */
final class Line implements Wire.Listener {
    static final long NO_DATABASE = Long.MIN_VALUE;
    private static final long GLANCE_MILLIS = 20;

    long database = NO_DATABASE;
    long lastUsedMillis;

    private final SocketThread thread;
    private final Lifetime lifetime;

    private volatile long unsentBytes;
    private volatile boolean connected;

    // The monitor guards these, so that all the replies of one read wake the command once.
    private final Queue<String> replies = new ArrayDeque<>();
    private boolean ended;

    // The socket's thread owns these.
    private final LineReader reader = new LineReader();
    private @Nullable Wire wire;
    private long repliesOwed;

    Line(SocketThread thread, Lifetime lifetime, Address address) {
        this.thread = thread;
        this.lifetime = lifetime;
        thread.execute(() -> wire = thread.dialer().dial(address, this));
    }

    void send(List<byte[]> pieces, int requests) {
        thread.execute(() -> {
            repliesOwed += requests;
            pieces.forEach(requireNonNull(wire)::send);
        });
    }

    /** The time limit is on a silence in which nothing could be sent either. */
    String awaitReply(long limitMillis) throws IOException {
        long unsentBefore = unsentBytes;
        long since = System.nanoTime();
        for (long silence = 0; silence < limitMillis; silence = NANOSECONDS.toMillis(System.nanoTime() - since)) {
            String reply = poll(Math.min(GLANCE_MILLIS, limitMillis - silence));
            if (reply != null) {
                return reply;
            } else if (unsentBytes != unsentBefore) {
                unsentBefore = unsentBytes;
                since = System.nanoTime();
            }
            thread.execute(() -> unsentBytes = requireNonNull(wire).unsentBytes());
        }
        throw new SocketTimeoutException();
    }

    boolean hasSentAll() {
        return connected && unsentBytes == 0;
    }

    void close() {
        thread.execute(() -> requireNonNull(wire).close());
    }

    @Override
    public void connected() {
        connected = true;
    }

    @Override
    public synchronized void received(ByteBuffer data) {
        for (String reply = reader.next(data); reply != null; reply = reader.next(data)) {
            if (--repliesOwed < 0) {
                requireNonNull(wire).close();
                closed("a reply came that nobody had asked for");
                return;
            }
            replies.add(reply);
        }
        notifyAll();
    }

    @Override
    public synchronized void closed(String reason) {
        ended = true;
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is its caller.
    private synchronized @Nullable String poll(long millis) throws IOException {
        lifetime.requireRunning();
        try {
            if (replies.isEmpty() && !ended) {
                wait(millis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the loop was interrupted");
        }
        if (replies.isEmpty() && ended) {
            throw new IOException("the connection has ended");
        }
        return replies.poll();
    }
}
