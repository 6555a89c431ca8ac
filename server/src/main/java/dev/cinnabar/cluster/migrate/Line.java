package dev.cinnabar.cluster.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cinnabar.commands.Lifetime;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.LineReader;
import dev.cinnabar.net.SocketThread;
import dev.cinnabar.net.Wire;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A connection on which a command waits for one-line replies. The socket itself is another thread's. */
final class Line implements Wire.Listener {
    static final long NO_DATABASE = Long.MIN_VALUE;
    private static final long GLANCE_MILLIS = 20;

    /** One without text marks the connection's end. */
    private record Answer(@Nullable String text) {}

    long database = NO_DATABASE;
    long lastUsedMillis;

    private final SocketThread thread;
    private final Lifetime lifetime;
    private final BlockingQueue<Answer> replies = new LinkedBlockingQueue<>();

    private volatile long unsentBytes;
    private volatile boolean connected;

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
            Answer answer = poll(Math.min(GLANCE_MILLIS, limitMillis - silence));
            if (answer != null && answer.text != null) {
                return answer.text;
            } else if (answer != null) {
                throw new IOException("the connection has ended");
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
    public void received(ByteBuffer data) {
        for (String reply = reader.next(data); reply != null; reply = reader.next(data)) {
            if (--repliesOwed < 0) {
                requireNonNull(wire).close();
                closed("a reply came that nobody had asked for");
                return;
            }
            replies.add(new Answer(reply));
        }
    }

    @Override
    public void closed(String reason) {
        replies.add(new Answer(null));
    }

    private @Nullable Answer poll(long millis) {
        try {
            if (!lifetime.isOver()) {
                return replies.poll(millis, MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new CancellationException("the server is stopping");
    }
}
