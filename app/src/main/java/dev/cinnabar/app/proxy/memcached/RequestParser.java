package dev.cinnabar.app.proxy.memcached;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.bytes.ByteSearch;
import dev.cinnabar.bytes.Slice;
import java.math.BigInteger;

/**
 * Reads one client's requests. Its accessors describe the last one, as indexes into the bytes that it was given.
 *
 * <p>A link is shared, so what it accepts must draw exactly one reply from a server. It is therefore at least as strict as
 * Memcached about a storage command, whose data Memcached would run as commands after refusing its line.
 */
final class RequestParser {
    static final int MOST_KEY_BYTES = 250;

    /** Memcached may close a connection over a longer line, unless that is a get. */
    static final int MOST_LINE_BYTES = 1024;

    static final int MOST_GET_BYTES = 4 << 20;
    static final int MOST_VALUE_BYTES = 512 << 20;

    private static final byte BINARY_MAGIC = (byte) 0x80;
    private static final long MOST_FLAGS = 0xffff_ffffL;
    private static final byte[] NOREPLY = "noreply".getBytes(US_ASCII);

    enum Outcome {
        INCOMPLETE,
        /** For the server of its one key, which is empty for {@code version}. */
        SINGLE,
        /** A retrieval of several keys. */
        SEVERAL,
        QUIT,
        UNKNOWN,
        MALFORMED,
        // After these, nobody can tell where the next request starts.
        MALFORMED_STORAGE,
        BAD_DATA,
        LINE_TOO_LONG,
        VALUE_TOO_LONG,
        OTHER_PROTOCOL
    }

    private final Line line = new Line();

    /** How much of an incomplete line has been searched for its end. */
    private int searched;

    private long neededBytes;
    private int start;
    private int keyStart;
    private int keyEnd;
    private int argumentsEnd;
    private int lineEnd;
    private int end;
    private boolean noreply;

    /** After {@link Outcome#INCOMPLETE} it must be given more of the same request. */
    Outcome parse(byte[] bytes, int from, int to) {
        neededBytes = 0;
        if (bytes[from] == BINARY_MAGIC) {
            return Outcome.OTHER_PROTOCOL;
        }
        int limit = from + Math.min(to - from, MOST_GET_BYTES);
        lineEnd = Line.endOf(bytes, from + searched, limit);
        if (lineEnd == Line.NOT_FOUND) {
            searched = limit - from;
            return searched == MOST_GET_BYTES ? Outcome.LINE_TOO_LONG : Outcome.INCOMPLETE;
        }
        searched = 0;
        end = lineEnd;
        noreply = false;
        line.open(bytes, from, lineEnd);
        Outcome outcome = command(bytes, from, to);
        line.close();
        return outcome;
    }

    /** The length of an incomplete request whose line has arrived, or 0. */
    long neededBytes() {
        return neededBytes;
    }

    /** After any spaces. */
    int start() {
        return start;
    }

    /** Of the first key. */
    int keyStart() {
        return keyStart;
    }

    int keyEnd() {
        return keyEnd;
    }

    boolean isNoreply() {
        return noreply;
    }

    /** Where the word before {@code noreply} ends. */
    int argumentsEnd() {
        return argumentsEnd;
    }

    int lineEnd() {
        return lineEnd;
    }

    int end() {
        return end;
    }

    private Outcome command(byte[] bytes, int from, int to) {
        line.next();
        start = line.word().offset();
        keyStart = start;
        keyEnd = start;
        Verb verb = Verb.of(line);
        if (lineEnd - from > MOST_LINE_BYTES && verb != Verb.GET && verb != Verb.GETS) {
            return Outcome.LINE_TOO_LONG;
        }
        return switch (verb) {
            case null -> namesHttp() ? Outcome.OTHER_PROTOCOL : Outcome.UNKNOWN;
            case GET, GETS -> retrieval();
            case GAT, GATS -> expiry() ? retrieval() : Outcome.MALFORMED;
            case SET, ADD, REPLACE, APPEND, PREPEND, CAS -> storage(verb, bytes, from, to);
            case INCR, DECR, TOUCH -> singleIf(firstKey() && amount() && ending());
            case DELETE -> singleIf(firstKey() && (ending() || (line.number(0) == 0 && !noreply && ending())));
            case VERSION -> singleIf(!line.next());
            case QUIT -> Outcome.QUIT;
            case MS -> Outcome.OTHER_PROTOCOL;
        };
    }

    /** A web page can make a browser send commands as the body of a request. */
    private boolean namesHttp() {
        while (line.next()) {
            if (line.word().startsWith(Slice.of("HTTP/"))) {
                return true;
            }
        }
        return false;
    }

    private static Outcome singleIf(boolean wellFormed) {
        return wellFormed ? Outcome.SINGLE : Outcome.MALFORMED;
    }

    private Outcome retrieval() {
        if (!firstKey()) {
            return Outcome.MALFORMED;
        }
        Outcome outcome = Outcome.SINGLE;
        while (line.next()) {
            if (!isKey(line.word())) {
                return Outcome.MALFORMED;
            }
            outcome = Outcome.SEVERAL;
        }
        return outcome;
    }

    private Outcome storage(Verb verb, byte[] bytes, int from, int to) {
        if (!(firstKey() && line.next() && line.number(0) <= MOST_FLAGS && expiry() && line.next())) {
            return Outcome.MALFORMED_STORAGE;
        }
        long length = line.number(0);
        if (length == Line.NO_NUMBER || (verb == Verb.CAS && !casToken()) || !ending()) {
            return Outcome.MALFORMED_STORAGE;
        }
        if (length > MOST_VALUE_BYTES) {
            return Outcome.VALUE_TOO_LONG;
        }
        if (to - lineEnd < length + 2) {
            neededBytes = lineEnd - from + length + 2;
            return Outcome.INCOMPLETE;
        }
        end = lineEnd + (int) length + 2;
        return Line.isBreakBefore(bytes, end) ? Outcome.SINGLE : Outcome.BAD_DATA;
    }

    private boolean firstKey() {
        line.next();
        keyStart = line.word().offset();
        keyEnd = line.wordEnd();
        return isKey(line.word());
    }

    /** Memcached's parser would stop at a zero byte. */
    private static boolean isKey(Slice word) {
        int end = word.offset() + word.length();
        return !word.isEmpty()
                && word.length() <= MOST_KEY_BYTES
                && ByteSearch.indexOf((byte) 0, word.array(), word.offset(), end) == end
                && ByteSearch.indexOf((byte) '\r', word.array(), word.offset(), end) == end;
    }

    /** Memcached takes up to 64 bits, although it keeps only 32. */
    private boolean expiry() {
        return line.next() && line.number(line.word().byteAt(0) == '-' ? 1 : 0) != Line.NO_NUMBER;
    }

    /** The server judges its range, with one reply. */
    private boolean amount() {
        return line.next() && isDigits(line.word(), line.word().byteAt(0) == '-' ? 1 : 0);
    }

    private boolean casToken() {
        return line.next()
                && (line.number(0) != Line.NO_NUMBER
                        || (isDigits(line.word(), 0)
                                && new BigInteger(line.word().toString()).bitLength() <= Long.SIZE));
    }

    private static boolean isDigits(Slice word, int first) {
        for (int index = first; index < word.length(); index++) {
            if (word.byteAt(index) < '0' || word.byteAt(index) > '9') {
                return false;
            }
        }
        return word.length() > first;
    }

    /** Whether nothing follows but perhaps {@code noreply}. If not, it stands on the word that does. */
    private boolean ending() {
        argumentsEnd = line.wordEnd();
        noreply = line.next() && line.is(NOREPLY);
        return noreply ? !line.next() : line.word().isEmpty();
    }
}
