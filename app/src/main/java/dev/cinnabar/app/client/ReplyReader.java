package dev.cinnabar.app.client;

import dev.cinnabar.app.client.Reply.Kind;
import dev.cinnabar.bytes.Slice;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses RESP2 and RESP3. It takes memory for the bytes that have arrived, never for those that a length promises. */
final class ReplyReader {
    private static final int DEEPEST = 512;
    private static final int LONGEST_LINE = 1 << 20;
    private static final long LONGEST_LENGTH = 1L << 40;
    private static final int LONGEST_STRING = Integer.MAX_VALUE - 8;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int VERBATIM_HEADER = "txt:".length();

    private final InputStream input;
    private final OutputStream nowhere = OutputStream.nullOutputStream();
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int position;
    private int limit;

    ReplyReader(InputStream input) {
        this.input = input;
    }

    boolean hasBuffered() {
        return position < limit;
    }

    /** Waits for the next byte, and leaves it unread. */
    int peek() throws IOException {
        if (position == limit) {
            refill();
        }
        return buffer[position];
    }

    Reply read() throws IOException {
        return read(0);
    }

    /** Passes over a reply, allocating nothing but an error that it is or holds. */
    @Nullable
    Reply skim() throws IOException {
        Reply refusal = null;
        for (long due = 1; due > 0; due--) {
            switch (next()) {
                case '+', ':', ',', '(', '#', '_' -> skipLine();
                case '$', '=' -> copyString(length(), nowhere);
                case '*', '~', '>' -> due += Math.max(length(), 0);
                case '%' -> due += 2 * Math.max(length(), 0);
                case '|' -> due += 2 * Math.max(length(), 0) + 1;
                case '-' -> refusal = new Reply.Refusal(line());
                case '!' -> refusal = new Reply.Refusal(string(length()));
                default -> throw notResp();
            }
        }
        return refusal;
    }

    private Reply read(int depth) throws IOException {
        if (depth > DEEPEST) {
            throw new ProtocolException("its reply is nested more than " + DEEPEST + " deep");
        }
        return switch (next()) {
            case '+' -> new Reply.Status(line());
            case '-' -> new Reply.Refusal(line());
            case '!' -> new Reply.Refusal(string(length()));
            case ':' -> count();
            case '$' -> bulk(length());
            case ',' -> new Reply.Scalar(Kind.DOUBLE, line());
            case '(' -> new Reply.Scalar(Kind.BIG_NUMBER, line());
            case '#' -> new Reply.Scalar(Kind.BOOLEAN, Slice.of(Boolean.toString(line().is("T"))));
            case '=' -> verbatim(string(length()).toByteArray());
            case '*' -> array(Kind.ARRAY, length(), depth);
            case '~' -> array(Kind.SET, length(), depth);
            case '>' -> array(Kind.PUSH, length(), depth);
            case '%' -> array(Kind.MAP, 2 * length(), depth);
            case '_' -> {
                endLine();
                yield new Reply.Nil();
            }
            case '|' -> {
                array(Kind.MAP, 2 * length(), depth); // Attributes are remarks on the reply that follows.
                yield read(depth + 1);
            }
            default -> throw notResp();
        };
    }

    private Reply count() throws IOException {
        try {
            return new Reply.Count(Long.parseLong(line().toString()));
        } catch (NumberFormatException e) {
            throw notResp();
        }
    }

    private Reply bulk(long length) throws IOException {
        return length < 0 ? new Reply.Nil() : new Reply.Bulk(string(length));
    }

    private static Reply verbatim(byte[] bytes) throws IOException {
        if (bytes.length < VERBATIM_HEADER) {
            throw notResp();
        }
        return new Reply.Scalar(Kind.VERBATIM, Slice.of(Arrays.copyOfRange(bytes, VERBATIM_HEADER, bytes.length)));
    }

    private Reply array(Kind kind, long count, int depth) throws IOException {
        List<Reply> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(read(depth + 1));
        }
        return count < 0 ? new Reply.Nil() : new Reply.Array(kind, items);
    }

    private Slice string(long length) throws IOException {
        if (length > LONGEST_STRING) {
            throw new ProtocolException("its reply has a string of over 2 GB");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.clamp(length, 0, BUFFER_BYTES));
        copyString(length, bytes);
        return Slice.of(bytes.toByteArray());
    }

    /** A negative length has neither bytes nor a line's end. */
    private void copyString(long length, OutputStream target) throws IOException {
        for (long left = length; left > 0; ) {
            if (position == limit) {
                refill();
            }
            int count = (int) Math.min(left, limit - position);
            target.write(buffer, position, count);
            position += count;
            left -= count;
        }
        if (length >= 0) {
            endLine();
        }
    }

    private long length() throws IOException {
        int sign = peek() == '-' ? -1 : 1;
        position += sign < 0 ? 1 : 0;
        long length = 0;
        do {
            int digit = next() - '0';
            if (digit < 0 || digit > 9 || length > LONGEST_LENGTH) {
                throw notResp();
            }
            length = 10 * length + digit;
        } while (peek() != '\r');
        endLine();
        return sign * length;
    }

    private Slice line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (peek() != '\r') {
            if (line.size() == LONGEST_LINE) {
                throw notResp();
            }
            line.write(next());
        }
        endLine();
        return Slice.of(line.toByteArray());
    }

    private void skipLine() throws IOException {
        while (peek() != '\r') {
            position++;
        }
        endLine();
    }

    private void endLine() throws IOException {
        if (next() != '\r' || next() != '\n') {
            throw notResp();
        }
    }

    private int next() throws IOException {
        int next = peek();
        position++;
        return next;
    }

    private void refill() throws IOException {
        int count = input.read(buffer);
        if (count < 0) {
            throw new EOFException("it closed the connection");
        }
        position = 0;
        limit = count;
    }

    private static ProtocolException notResp() {
        return new ProtocolException("it does not speak Redis's protocol (does it need --tls?)");
    }
}
