package dev.cinnabar.commands.streams;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.UnsignedParser;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.stream.StreamId;

/** Reads the forms that IDs take in commands. Each method fills and returns the ID that it is given. */
final class IdSyntax {
    private static final int LONGEST_TEXT = 127;

    private final UnsignedParser numbers = new UnsignedParser();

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
        if (dash < 0 || text.byteAt(dash + 1) != '*' || dashIn(text, 0) != dash || !numbers.parse(text, 0, dash)) {
            return false;
        }
        id.set(numbers.value(), 0);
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
        if (text.length() - from > LONGEST_TEXT || !numbers.parse(text, from, dash)) {
            return false;
        }
        long millis = numbers.value();
        if (dash < text.length() && !numbers.parse(text, dash + 1, text.length())) {
            return false;
        }
        id.set(millis, dash < text.length() ? numbers.value() : missingSequence);
        return true;
    }

    private static int dashIn(Slice text, int from) {
        int at = from;
        while (at < text.length() && text.byteAt(at) != '-') {
            at++;
        }
        return at;
    }
}
