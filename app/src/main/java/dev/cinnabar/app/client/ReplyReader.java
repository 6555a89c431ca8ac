package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.bytes.Slice;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/** Parses RESP2. It takes memory for the bytes that have arrived, never for those that a length promises. */
final class ReplyReader {
    private static final int DEEPEST = 512;
    private static final int LONGEST_LINE = 1 << 20;

    private final InputStream input;

    ReplyReader(InputStream input) {
        this.input = new BufferedInputStream(input);
    }

    Reply read() throws IOException {
        return read(0);
    }

    private Reply read(int depth) throws IOException {
        if (depth > DEEPEST) {
            throw new ProtocolException("its reply is nested more than " + DEEPEST + " deep");
        }
        return switch (next()) {
            case '+' -> new Reply.Status(line());
            case '-' -> new Reply.Refusal(line());
            case ':' -> new Reply.Count(number());
            case '$' -> bulk(number());
            case '*' -> array(number(), depth);
            default -> throw notResp();
        };
    }

    private Reply bulk(long length) throws IOException {
        if (length < 0) {
            return new Reply.Nil();
        }
        byte[] bytes = input.readNBytes(Math.clamp(length, 0, Integer.MAX_VALUE));
        if (!line().isEmpty()) {
            throw notResp();
        }
        return new Reply.Bulk(Slice.of(bytes));
    }

    private Reply array(long count, int depth) throws IOException {
        List<Reply> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(read(depth + 1));
        }
        return count < 0 ? new Reply.Nil() : new Reply.Array(items);
    }

    private long number() throws IOException {
        try {
            return Long.parseLong(line());
        } catch (NumberFormatException e) {
            throw notResp();
        }
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = next(); next != '\r'; next = next()) {
            if (line.size() == LONGEST_LINE) {
                throw notResp();
            }
            line.write(next);
        }
        if (next() != '\n') {
            throw notResp();
        }
        return line.toString(UTF_8);
    }

    private int next() throws IOException {
        int next = input.read();
        if (next < 0) {
            throw new EOFException("it closed the connection");
        }
        return next;
    }

    private static ProtocolException notResp() {
        return new ProtocolException("it does not speak Redis's protocol (does it need --tls?)");
    }
}
