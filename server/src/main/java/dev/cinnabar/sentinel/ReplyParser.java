package dev.cinnabar.sentinel;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts RESP2 replies together from bytes that are cut anywhere. It reads each byte once. */
final class ReplyParser {
    /** Hundreds of times the largest reply that a sentinel asks for, which is INFO. */
    static final int MOST_BYTES = 1 << 20;

    static final int MOST_DEPTH = 8;

    private record OpenArray(List<Reply> items, long length) {}

    private final Deque<OpenArray> open = new ArrayDeque<>();
    private StringBuilder piece = new StringBuilder();
    private int bytesOfReply;

    /** The length of the string that is being read, or -1 while a line is. */
    private long stringLength = -1;

    /** Returns null once the data is used up. After an exception the parser is of no more use. */
    @Nullable
    Reply next(ByteBuffer data) throws ProtocolException {
        while (data.hasRemaining()) {
            if (++bytesOfReply > MOST_BYTES) {
                throw new ProtocolException("a reply is longer than " + MOST_BYTES + " bytes");
            }
            char next = (char) Byte.toUnsignedInt(data.get());
            piece.append(next);
            if (stringLength < 0 ? next == '\n' : piece.length() - 2 == stringLength) {
                Reply whole = close(stringLength < 0 ? parseLine(takePiece()) : endString());
                if (whole != null) {
                    bytesOfReply = 0;
                    return whole;
                }
            }
        }
        return null;
    }

    private String takePiece() throws ProtocolException {
        int end = piece.length() - 2;
        if (end < 0 || piece.charAt(end) != '\r' || piece.charAt(end + 1) != '\n') {
            throw new ProtocolException("a line does not end in CRLF");
        }
        String text = piece.substring(0, end);
        piece = new StringBuilder();
        return text;
    }

    private Reply endString() throws ProtocolException {
        stringLength = -1;
        return new Reply('$', takePiece(), List.of());
    }

    /** Returns null for a line that only opens a string or an array. */
    private @Nullable Reply parseLine(String line) throws ProtocolException {
        if (line.isEmpty() || "+-:$*".indexOf(line.charAt(0)) < 0) {
            throw new ProtocolException("the reply is not RESP2");
        }
        char marker = line.charAt(0);
        if (marker != '$' && marker != '*') {
            return new Reply(marker, line.substring(1), List.of());
        }
        long length = Option.numberOf(line.substring(1));
        if (length < -1 || open.size() == MOST_DEPTH) {
            throw new ProtocolException("a reply has a bad length, or is nested too deeply");
        }
        if (length == -1 || (length == 0 && marker == '*')) {
            return new Reply(marker, "", List.of());
        }
        if (marker == '$') {
            stringLength = length;
        } else {
            open.push(new OpenArray(new ArrayList<>(), length));
        }
        return null;
    }

    /** Adds an element to the open arrays, and returns the outermost reply if that completes it. */
    private @Nullable Reply close(@Nullable Reply element) {
        Reply done = element;
        while (done != null && !open.isEmpty()) {
            OpenArray array = open.element();
            array.items.add(done);
            done = array.items.size() < array.length ? null : new Reply('*', "", open.pop().items);
        }
        return done;
    }
}
