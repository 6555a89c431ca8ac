package dev.cinnabar.app.proxy.redis;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Protocol;
import dev.cinnabar.bytes.Integers;
import dev.cinnabar.resp.ProtocolException;

/**
 * Finds the ends of RESP2 and RESP3 replies. It only counts the values that are still owed, so nesting costs nothing, and it
 * goes on from the last whole value when more arrives.
 */
final class RespFramer implements Protocol.Framer {
    private static final int LONGEST_HEADER = 1 + Integers.MAX_LENGTH + 2;

    // Progress on an incomplete reply, in bytes from its start.
    private long owed = 1;
    private int framedBytes;
    private int searchedBytes;

    /** Of the string that is still arriving, with its header and its line's end. */
    private long openStringBytes;

    @Override
    public int frame(byte[] bytes, int from, int to) throws ProtocolException {
        int at = from + framedBytes;
        openStringBytes = 0;
        while (owed > 0) {
            int end = at < to ? value(bytes, at, to) : INCOMPLETE;
            if (end == INCOMPLETE) {
                framedBytes = at - from;
                return INCOMPLETE;
            }
            at = end;
        }
        owed = 1;
        framedBytes = 0;
        return at;
    }

    @Override
    public long neededBytes() {
        return openStringBytes == 0 ? 0 : framedBytes + openStringBytes;
    }

    /** The end of the value that starts here, in a reply that has arrived whole. */
    int endOf(Buffer reply, int at) {
        try {
            return frame(reply.array(), at, reply.size());
        } catch (ProtocolException e) {
            throw new IllegalStateException("the reply was framed when it arrived", e);
        }
    }

    /** Passes one simple value, or the header of an aggregate. */
    private int value(byte[] bytes, int from, int to) throws ProtocolException {
        byte marker = bytes[from];
        int end = lineEnd(bytes, from, to);
        if (end == INCOMPLETE) {
            return INCOMPLETE;
        }
        switch (marker) {
            case '+', '-', ':', '_', '#', ',', '(' -> {}
            case '$', '=', '!' -> {
                long length = length(bytes, from, end);
                if (length >= 0 && length + 2 > to - end) {
                    openStringBytes = end - from + length + 2;
                    return INCOMPLETE;
                }
                end += length < 0 ? 0 : (int) length + 2;
            }
            case '*', '~', '>' -> owed += Math.max(0, length(bytes, from, end));
            case '%' -> owed += 2 * Math.max(0, length(bytes, from, end));
            case '|' -> owed += 2 * Math.max(0, length(bytes, from, end)) + 1; // Attributes come before their value.
            default -> throw new ProtocolException("its reply is not RESP");
        }
        owed--;
        return end;
    }

    private int lineEnd(byte[] bytes, int from, int to) {
        for (int at = from + 1 + searchedBytes; at < to; at++) {
            if (bytes[at] == '\n') {
                searchedBytes = 0;
                return at + 1;
            }
        }
        searchedBytes = to - from - 1;
        return INCOMPLETE;
    }

    private static long length(byte[] bytes, int from, int end) throws ProtocolException {
        int size = end - from;
        long length = size < 4 || size > LONGEST_HEADER ? Integers.INVALID : Integers.parse(bytes, from + 1, end - 2);
        if (length < -1 || length > Integer.MAX_VALUE) {
            throw new ProtocolException("its reply has a bad length");
        }
        return length;
    }
}
