package dev.cinnabar.engine;

import dev.cinnabar.config.OutputLimits.Limit;
import dev.cinnabar.memory.Loans.Loan;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.handler.ssl.SslHandler;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.List;

/** The bytes on their way to one client, which wait off the heap, and the limits on them. */
public final class Output {
    /** With no limit set, a client's requests wait while this much is unsent, so that replies stay in the cache. */
    private static final long USUAL_BACKLOG_BYTES = 256 * 1024;

    /** The same for a client that is not reading yet. */
    private static final long MOST_BACKLOG_BYTES = 64L * 1024 * 1024;

    /** Netty's pool never shrinks, so large pieces of a longer backlog do not come from it. */
    private static final long MOST_POOLED_BYTES = 8L * 1024 * 1024;

    /** Lent values are no copies, so this much of them does not count as a backlog. */
    private static final long MOST_UNCOUNTED_LENT_BYTES = 16L * 1024 * 1024;

    private static final int LARGE_PIECE_BYTES = 32 * 1024;

    private static final long NOT_OVER = -1;

    private final Channel channel;

    /** The JDK encrypts from arrays, and would first copy anything else to one. The result waits off the heap. */
    private final boolean encrypted;

    private long lentBytes;
    private long backlogBytes = USUAL_BACKLOG_BYTES;
    private long overSoftLimitSinceMillis = NOT_OVER;

    public Output(Channel channel) {
        this.channel = channel;
        encrypted = channel.pipeline().get(SslHandler.class) != null;
    }

    public long pendingBytes() {
        ChannelOutboundBuffer buffer = channel.unsafe().outboundBuffer();
        return buffer == null ? 0 : buffer.totalPendingWriteBytes();
    }

    /** Encrypting makes a copy after all. */
    long lentBytes() {
        return encrypted ? 0 : Math.min(lentBytes, pendingBytes());
    }

    /** A client with a limit is never held back, or it would not reach the limit that it is meant to be closed at. */
    boolean isBackedUp(Limit limit) {
        return pendingBytes() > backlogBytes + Math.min(lentBytes, MOST_UNCOUNTED_LENT_BYTES)
                && limit.hardBytes() == 0
                && limit.softBytes() == 0;
    }

    /** Lets the backlog grow to its bound, and tells whether that is a change. */
    boolean widenBacklog() {
        boolean widened = backlogBytes < MOST_BACKLOG_BYTES;
        backlogBytes = MOST_BACKLOG_BYTES;
        return widened;
    }

    void narrowBacklog() {
        backlogBytes = USUAL_BACKLOG_BYTES;
    }

    /** It reads the clock itself, as a loop that only passes messages on has an old reading. */
    boolean exceeds(Limit limit, InstantSource clock) {
        if (limit.hardBytes() > 0 && pendingBytes() >= limit.hardBytes()) {
            return true;
        }
        if (limit.softBytes() == 0 || pendingBytes() < limit.softBytes()) {
            overSoftLimitSinceMillis = NOT_OVER;
            return false;
        }
        long nowMillis = clock.millis();
        if (overSoftLimitSinceMillis == NOT_OVER) {
            overSoftLimitSinceMillis = nowMillis;
        }
        return (double) (nowMillis - overSoftLimitSinceMillis) / 1000 > (double) limit.softSeconds();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline as an exception.
    public void write(byte[] bytes, int length) {
        channel.write(newPiece(length).writeBytes(bytes, 0, length), channel.voidPromise());
    }

    private ByteBuf newPiece(int length) {
        if (length >= LARGE_PIECE_BYTES && pendingBytes() > MOST_POOLED_BYTES) {
            return Unpooled.directBuffer(length);
        }
        return encrypted ? channel.alloc().heapBuffer(length) : channel.alloc().directBuffer(length);
    }

    /** The socket reads the value where it is stored. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void write(Loan loan) {
        lentBytes += loan.size();
        List<ByteBuffer> pieces = loan.pieces();
        for (ByteBuffer piece : pieces.subList(0, pieces.size() - 1)) {
            channel.write(Unpooled.wrappedBuffer(piece), channel.voidPromise());
        }
        channel.write(Unpooled.wrappedBuffer(pieces.getLast())).addListener((ChannelFutureListener) _ -> {
            lentBytes -= loan.size();
            loan.end();
        });
    }

    public void flush() {
        channel.flush();
    }

    /** Runs the action, on the loop, once all that was written has been flushed and gone out, or the channel has closed. */
    public void whenDrained(Runnable action) {
        channel.write(Unpooled.EMPTY_BUFFER).addListener((ChannelFutureListener) _ -> action.run());
    }
}
