package dev.cinnabar.resp;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds requests in one connection's input, copying nothing.
 *
 * <p>A request that has not fully arrived is skimmed as its pieces come, from where the last look ended, and parsed once
 * it is whole. So the work is linear however it is split, and an announced length reserves nothing.
 */
public final class RequestParser {
    public static final int INCOMPLETE = -1;

    private static final int LONGEST_LINE = 64 * 1024;
    private static final int MOST_ARGUMENTS_BEFORE_AUTH = 10;
    private static final int LONGEST_ARGUMENT_BEFORE_AUTH = 16 * 1024;

    private long longestArgument;
    private boolean authenticated;

    /** The result of the last {@link #readNumber}. */
    private long number;

    // Progress on the incomplete request, in bytes from its start.
    private int argumentsToSkim;
    private int skimmedBytes;
    private long neededBytes;
    private int bytesBeforeOpenWord;

    public void setLimits(long longestArgument, boolean authenticated) {
        this.longestArgument = Math.min(longestArgument, Integer.MAX_VALUE);
        this.authenticated = authenticated;
    }

    /** How long the incomplete request is known to be at least, or 0. */
    public long neededBytes() {
        return neededBytes;
    }

    /** Where in the incomplete request the argument starts that it ends in, or 0. */
    public int bytesBeforeOpenWord() {
        return neededBytes == 0 ? 0 : bytesBeforeOpenWord;
    }

    /** Call this before parsing from another place than the start of the incomplete request. */
    public void forgetProgress() {
        argumentsToSkim = 0;
        neededBytes = 0;
    }

    /** Parses the request at {@code from}, which may have no words, and returns its end or {@link #INCOMPLETE}. */
    public int parse(byte[] bytes, int from, int to, Arguments request) throws ProtocolException {
        request.clear();
        if (from == to) {
            return INCOMPLETE;
        }
        if (bytes[from] != '*') {
            return parseInline(bytes, from, to, request);
        }
        if (argumentsToSkim > 0) {
            if (readArguments(bytes, from, from + skimmedBytes, to, argumentsToSkim, null) == INCOMPLETE) {
                return INCOMPLETE;
            }
            forgetProgress();
        }
        int at = readNumber(bytes, from, to, "too big mbulk count string");
        if (at == INCOMPLETE) {
            return INCOMPLETE;
        }
        if (number == Integers.INVALID || number > Integer.MAX_VALUE) {
            throw new ProtocolException("invalid multibulk length");
        }
        if (number > MOST_ARGUMENTS_BEFORE_AUTH && !authenticated) {
            throw new ProtocolException("unauthenticated multibulk length");
        }
        return readArguments(bytes, from, at, to, (int) Math.max(number, 0), request);
    }

    /** Only learns the {@link #neededBytes} of the request at {@code from}. What is wrong with it is left for later. */
    public void skim(byte[] bytes, int from, int to) {
        try {
            parse(bytes, from, to, new Arguments());
        } catch (ProtocolException e) {
            forgetProgress();
        }
    }

    private int readArguments(byte[] bytes, int requestStart, int from, int to, int count, @Nullable Arguments request)
            throws ProtocolException {
        int at = from;
        for (int left = count; left > 0; left--) {
            int start = readNumber(bytes, at, to, "too big bulk count string");
            long end = start == INCOMPLETE ? 0 : (long) start + checkedLength(bytes[at]) + 2;
            if (start == INCOMPLETE || end > to) {
                argumentsToSkim = left;
                skimmedBytes = at - requestStart;
                neededBytes = Math.max(0, end - requestStart);
                bytesBeforeOpenWord = start - requestStart;
                return INCOMPLETE;
            }
            if (request != null) {
                request.add(bytes, start, (int) number);
            }
            at = (int) end;
        }
        return at;
    }

    private int checkedLength(byte marker) throws ProtocolException {
        if (marker != '$') {
            throw new ProtocolException("expected '$', got '" + (char) Byte.toUnsignedInt(marker) + "'");
        }
        if (number < 0 || number > longestArgument) {
            throw new ProtocolException("invalid bulk length");
        }
        if (number > LONGEST_ARGUMENT_BEFORE_AUTH && !authenticated) {
            throw new ProtocolException("unauthenticated bulk length");
        }
        return (int) number;
    }

    /** Reads the number after the marker at {@code line}, and returns the start of the next line. */
    private int readNumber(byte[] bytes, int line, int to, String tooLong) throws ProtocolException {
        if (to - line >= 5) { // Nearly every number has one or two digits.
            int word = LittleEndian.getInt(bytes, line);
            int first = ((word >>> 8) & 0xff) - '0';
            int second = ((word >>> 16) & 0xff) - '0';
            if (second == '\r' - '0' && first >= 0 && first <= 9) {
                number = first;
                return line + 4;
            }
            if (word >>> 24 == '\r' && first >= 1 && first <= 9 && second >= 0 && second <= 9) {
                number = 10L * first + second;
                return line + 5;
            }
        }
        int end = findLineEnd(bytes, line, to, '\r', tooLong);
        if (end == INCOMPLETE || end + 1 == to) {
            return INCOMPLETE;
        }
        number = Integers.parse(bytes, line + 1, end);
        return end + 2; // As in Redis, the byte after the carriage return is not checked.
    }

    private static int parseInline(byte[] bytes, int from, int to, Arguments request) throws ProtocolException {
        int end = findLineEnd(bytes, from, to, '\n', "too big inline request");
        if (end == INCOMPLETE) {
            return INCOMPLETE;
        }
        List<Slice> words = Words.split(bytes, from, end > from && bytes[end - 1] == '\r' ? end - 1 : end);
        if (words == null) {
            throw new ProtocolException("unbalanced quotes in request");
        }
        words.forEach(request::add);
        return end + 1;
    }

    private static int findLineEnd(byte[] bytes, int from, int to, char terminator, String tooLong)
            throws ProtocolException {
        for (int at = from; at < to; at++) {
            if (bytes[at] == terminator) {
                return at;
            }
        }
        if (to - from > LONGEST_LINE) {
            throw new ProtocolException(tooLong);
        }
        return INCOMPLETE;
    }
}
