package dev.cinnabar.app.proxy.core;

import dev.cinnabar.engine.Output;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.List;

/** Gathers what goes to one socket in a turn, so that it costs one system call. */
public final class Sender {
    private static final int PIECE_BYTES = 32 * 1024;

    private final Channel channel;
    private final Loop loop;
    private final Output output;
    private final Buffer gathered;

    Sender(Channel channel, Loop loop) {
        this.channel = channel;
        this.loop = loop;
        output = new Output(channel);
        gathered = new Buffer(loop.arrays());
    }

    public void add(Buffer bytes) {
        if (bytes.hasRope()) {
            handOver();
            share(bytes.rope());
            add(bytes.tail(), 0, bytes.size() - bytes.rope().size());
        } else {
            add(bytes.array(), 0, bytes.size());
        }
    }

    public void add(byte[] bytes, int offset, int length) {
        if (gathered.size() > PIECE_BYTES - length) {
            handOver();
        }
        if (length >= PIECE_BYTES && offset == 0) {
            write(bytes, length);
        } else {
            gathered.add(bytes, offset, length);
        }
    }

    /** What has left the gathering, and the socket has not taken. */
    long backlogBytes() {
        return output.pendingBytes();
    }

    void flush() {
        handOver();
        output.flush();
    }

    /** Flushes, and runs the action once all has gone out or the socket has closed. */
    void whenDrained(Runnable action) {
        handOver();
        output.whenDrained(action);
        output.flush();
    }

    private void handOver() {
        if (gathered.size() > 0) {
            write(gathered.array(), gathered.size());
            gathered.clear();
        }
    }

    private void write(byte[] bytes, int length) {
        output.write(bytes, length);
        loop.countBuffered(length);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline as an exception.
    private void share(Rope rope) {
        loop.countBuffered(rope.size());
        List<ByteBuf> pieces = rope.pieces();
        for (int i = 0; i < pieces.size(); i++) {
            channel.write(pieces.get(i).retainedSlice(), channel.voidPromise());
        }
    }
}
