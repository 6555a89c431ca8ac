package dev.cinnabar.app.proxy.memcached;

import dev.cinnabar.app.proxy.core.Protocol;
import dev.cinnabar.resp.ProtocolException;
import java.util.Arrays;

/** Finds the ends of a server's replies. A reply is any number of values, then one line that does not start one. */
final class ReplyFramer implements Protocol.Framer {
    private static final int MOST_LINE_BYTES = 4096;
    private static final int WORDS_TO_LENGTH = 4;
    private static final int VALUE_PREFIX_BYTES = "VALUE ".length();

    /** Sees each whole value once, with its line. */
    interface Visitor {
        void value(byte[] bytes, int replyStart, int from, int to) throws ProtocolException;
    }

    private final Line line = new Line();
    private final Visitor visitor;

    /** The length of the whole values of an incomplete reply. */
    private int passed;

    private long neededBytes;
    private int lastLineStart;

    ReplyFramer(Visitor visitor) {
        this.visitor = visitor;
    }

    @Override
    public int frame(byte[] bytes, int from, int to) throws ProtocolException {
        neededBytes = 0;
        while (true) {
            int at = from + passed;
            int lineEnd = Line.endOf(bytes, at, at + Math.min(to - at, MOST_LINE_BYTES));
            if (lineEnd == Line.NOT_FOUND) {
                require(to - at < MOST_LINE_BYTES);
                return INCOMPLETE;
            }
            if (!startsValue(bytes, at)) {
                require((bytes[at] >= 'A' && bytes[at] <= 'Z') || (bytes[at] >= '0' && bytes[at] <= '9'));
                lastLineStart = passed;
                passed = 0;
                return lineEnd;
            }
            long length = dataLength(line, bytes, at, lineEnd);
            require(length != Line.NO_NUMBER);
            if (to - lineEnd < length + 2) {
                neededBytes = lineEnd - from + length + 2;
                return INCOMPLETE;
            }
            int end = lineEnd + (int) length + 2;
            require(Line.isBreakBefore(bytes, end));
            visitor.value(bytes, from, at, end);
            passed = end - from;
        }
    }

    @Override
    public long neededBytes() {
        return neededBytes;
    }

    /** Of the last whole reply, from its start. */
    int lastLineStart() {
        return lastLineStart;
    }

    /** For a whole line. A retrieval's reply ends with this or with an error. */
    static boolean startsEnd(byte[] bytes, int at) {
        return bytes[at] == 'E' && bytes[at + 1] == 'N';
    }

    /** Whether the whole line at {@code from} starts the key's value. */
    static boolean isValueOf(byte[] key, int keyFrom, int keyTo, byte[] bytes, int from, int to) {
        int start = from + VALUE_PREFIX_BYTES;
        int end = start + keyTo - keyFrom;
        return startsValue(bytes, from)
                && end < to
                && bytes[end] == ' '
                && Arrays.equals(bytes, start, end, key, keyFrom, keyTo);
    }

    /** For a whole line. Only VALUE starts so. */
    static boolean startsValue(byte[] bytes, int at) {
        return bytes[at] == 'V' && bytes[at + 1] == 'A';
    }

    /** From the line "VALUE key flags length [cas]". */
    static long dataLength(Line line, byte[] bytes, int from, int lineEnd) {
        line.open(bytes, from, lineEnd);
        for (int word = 0; word < WORDS_TO_LENGTH; word++) {
            line.next();
        }
        long length = line.number(0);
        line.close();
        return length;
    }

    private static void require(boolean condition) throws ProtocolException {
        if (!condition) {
            throw new ProtocolException("its reply is not Memcached's");
        }
    }
}
