package dev.cinnabar.app.proxy.core;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.List;

/**
 * Bytes that stay in the buffers which a socket read them into, so that another socket can send them from there. It holds one
 * reference to each piece until it is cleared, and never changes a byte that it has. It belongs to one loop.
 */
final class Rope {
    /** Fewer bytes are cheaper to copy. */
    static final int LEAST_SHARED_BYTES = 8 * 1024;

    private final List<ByteBuf> pieces = new ArrayList<>();
    private int size;

    // The piece that was last looked at, and the position of its first byte.
    private int current;
    private int currentStart;

    int size() {
        return size;
    }

    /** Each starts at index 0. */
    List<ByteBuf> pieces() {
        return pieces;
    }

    /** Shares what a socket has read. */
    void add(ByteBuf data) {
        append(data.retainedSlice());
    }

    /** Copies the first bytes of the array. */
    void add(byte[] bytes, int length) {
        append(ByteBufAllocator.DEFAULT.directBuffer(length, length).writeBytes(bytes, 0, length));
    }

    /** Shares a range of another rope. */
    void add(Rope other, int from, int length) {
        for (int done = 0, step; done < length; done += step) {
            int index = other.seek(from + done);
            ByteBuf piece = other.pieces.get(other.current);
            step = Math.min(length - done, piece.writerIndex() - index);
            append(piece.retainedSlice(index, step));
        }
    }

    byte byteAt(int position) {
        int index = seek(position);
        return pieces.get(current).getByte(index);
    }

    void copy(int from, int length, byte[] target, int offset) {
        for (int done = 0, step; done < length; done += step) {
            int index = seek(from + done);
            ByteBuf piece = pieces.get(current);
            step = Math.min(length - done, piece.writerIndex() - index);
            piece.getBytes(index, target, offset + done, step);
        }
    }

    /** Lets go of the pieces that end at or before the position, and returns by how much that lowers all positions. */
    int dropBefore(int position) {
        int count = 0;
        int dropped = 0;
        while (count < pieces.size() && dropped + pieces.get(count).writerIndex() <= position) {
            dropped += pieces.get(count).writerIndex();
            pieces.get(count++).release();
        }
        pieces.subList(0, count).clear();
        size -= dropped;
        current = 0;
        currentStart = 0;
        return dropped;
    }

    void clear() {
        dropBefore(size);
    }

    private void append(ByteBuf piece) {
        size = Math.addExact(size, piece.writerIndex());
        pieces.add(piece);
    }

    /** Makes the piece with this position the current one, and returns the index in it. */
    private int seek(int position) {
        while (position < currentStart) {
            currentStart -= pieces.get(--current).writerIndex();
        }
        while (position - currentStart >= pieces.get(current).writerIndex()) {
            currentStart += pieces.get(current++).writerIndex();
        }
        return position - currentStart;
    }
}
