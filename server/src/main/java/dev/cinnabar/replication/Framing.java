package dev.cinnabar.replication;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/** Finds where the snapshot of a full sync ends. */
sealed interface Framing {
    /** Passes on the snapshot's part of the data and leaves the rest. Returns whether that was its end. */
    boolean take(ByteBuffer data, Consumer<ByteBuffer> snapshot);

    /** The snapshot's size, or -1 if that is not known. */
    long size();

    private static ByteBuffer cut(ByteBuffer data, int length) {
        ByteBuffer front = data.slice(data.position(), length);
        data.position(data.position() + length);
        return front;
    }

    final class Counted implements Framing {
        private final long size;
        private long taken;

        Counted(long size) {
            this.size = size;
        }

        @Override
        public boolean take(ByteBuffer data, Consumer<ByteBuffer> snapshot) {
            int length = (int) Math.min(data.remaining(), size - taken);
            taken += length;
            snapshot.accept(cut(data, length));
            return taken == size;
        }

        @Override
        public long size() {
            return size;
        }
    }

    /**
     * The snapshot is followed by a random mark, and by nothing more until the replica answers. So the mark can only be
     * the last bytes that have arrived, which are held back until others follow.
     */
    final class Marked implements Framing {
        private final byte[] mark;
        private final ByteBuffer held;

        Marked(byte[] mark) {
            this.mark = mark;
            held = ByteBuffer.allocate(mark.length);
        }

        @Override
        public boolean take(ByteBuffer data, Consumer<ByteBuffer> snapshot) {
            int surplus = Math.max(0, data.remaining() - held.remaining());
            int fromHeld = Math.min(surplus, held.position());
            snapshot.accept(cut(held.flip(), fromHeld));
            snapshot.accept(cut(data, surplus - fromHeld));
            held.compact().put(data);
            return !held.hasRemaining() && Arrays.equals(held.array(), mark);
        }

        @Override
        public long size() {
            return -1;
        }
    }
}
