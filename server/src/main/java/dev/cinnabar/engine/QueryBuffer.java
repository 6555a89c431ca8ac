package dev.cinnabar.engine;

import dev.cinnabar.commands.Upstream;
import io.netty.buffer.ByteBuf;

/**
 * The bytes that one connection has received and not yet run. It borrows an array from its loop only while there are
 * any, so an idle connection costs none.
 */
public final class QueryBuffer {
    /** The longest array that every JVM allows. */
    static final int MOST_BYTES = Integer.MAX_VALUE - 16;

    private static final int ALWAYS_KEPT_BYTES = 128 * 1024;
    private static final int PIECE_BYTES = 48 * 1024;

    /** An announced length is believed up to so many times what has arrived, and only if a spare array is at hand for it. */
    private static final int MOST_TRUST = 64;

    private static final byte[] NO_BYTES = {};

    private final ArrayPool pool;
    private byte[] array = NO_BYTES;
    private int start;
    private int end;

    public QueryBuffer(ArrayPool pool) {
        this.pool = pool;
    }

    public byte[] array() {
        return array;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    public int size() {
        return end - start;
    }

    /** Whether it is still small, and the data would move it. That is the time to learn how large it will get. */
    boolean isAboutToOutgrow(ByteBuf data) {
        return data.readableBytes() > array.length - end && end > start && size() <= ALWAYS_KEPT_BYTES;
    }

    /**
     * Adds the data, which may move what is already here.
     *
     * @param expectedBytes the size that the first request is known to reach, or 0
     */
    public void append(ByteBuf data, long expectedBytes) {
        int length = data.readableBytes();
        if (expectedBytes > array.length - start && expectedBytes <= array.length) {
            moveTo(array); // It will have to move, so now, while there is least of it.
        }
        if (length > array.length - end) {
            makeRoom(size() + length, expectedBytes);
        }
        data.getBytes(data.readerIndex(), array, end, length);
        end += length;
    }

    /** {@link #append}s what the upstream has, up to a piece that stays in the cache. Returns how much that was. */
    int fill(Upstream upstream, long expectedBytes) {
        int most = Math.min(PIECE_BYTES, MOST_BYTES - size());
        if (most > array.length - end) {
            makeRoom(size() + most, expectedBytes);
        }
        int length = upstream.read(array, end, most);
        end += length;
        return length;
    }

    /** Adds stale bytes for the caller to overwrite. If what is already here must move, it makes room for {@code later} more. */
    public void extend(int length, int later) {
        if (start > size()) {
            moveTo(array); // Now, while there is little of it. The front is also still in the cache.
        }
        if (length > array.length - end) {
            makeRoom(size() + length + later, 0);
        }
        end += length;
    }

    public void consume(int length) {
        start += length;
    }

    /** Gives up the array with all that is in it. Nothing may point into it any longer. */
    void discard() {
        start = end;
        trim();
    }

    /** Gives up an array that is empty or nearly so. Nothing may point into it any longer. */
    public void trim() {
        if (start == end) {
            pool.giveBack(array);
            array = NO_BYTES;
            start = 0;
            end = 0;
        } else if (array.length > ALWAYS_KEPT_BYTES && size() < array.length / 16) {
            moveTo(pool.borrow(size()));
        }
    }

    private void makeRoom(int needed, long expectedBytes) {
        if (needed <= array.length / 2) {
            moveTo(array);
            return;
        }
        // Doubling keeps growth linear, but would waste half a gigabyte on the largest value.
        long doubled = array.length == 0 ? needed : 2L * needed;
        boolean isAnnounced = expectedBytes >= needed;
        long enough = isAnnounced ? Math.min(expectedBytes + expectedBytes / 8, MOST_BYTES) : MOST_BYTES;
        int length = (int) Math.min(doubled, enough);
        if (length <= array.length) {
            moveTo(array);
        } else if (isAnnounced) {
            moveTo(pool.borrowRoomy(length, (int) Math.min((long) needed * MOST_TRUST, enough)));
        } else {
            moveTo(length > ALWAYS_KEPT_BYTES ? pool.borrowRoomy(length, MOST_BYTES) : pool.borrow(length));
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void moveTo(byte[] target) {
        System.arraycopy(array, start, target, 0, size());
        if (target != array) {
            pool.giveBack(array);
            array = target;
        }
        end = size();
        start = 0;
    }
}
