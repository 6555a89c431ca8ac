package dev.cinnabar.persistence.aof;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What an increment has not taken, from the end of its last whole unit on. The {@link Appender}'s monitor guards it. */
final class Backlog {
    private static final int MOST_BYTES = 64 << 20;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    private Backlog() {}

    /** After a failed write. Null if it is too much, or the part that was written cannot be read back. */
    static @Nullable Backlog of(Segment segment, ByteBuffer unwritten) {
        if (segment.partialBytes() + unwritten.remaining() > MOST_BYTES) {
            return null;
        }
        Backlog backlog = new Backlog();
        try {
            backlog.bytes.writeBytes(segment.readPartial());
        } catch (IOException unreadable) {
            return null;
        }
        backlog.bytes.write(unwritten.array(), unwritten.arrayOffset() + unwritten.position(), unwritten.remaining());
        return backlog;
    }

    int size() {
        return bytes.size();
    }

    /** Returns false if there is no room. */
    boolean add(byte[] more, int length) {
        boolean fits = length <= MOST_BYTES - size();
        if (fits) {
            bytes.write(more, 0, length);
        }
        return fits;
    }

    void writeTo(Segment segment) throws IOException {
        segment.write(ByteBuffer.wrap(bytes.toByteArray()));
    }
}
