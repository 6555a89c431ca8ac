package dev.cinnabar;

import dev.cinnabar.Reply.Kind;
import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.engine.LocalClient;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes replies of a local client's output. That comes from this server, so it is not checked. A value points into the piece
 * that it came in, unless it spans several. Pushes and attributes are passed over.
 */
final class ReplyDecoder {
    private static final byte[] NOTHING = {};
    private static final int LINE_END_BYTES = 2;
    private static final int VERBATIM_PREFIX_BYTES = "txt:".length();
    private static final Reply TRUE = Reply.of(Kind.VALUE, Slice.of("1"));
    private static final Reply FALSE = Reply.of(Kind.VALUE, Slice.of("0"));

    private record Aggregate(int marker, long size, List<Reply> items) {}

    private final LocalClient source;

    /** Not the Java stack, as a script can nest its reply thousands deep. */
    private final Deque<Aggregate> open = new ArrayDeque<>();

    private byte[] piece = NOTHING;
    private int position;

    ReplyDecoder(LocalClient source) {
        this.source = source;
    }

    Reply next() throws InterruptedException {
        while (true) {
            Aggregate innermost = open.peek();
            Reply item = innermost != null && innermost.items.size() == innermost.size ? finish(open.pop()) : read();
            if (item != null && open.isEmpty()) {
                dropSpentPiece();
                return item;
            } else if (item != null) {
                open.element().items.add(item);
            }
        }
    }

    /** Or an idle session would keep its last reply on the heap. */
    private void dropSpentPiece() {
        if (position == piece.length) {
            piece = NOTHING;
            position = 0;
        }
    }

    /** Returns null if it has only opened an aggregate. */
    private @Nullable Reply read() throws InterruptedException {
        int marker = take(1).byteAt(0);
        Slice line = line();
        return switch (marker) {
            case '_' -> Reply.NULL;
            case '-' -> Reply.of(Kind.ERROR, line);
            case '#' -> line.byteAt(0) == 't' ? TRUE : FALSE;
            case '$' -> bulk(Integers.parse(line), 0);
            case '=' -> bulk(Integers.parse(line), VERBATIM_PREFIX_BYTES);
            case '*', '~', '>' -> begin(marker, Integers.parse(line));
            case '%', '|' -> begin(marker, 2 * Integers.parse(line));
            default -> Reply.of(Kind.VALUE, line);
        };
    }

    private @Nullable Reply begin(int marker, long size) {
        if (size < 0) {
            return Reply.NULL;
        }
        open.push(new Aggregate(marker, size, new ArrayList<>()));
        return null;
    }

    private static @Nullable Reply finish(Aggregate whole) {
        return switch (whole.marker) {
            case '>', '|' -> null;
            default -> Reply.of(whole.marker == '%' ? Kind.MAP : Kind.LIST, whole.items);
        };
    }

    private Reply bulk(long length, int prefix) throws InterruptedException {
        if (length < 0) {
            return Reply.NULL;
        }
        Slice all = take(Math.toIntExact(length + LINE_END_BYTES));
        return Reply.of(Kind.VALUE, all.wrap(all.array(), all.offset() + prefix, (int) length - prefix));
    }

    private Slice line() throws InterruptedException {
        int length = 0;
        do {
            require(++length);
        } while (piece[position + length - 1] != '\n');
        Slice all = take(length);
        return all.wrap(all.array(), all.offset(), length - LINE_END_BYTES);
    }

    private Slice take(int length) throws InterruptedException {
        require(length);
        position += length;
        return new Slice().wrap(piece, position - length, length);
    }

    /** Makes the piece hold this much past the position. */
    private void require(int length) throws InterruptedException {
        if (position == piece.length) {
            piece = receive();
            position = 0;
        }
        if (piece.length - position < length) {
            gather(length);
        }
    }

    private void gather(int length) throws InterruptedException {
        List<byte[]> parts = new ArrayList<>();
        parts.add(Arrays.copyOfRange(piece, position, piece.length));
        int total = piece.length - position;
        while (total < length) {
            parts.add(receive());
            total = Math.addExact(total, parts.getLast().length);
        }
        piece = new byte[total];
        position = 0;
        int filled = 0;
        for (byte[] part : parts) {
            System.arraycopy(part, 0, piece, filled, part.length);
            filled += part.length;
        }
    }

    private byte[] receive() throws InterruptedException {
        byte[] next = source.receive();
        if (next == null) {
            throw new IllegalStateException("The session or its server was closed before the reply came");
        }
        return next;
    }
}
