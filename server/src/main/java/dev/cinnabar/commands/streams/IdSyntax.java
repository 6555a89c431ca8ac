package dev.cinnabar.commands.streams;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.stream.StreamId;

/** Reads the forms that IDs take in commands. Each method fills and returns the ID that it is given. */
final class IdSyntax {
    private static final int LONGEST_TEXT = 127;

    private long number;

    /** {@code millis[-sequence]}, where a missing sequence is zero. */
    StreamId exact(Slice text, StreamId id) {
        return require(tryExact(text, id), id);
    }

    boolean tryExact(Slice text, StreamId id) {
        return parse(text, 0, 0, id);
    }

    /** Whether the text is {@code millis-*}, which leaves the sequence to XADD. */
    boolean tryOpenSequence(Slice text, StreamId id) {
        int dash = text.length() - 2;
        if (dash < 0 || text.byteAt(dash + 1) != '*' || dashIn(text, 0) != dash || !parseNumber(text, 0, dash)) {
            return false;
        }
        id.set(number, 0);
        return true;
    }

    /** An exact ID, or {@code -} or {@code +} for the least or the greatest. */
    StreamId bound(Slice text, long missingSequence, StreamId id) {
        if (text.is("-")) {
            return id.set(0, 0);
        }
        return text.is("+") ? id.set(StreamId.MAX, StreamId.MAX) : require(parse(text, 0, missingSequence, id), id);
    }

    /** The first ID of a range. A bracket before an exact ID leaves that one out. */
    StreamId start(Slice text, StreamId id) {
        if (!isExclusive(text)) {
            return bound(text, 0, id);
        }
        if (require(parse(text, 1, 0, id), id).isMax()) {
            throw new CommandException("ERR invalid start ID for the interval");
        }
        return id.increment();
    }

    /** The last ID of a range. */
    StreamId end(Slice text, StreamId id) {
        if (!isExclusive(text)) {
            return bound(text, StreamId.MAX, id);
        }
        if (require(parse(text, 1, StreamId.MAX, id), id).isZero()) {
            throw new CommandException("ERR invalid end ID for the interval");
        }
        return id.decrement();
    }

    private static boolean isExclusive(Slice text) {
        return text.length() > 1 && text.byteAt(0) == '(';
    }

    private static StreamId require(boolean valid, StreamId id) {
        if (!valid) {
            throw new CommandException("ERR Invalid stream ID specified as stream command argument");
        }
        return id;
    }

    private boolean parse(Slice text, int from, long missingSequence, StreamId id) {
        int dash = dashIn(text, from);
        if (text.length() - from > LONGEST_TEXT || !parseNumber(text, from, dash)) {
            return false;
        }
        long millis = number;
        number = missingSequence;
        if (dash < text.length() && !parseNumber(text, dash + 1, text.length())) {
            return false;
        }
        id.set(millis, number);
        return true;
    }

    private static int dashIn(Slice text, int from) {
        int at = from;
        while (at < text.length() && text.byteAt(at) != '-') {
            at++;
        }
        return at;
    }

    /** Redis refuses a plain negative number, and otherwise takes what C's {@code strtoull} does. */
    private boolean parseNumber(Slice text, int from, int to) {
        number = Integers.parse(text.array(), text.offset() + from, text.offset() + to);
        if (number != Integers.INVALID) {
            return number >= 0;
        }
        int at = from;
        while (at < to && (text.byteAt(at) == ' ' || (text.byteAt(at) >= '\t' && text.byteAt(at) <= '\r'))) {
            at++;
        }
        boolean negative = at < to && text.byteAt(at) == '-';
        int firstDigit = negative || (at < to && text.byteAt(at) == '+') ? at + 1 : at;
        long magnitude = 0;
        for (at = firstDigit; at < to; at++) {
            int digit = text.byteAt(at) - '0';
            if (digit < 0 || digit > 9 || Long.compareUnsigned(magnitude, Long.divideUnsigned(-1L - digit, 10)) > 0) {
                return false;
            }
            magnitude = 10 * magnitude + digit;
        }
        number = negative ? -magnitude : magnitude;
        return firstDigit < to && !(negative && magnitude == Long.MIN_VALUE);
    }
}
