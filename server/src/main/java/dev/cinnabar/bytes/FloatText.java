package dev.cinnabar.bytes;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A finite number in the grammar of C's {@code strtod}, taken apart for the rare inputs that the quick parsers decline.
 *
 * @param digits the significand without its point and leading zeros, so empty for zero
 * @param exponent the power of ten (of two, if {@code hexadecimal}) by which {@code digits} is multiplied
 */
record FloatText(boolean negative, boolean hexadecimal, String digits, long exponent) {
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(?=\\.?\\d)(\\d*+)\\.?+(\\d*+)(?:[eE]([+-]?)(\\d++))?");
    private static final Pattern HEXADECIMAL =
            Pattern.compile("[+-]?0[xX](?=\\.?\\p{XDigit})(\\p{XDigit}*+)\\.?+(\\p{XDigit}*+)(?:[pP]([+-]?)(\\d++))?");

    /** Beyond every format's range, however many digits precede it. */
    private static final long EXPONENT_CAP = 1L << 40;

    static @Nullable FloatText parse(String text) {
        Matcher parts = DECIMAL.matcher(text);
        boolean hexadecimal = !parts.matches();
        if (hexadecimal && !parts.usePattern(HEXADECIMAL).matches()) {
            return null;
        }
        String fraction = parts.group(2);
        String digits = parts.group(1) + fraction;
        int zeros = 0;
        while (zeros < digits.length() && digits.charAt(zeros) == '0') {
            zeros++;
        }
        long written = parts.group(4) == null
                ? 0
                : parts.group(4)
                        .chars()
                        .asLongStream()
                        .reduce(0, (sum, c) -> Math.min(10 * sum + c - '0', EXPONENT_CAP));
        long exponent = ("-".equals(parts.group(3)) ? -written : written) - (hexadecimal ? 4L : 1L) * fraction.length();
        return new FloatText(text.startsWith("-"), hexadecimal, digits.substring(zeros), exponent);
    }

    /** Whether the bytes are {@code inf} or {@code infinity} in any letter case, with an optional sign. */
    static boolean isInfinity(byte[] bytes, int from, int to) {
        int first = from < to && (bytes[from] == '-' || bytes[from] == '+') ? from + 1 : from;
        if (to - first != "inf".length() && to - first != "infinity".length()) {
            return false;
        }
        for (int i = first; i < to; i++) {
            if ((bytes[i] | 0x20) != "infinity".charAt(i - first)) {
                return false;
            }
        }
        return true;
    }
}
