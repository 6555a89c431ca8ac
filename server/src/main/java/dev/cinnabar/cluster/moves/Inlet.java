package dev.cinnabar.cluster.moves;

import dev.cinnabar.net.Address;
import dev.cinnabar.net.Dialer;
import dev.cinnabar.net.LineReader;
import dev.cinnabar.net.Wire;
import dev.cinnabar.resp.Arguments;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A connection to the source of a move: some requests, one at a time, and then commands the other way. Of the first loop. */
final class Inlet implements Wire.Listener {
    private final Wire wire;
    private final Queue<byte[]> requests;
    private final String lastReply;
    private final int roomBytes;
    private final Runnable onNews;
    private final LineReader lines = new LineReader();
    private final RequestQueue commands = new RequestQueue();
    private boolean greeted;
    private boolean heard;
    private long offset;
    private @Nullable String end;

    /**
     * @param lastReply the answer to the last request; the others get OK
     * @param roomBytes beyond so many bytes of commands that wait, reading pauses
     */
    Inlet(Dialer dialer, Address source, List<byte[]> requests, String lastReply, int roomBytes, Runnable onNews) {
        this.requests = new ArrayDeque<>(requests);
        this.lastReply = lastReply;
        this.roomBytes = roomBytes;
        this.onNews = onNews;
        wire = dialer.dial(source, this);
        wire.send(this.requests.remove());
    }

    boolean isGreeted() {
        return greeted;
    }

    /** Whether anything has arrived since the last call. */
    boolean takeHeard() {
        boolean was = heard;
        heard = false;
        return was;
    }

    /** How many bytes of commands have been taken. */
    long offset() {
        return offset;
    }

    /** Returns false if no command is there yet, and throws if none will come. */
    boolean next(Arguments words) throws ProtocolException {
        if (commands.next(words)) {
            offset += commands.lastLength();
            return true;
        }
        requireOpen();
        wire.setReading(true);
        return false;
    }

    void requireOpen() throws ProtocolException {
        if (end != null) {
            throw new ProtocolException(end);
        }
    }

    void send(byte[] request) {
        wire.send(request);
    }

    void close() {
        wire.close();
    }

    @Override
    public void received(ByteBuffer data) {
        heard = true;
        try {
            while (!greeted && data.hasRemaining()) {
                hear(lines.next(data));
            }
            commands.add(data);
            if (commands.size() > roomBytes) {
                wire.setReading(false);
            }
            onNews.run();
        } catch (ProtocolException | OutOfMemoryError e) {
            wire.close();
            closed(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void closed(String reason) {
        end = reason;
        onNews.run();
    }

    private void hear(@Nullable String reply) throws ProtocolException {
        if (reply == null || reply.isEmpty()) {
            return;
        } else if (!reply.equals(requests.isEmpty() ? lastReply : "+OK")) {
            throw new ProtocolException("The source refused, or cannot move slots atomically: " + reply);
        }
        greeted = requests.isEmpty();
        if (!greeted) {
            wire.send(requests.remove());
        }
    }
}
