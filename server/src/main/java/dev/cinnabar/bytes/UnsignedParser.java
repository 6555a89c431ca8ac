package dev.cinnabar.bytes;

/** Reads unsigned 64-bit numbers as Redis does: it refuses a plain negative one, and otherwise takes what C does. */
public final class UnsignedParser {
    private long value;

    /** Of the last text that was a number. */
    public long value() {
        return value;
    }

    /** Returns false if this part of the text is no number. */
    public boolean parse(Slice text, int from, int to) {
        value = Integers.parse(text.array(), text.offset() + from, text.offset() + to);
        return value == Integers.INVALID ? parseLoosely(text, from, to) : value >= 0;
    }

    private boolean parseLoosely(Slice text, int from, int to) {
        int at = from;
        while (at < to && Words.isBlank(text.byteAt(at))) {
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
        value = negative ? -magnitude : magnitude;
        return firstDigit < to && !(negative && magnitude == Long.MIN_VALUE);
    }
}
