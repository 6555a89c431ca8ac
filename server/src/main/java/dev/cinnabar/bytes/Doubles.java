package dev.cinnabar.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Locale;

/** The text of doubles, as Redis reads and prints it. No valid text means NaN, so NaN stands for bad text. */
public final class Doubles {
    /** The length of the longest text: a sign, 17 digits and 7 zeros. */
    public static final int MAX_LENGTH = 25;

    /** Whole numbers up to this size print all their digits. */
    private static final double LARGEST_PLAIN_INTEGER = 0x1p62;

    private Doubles() {}

    /** Parses a score or another float argument. */
    public static double parse(Slice text) {
        return parse(text.array(), text.offset(), text.offset() + text.length());
    }

    public static double parse(byte[] bytes, int from, int to) {
        double value = parseClamping(bytes, from, to);
        boolean mayBeClamped = value == 0 || Double.isInfinite(value);
        return mayBeClamped && isOutOfRange(bytes, from, to) ? Double.NaN : value;
    }

    /**
     * Parses one end of a score range, after any {@code (}. Here Redis skips leading space, stops at a zero byte, takes
     * nothing at all for zero, and lets a number that is out of range become zero or infinite.
     */
    public static double parseBound(byte[] bytes, int from, int to) {
        int end = from;
        while (end < to && bytes[end] != 0) {
            end++;
        }
        int first = from;
        while (first < end && Words.isBlank(bytes[first])) {
            first++;
        }
        return end == from ? 0 : parseClamping(bytes, first, end);
    }

    private static double parseClamping(byte[] bytes, int from, int to) {
        long integer = Integers.parse(bytes, from, to);
        if (integer != Integers.INVALID) {
            return (double) integer;
        }
        if (FloatText.isInfinity(bytes, from, to)) {
            return bytes[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        // Between these ends Java's grammar has nothing that C's lacks: no padding, suffix or NaN.
        if (from < to && bytes[from] > ' ' && bytes[to - 1] >= '0' && bytes[to - 1] <= '9') {
            try {
                return JavaDoubleParser.parseDouble(bytes, from, to - from);
            } catch (NumberFormatException notJava) {
                return parseRareForm(bytes, from, to);
            }
        }
        return parseRareForm(bytes, from, to);
    }

    private static double parseRareForm(byte[] bytes, int from, int to) {
        FloatText text = FloatText.parse(new String(bytes, from, to - from, ISO_8859_1));
        if (text == null) {
            return Double.NaN;
        }
        String form = text.hexadecimal() ? "0x0%sp%d" : "0%se%d";
        double magnitude = Double.parseDouble(String.format(Locale.ROOT, form, text.digits(), text.exponent()));
        return text.negative() ? -magnitude : magnitude;
    }

    /** Whether Redis refuses text that came out as zero or infinite. It misses short numbers just out of range. */
    private static boolean isOutOfRange(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] >= '1' && bytes[i] <= '9') {
                FloatText text = FloatText.parse(new String(bytes, from, to - from, ISO_8859_1));
                return text != null && !text.digits().isEmpty() && !isNearlyInRange(text);
            }
        }
        return false;
    }

    private static boolean isNearlyInRange(FloatText text) {
        return !text.hexadecimal() && text.digits().length() <= 19 && text.exponent() >= -342 && text.exponent() <= 308;
    }

    /** Writes the text at {@code at} and returns the position after it. */
    public static int write(double value, byte[] target, int at) {
        if (Double.isNaN(value)) {
            return writeWord("nan", target, at);
        }
        target[at] = '-';
        int start = Double.doubleToRawLongBits(value) < 0 ? at + 1 : at;
        double magnitude = Math.abs(value);
        if (magnitude <= LARGEST_PLAIN_INTEGER && magnitude == (double) (long) magnitude) {
            return Integers.write((long) magnitude, target, start);
        }
        return Double.isInfinite(value) ? writeWord("inf", target, start) : Grisu.write(magnitude, target, start);
    }

    public static String toString(double value) {
        byte[] text = new byte[MAX_LENGTH];
        return new String(text, 0, write(value, text, 0), ISO_8859_1);
    }

    private static int writeWord(String word, byte[] target, int at) {
        for (int i = 0; i < word.length(); i++) {
            target[at + i] = (byte) word.charAt(i);
        }
        return at + word.length();
    }
}
