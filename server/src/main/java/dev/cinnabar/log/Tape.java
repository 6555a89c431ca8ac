package dev.cinnabar.log;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Encoded commands of any total length, for one thread at a time: some full pieces, and then what the writer holds. */
public final class Tape {
    private final List<byte[]> pieces = new ArrayList<>();
    private final ReplyWriter writer = new ReplyWriter(_ -> {});
    private final Slice tail = new Slice();
    private long start;

    public Tape() {
        writer.switchTo((bytes, length) -> pieces.add(Arrays.copyOf(bytes, length)));
    }

    public ReplyWriter writer() {
        return writer;
    }

    public long length() {
        return writer.mark() - start;
    }

    /** Full pieces never change, so they are shared and not copied. */
    public void append(Tape other) {
        if (!other.pieces.isEmpty()) {
            writer.drain();
            for (byte[] piece : other.pieces) {
                pieces.add(piece);
                start -= piece.length;
            }
        }
        Slice rest = other.tail();
        writer.raw(rest.array(), rest.offset(), rest.length());
    }

    void sendTo(Feed.Sink sink) {
        for (int i = 0; i < pieces.size(); i++) {
            sink.accept(pieces.get(i), pieces.get(i).length);
        }
        if (tail().length() > 0) {
            sink.accept(tail.array(), tail.length());
        }
    }

    public void clear() {
        pieces.clear();
        writer.reset();
        start = writer.mark();
    }

    private Slice tail() {
        if (writer.hasOverflowed()) {
            throw new OutOfMemoryError("no Java heap is left for the log");
        }
        return writer.view(tail);
    }
}
