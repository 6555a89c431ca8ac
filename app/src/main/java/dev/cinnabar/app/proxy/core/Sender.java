package dev.cinnabar.app.proxy.core;

import dev.cinnabar.engine.ArrayPool;
import dev.cinnabar.engine.Output;
import io.netty.channel.Channel;

/** Gathers what goes to one socket in a turn, so that it costs one system call. */
public final class Sender {
    private static final int PIECE_BYTES = 32 * 1024;

    private final Output output;
    private final Buffer gathered;

    Sender(Channel channel, ArrayPool arrays) {
        output = new Output(channel);
        gathered = new Buffer(arrays);
    }

    public void add(Buffer bytes) {
        if (gathered.size() > PIECE_BYTES - bytes.size()) {
            handOver();
        }
        if (bytes.size() >= PIECE_BYTES) {
            output.write(bytes.array(), bytes.size());
        } else {
            gathered.add(bytes);
        }
    }

    /** For a few bytes. */
    public void add(byte[] bytes, int offset, int length) {
        if (gathered.size() > PIECE_BYTES - length) {
            handOver();
        }
        gathered.add(bytes, offset, length);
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
            output.write(gathered.array(), gathered.size());
            gathered.clear();
        }
    }
}
