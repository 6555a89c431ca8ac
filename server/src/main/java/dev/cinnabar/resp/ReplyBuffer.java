package dev.cinnabar.resp;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link ReplyWriter} gathers its bytes. They are one object, so that encoding follows no reference.
 *
 * <p>With a sink, the buffer empties into it whenever it fills, so a reply of any size needs no more heap. Without one,
 * and while an aggregate of unknown length is open, the buffer grows.
 *
 * <p>A handler may be half way through a change when the buffer can grow no further, so writing never fails for that. The
 * buffer {@linkplain #hasOverflowed overflows}: it discards what follows, until the reply is rolled back.
 */
public abstract sealed class ReplyBuffer permits ReplyWriter {
    static final int KEPT_BYTES = 64 * 1024;
    static final int LARGEST_BUFFER = Integer.MAX_VALUE - 16;

    byte[] buffer = new byte[256];
    int position;
    int openAggregates;

    private final int largestBuffer;
    private long drainedBytes;
    private boolean abandoned;
    private @Nullable ReplySink sink;

    /** After an overflow, the buffer as it was then, which may start with earlier replies. */
    private byte @Nullable [] overflowed;

    ReplyBuffer(int largestBuffer) {
        this.largestBuffer = largestBuffer;
    }

    /** Whether nobody will read what is written. A loop whose length the client chooses freely must stop then. */
    public boolean isAbandoned() {
        return abandoned || hasOverflowed();
    }

    /** Whether the reply has outgrown the largest array or the Java heap, and so must be rolled back. */
    public boolean hasOverflowed() {
        return overflowed != null;
    }

    /** Bytes that are already encoded. */
    public void raw(byte[] bytes) {
        raw(bytes, 0, bytes.length);
    }

    public void raw(byte[] bytes, int offset, int length) {
        for (int done = 0, step; done < length; done += step) {
            step = Math.min(length - done, KEPT_BYTES);
            reserve(step);
            System.arraycopy(bytes, offset + done, buffer, position, step);
            position += step;
        }
    }

    public long mark() {
        return drainedBytes + position;
    }

    /** Takes back all that was written since the mark. Returns false if some of it has already gone to the sink. */
    public boolean rollBack(long mark) {
        if (overflowed != null) {
            buffer = overflowed;
            overflowed = null;
        }
        openAggregates = 0;
        position = (int) Math.max(0, mark - drainedBytes);
        return mark >= drainedBytes;
    }

    /** Sends what is buffered to the present sink, and all that follows to the new one. */
    public void switchTo(@Nullable ReplySink next) {
        drain();
        sink = next;
        abandoned = false;
        reset();
    }

    /** Sends what is buffered to the sink. */
    public void drain() {
        requireWhole();
        if (sink != null && position > 0) {
            abandoned = !sink.accept(buffer, position);
            drainedBytes += position;
            position = 0;
        }
    }

    /** Points the slice at what is buffered, for a writer without a sink. It holds until the next write. */
    public Slice view(Slice into) {
        return into.wrap(buffer, 0, position);
    }

    /** Empties a writer that has no sink, and returns what it held. */
    public byte[] take() {
        requireWhole();
        byte[] bytes = Arrays.copyOf(buffer, position);
        reset();
        return bytes;
    }

    public void reset() {
        overflowed = null;
        position = 0;
        openAggregates = 0;
        if (buffer.length > 2 * KEPT_BYTES) {
            buffer = new byte[KEPT_BYTES];
        }
    }

    boolean mayLend() {
        return sink instanceof ReplySink.Borrowing && openAggregates == 0 && !isAbandoned();
    }

    /** Has the sink read a block where it is stored, after all that is buffered. Only if it {@link #mayLend}. */
    void lend(Allocator allocator, long address, int length) {
        drain();
        abandoned = !((ReplySink.Borrowing) requireNonNull(sink))
                .accept(allocator.loans().lend(allocator, address, length));
        drainedBytes += length;
    }

    /** Makes room for so many bytes at the position, which may change. */
    void reserve(int bytes) {
        if (bytes > buffer.length - position) {
            makeRoom(bytes);
        }
    }

    private void makeRoom(int bytes) {
        if (hasOverflowed()) {
            position = 0;
        } else if (openAggregates == 0 && buffer.length >= 2 * KEPT_BYTES) {
            drain();
        }
        long needed = (long) position + bytes;
        if (needed > buffer.length && !tryToGrow(needed)) {
            byte[] discarded = new byte[Math.max(bytes, KEPT_BYTES)];
            overflowed = hasOverflowed() ? overflowed : buffer;
            buffer = discarded;
            position = 0;
        }
    }

    private boolean tryToGrow(long needed) {
        if (needed > largestBuffer) {
            return false;
        }
        try {
            buffer = Arrays.copyOf(buffer, (int) Math.min(2 * Long.highestOneBit(needed), largestBuffer));
            return true;
        } catch (OutOfMemoryError _) {
            return false;
        }
    }

    /** What has overflowed and was not rolled back must never reach a client. */
    private void requireWhole() {
        if (hasOverflowed()) {
            reset();
            throw new OutOfMemoryError("the encoded reply is too large");
        }
    }
}
