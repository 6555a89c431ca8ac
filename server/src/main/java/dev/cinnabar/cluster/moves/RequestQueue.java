package dev.cinnabar.cluster.moves;

import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.RequestParser;
import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** Encoded commands that arrive cut anywhere, and are taken out whole. One thread uses it at a time. */
final class RequestQueue {
    private static final int USUAL_BYTES = 64 * 1024;
    private static final int MOST_BYTES = Integer.MAX_VALUE - 16;

    private final RequestParser parser = new RequestParser();
    private byte[] bytes = new byte[USUAL_BYTES];
    private int lastStart;
    private int start;
    private int end;

    RequestQueue() {
        parser.setLimits(MOST_BYTES, true);
    }

    int size() {
        return end - start;
    }

    void add(ByteBuffer data) throws ProtocolException {
        int length = data.remaining();
        if (length > bytes.length - end) {
            long needed = (long) size() + length;
            if (needed > MOST_BYTES) {
                throw new ProtocolException("a command is longer than 2 GB");
            }
            int capacity = Math.clamp(2 * needed, USUAL_BYTES, MOST_BYTES);
            byte[] roomy = capacity <= bytes.length && capacity > bytes.length / 16 ? bytes : new byte[capacity];
            System.arraycopy(bytes, start, roomy, 0, size());
            bytes = roomy;
            end = size();
            start = 0;
        }
        data.get(bytes, end, length);
        end += length;
    }

    /** Returns false if no whole command is there. The words hold until the next {@link #add}, and may be none. */
    boolean next(Arguments words) throws ProtocolException {
        int after;
        try {
            after = parser.parse(bytes, start, end, words);
        } catch (dev.cinnabar.resp.ProtocolException malformed) {
            throw new ProtocolException(malformed.getMessage());
        }
        if (after == RequestParser.INCOMPLETE) {
            return false;
        }
        lastStart = start;
        start = after;
        return true;
    }

    /** The length of the command that {@link #next} gave last. */
    int lastLength() {
        return start - lastStart;
    }

    void copyLastTo(ByteArrayOutputStream target) {
        target.write(bytes, lastStart, lastLength());
    }
}
