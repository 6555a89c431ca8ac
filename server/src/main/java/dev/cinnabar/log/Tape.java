package dev.cinnabar.log;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayList;
import java.util.List;

/** Encoded commands of any total length, for one thread at a time: some full pieces, and then what the writer holds. */
public final class Tape {
    private final List<Piece> pieces = new ArrayList<>();
    private final ReplyWriter writer = new ReplyWriter(_ -> {});
    private final Slice tail = new Slice();
    private long start;

    public Tape(Log log) {
        writer.switchTo((bytes, length) -> pieces.add(new Piece(bytes, length, log.pieceArrays)));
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
            for (Piece piece : other.pieces) {
                pieces.add(piece.share());
                start -= piece.length;
            }
        }
        Slice rest = other.tail();
        writer.raw(rest.array(), rest.offset(), rest.length());
    }

    void sendTo(Feed.Sink sink) {
        for (int i = 0; i < pieces.size(); i++) {
            sink.accept(pieces.get(i).bytes, pieces.get(i).length);
        }
        if (tail().length() > 0) {
            sink.accept(tail.array(), tail.length());
        }
    }

    public void clear() {
        while (!pieces.isEmpty()) {
            pieces.removeLast().release();
        }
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
