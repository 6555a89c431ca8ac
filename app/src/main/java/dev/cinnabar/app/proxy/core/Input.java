package dev.cinnabar.app.proxy.core;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.engine.ArrayPool;
import dev.cinnabar.engine.QueryBuffer;
import io.netty.buffer.ByteBuf;

/**
 * What one socket has received and not yet passed on. It belongs to the socket's loop.
 *
 * <p>Parsers read an array. A short read goes straight there. A long one stays where it arrived, and is revealed in the array bit
 * by bit, as the parser asks for more. A parser passes over a long value, so that gets its place in the array but no copy:
 *
 * <pre>
 *        start                             end
 * array  |*3 $3 SET $1 k $99999 va(  gap  )..|
 * rope             |k $99999 value of 99999 bytes..*2 $3 GET|
 * </pre>
 *
 * Only the first message has gaps. They hold stale bytes, perhaps another client's, so take bytes out with {@link #copy}, and call
 * {@link #fillGaps} before reading a word that could have one.
 */
public final class Input {
    /** So a shorter word never has one. */
    public static final int SHORTEST_GAP = 2048;

    private static final int LINE_END_BYTES = 2;
    private static final int FIRST_STEP_BYTES = 128;
    private static final int LONGEST_STEP_BYTES = 16 * 1024;

    /** An array with room for all of a long backlog would be made, and trimmed away, in every turn. */
    private static final int MOST_ROOM_AHEAD_BYTES = 1 << 20;

    /** A rope of shorter pieces, on average, would cost much more memory than its bytes. */
    private static final int LEAST_PIECE_BYTES = 512;

    private final ReadBuffers source;
    private final QueryBuffer revealed;
    private final Rope rope = new Rope();

    // Counted from the start. The rope's may be negative. Both mean nothing while the rope is empty.
    private int ropeOffset;
    private int gapsEndOffset;

    private int stepBytes = FIRST_STEP_BYTES;

    Input(ArrayPool arrays, ReadBuffers source) {
        this.source = source;
        revealed = new QueryBuffer(arrays);
    }

    public byte[] array() {
        return revealed.array();
    }

    /** Whether the message that starts here has any. */
    public boolean hasGaps(int from) {
        return rope.size() > 0 && from - start() < gapsEndOffset;
    }

    public void fillGaps() {
        int from = Math.max(ropeOffset, 0);
        rope.copy(from - ropeOffset, gapsEndOffset - from, array(), start() + from);
        gapsEndOffset = 0;
    }

    /** Adds a range of the array to the buffer, with what belongs in its gaps. */
    public void copy(int from, int length, Buffer to) {
        if (rope.size() == 0 || (length < Rope.LEAST_SHARED_BYTES && !hasGaps(from))) {
            to.add(array(), from, length);
        } else {
            int position = from - start() - ropeOffset;
            int beforeRope = Math.clamp(-position, 0, length);
            to.add(array(), from, beforeRope).add(rope, position + beforeRope, length - beforeRope);
        }
    }

    /** The same for bytes that may also lie in another array. */
    @SuppressWarnings("ReferenceEquality")
    public void copy(Slice bytes, Buffer to) {
        if (bytes.array() == array()) {
            copy(bytes.offset(), bytes.length(), to);
        } else {
            to.add(bytes);
        }
    }

    int start() {
        return revealed.start();
    }

    /** Of what has been revealed. */
    int end() {
        return revealed.end();
    }

    /** With what has not been revealed. */
    int size() {
        return rope.size() == 0 ? revealed.size() : ropeOffset + rope.size();
    }

    void append(ByteBuf data) {
        boolean hasRope = rope.size() > 0;
        boolean worthSharing = hasRope
                ? rope.pieces().size() < rope.size() / LEAST_PIECE_BYTES
                : data.readableBytes() >= Rope.LEAST_SHARED_BYTES;
        if (worthSharing && source.mayShare(data)) {
            if (!hasRope) {
                ropeOffset = revealed.size();
                gapsEndOffset = 0;
            }
            rope.add(data);
        } else {
            if (hasRope) {
                giveUpRope();
            }
            revealed.append(data, 0);
        }
    }

    /**
     * Shows the parser more, which may move all of it. Returns false if nothing has arrived that it could use.
     *
     * @param neededBytes the length that the first message is known to reach, or 0. The parser will read nothing from the
     *     present end up to there, but for a line's end.
     */
    boolean reveal(long neededBytes) {
        int hidden = size() - revealed.size();
        if (hidden == 0 || neededBytes > size()) {
            return false;
        }
        int gap = (int) neededBytes - LINE_END_BYTES - revealed.size();
        if (gap >= SHORTEST_GAP) {
            stepBytes = FIRST_STEP_BYTES;
            gapsEndOffset = revealed.size() + gap;
            extend(gap, Math.min(hidden - gap, stepBytes));
        } else {
            extend(0, Math.min(hidden, stepBytes));
            stepBytes = Math.min(2 * stepBytes, LONGEST_STEP_BYTES);
        }
        return true;
    }

    /** Takes out the whole messages before this index. */
    void consumeUpTo(int index) {
        if (rope.size() > 0) {
            ropeOffset -= index - start();
            gapsEndOffset = Math.max(0, gapsEndOffset - (index - start()));
        }
        revealed.consume(index - start());
    }

    /** Gives up the memory of what has been consumed. */
    void trim() {
        if (rope.size() > 0) {
            if (size() < Rope.LEAST_SHARED_BYTES && size() == revealed.size()) {
                giveUpRope();
            } else {
                ropeOffset += rope.dropBefore(-ropeOffset);
            }
        }
        revealed.trim();
    }

    void clear() {
        rope.clear();
        revealed.consume(revealed.size());
        revealed.trim();
    }

    private void giveUpRope() {
        fillGaps();
        extend(0, size() - revealed.size());
        rope.clear();
    }

    private void extend(int gap, int length) {
        int offset = revealed.size() + gap;
        revealed.extend(gap + length, offset == 0 ? 0 : Math.min(size() - offset - length, MOST_ROOM_AHEAD_BYTES));
        rope.copy(offset - ropeOffset, length, array(), start() + offset);
    }
}
