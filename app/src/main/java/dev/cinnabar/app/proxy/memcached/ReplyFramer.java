package dev.cinnabar.app.proxy.memcached;

import dev.cinnabar.app.proxy.core.Protocol;
import dev.cinnabar.resp.ProtocolException;

/** Finds the ends of a server's replies. A reply is any number of values, then one line that does not start one. */
final class ReplyFramer implements Protocol.Framer {
    private static final int MOST_LINE_BYTES = 4096;
    private static final int WORDS_TO_LENGTH = 4;

    private final Line line = new Line();

    /** The length of the whole values of an incomplete reply. */
    private int passed;

    @Override
    public int frame(byte[] bytes, int from, int to) throws ProtocolException {
        while (true) {
            int at = from + passed;
            int lineEnd = Line.endOf(bytes, at, at + Math.min(to - at, MOST_LINE_BYTES));
            if (lineEnd == Line.NOT_FOUND) {
                require(to - at < MOST_LINE_BYTES);
                return INCOMPLETE;
            }
            if (!startsValue(bytes, at)) {
                require((bytes[at] >= 'A' && bytes[at] <= 'Z') || (bytes[at] >= '0' && bytes[at] <= '9'));
                passed = 0;
                return lineEnd;
            }
            long length = dataLength(line, bytes, at, lineEnd);
            require(length != Line.NO_NUMBER);
            if (to - lineEnd < length + 2) {
                return INCOMPLETE;
            }
            int end = lineEnd + (int) length + 2;
            require(Line.isBreakBefore(bytes, end));
            passed = end - from;
        }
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
