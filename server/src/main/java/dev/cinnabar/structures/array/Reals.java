package dev.cinnabar.structures.array;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Slice;

/**
 * The elements that Redis holds as doubles with two bits cut off. They are text here, but RDB has a form for them, and sums
 * take the double where they would otherwise take the more precise long double.
 */
public final class Reals {
    private static final long CUT_BITS = 3;

    /** No two decimals of so many digits have the same double. */
    private static final int EXACT_DIGITS = 15;

    /** For the numbers of decimals that are always printed without an exponent. */
    private static final double[] SCALES = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

    /** Of a double's step. The printer may miss a short decimal that lies nearly halfway to the next double. */
    private static final double SURELY_FOUND = 0.49;

    private Reals() {}

    /** NaN unless Redis holds this text as a double, which is when it has no cut bit set and prints as it was written. */
    public static double parse(Slice text) {
        int length = text.length();
        if (length <= 2 || length > Doubles.MAX_LENGTH + 2) {
            return Double.NaN;
        }
        int first = text.byteAt(0) == '-' ? 1 : 0;
        int point = -1;
        long digits = 0;
        for (int i = first; i < length; i++) {
            int digit = text.byteAt(i) - '0';
            if (digit >= 0 && digit <= 9) {
                digits = 10 * digits + digit;
            } else if (text.byteAt(i) == '.' && point < 0) {
                point = i;
            } else {
                return Double.NaN;
            }
        }
        int decimals = length - 1 - point;
        if (point <= first || decimals == 0 || (point > first + 1 && text.byteAt(first) == '0')) {
            return Double.NaN;
        } else if (length - first - 1 > EXACT_DIGITS || decimals >= SCALES.length) {
            return ifPrintedAs(text, Doubles.parse(text));
        }
        return ofShort(text, (double) digits, decimals);
    }

    /** Seldom needs to print the number, as its shortest text is known. */
    private static double ofShort(Slice text, double digits, int decimals) {
        double scale = SCALES[decimals];
        double size = digits / scale;
        if (hasCutBits(size) || (decimals > 1 && text.byteAt(text.length() - 1) == '0')) {
            return Double.NaN;
        }
        double value = text.byteAt(0) == '-' ? -size : size;
        boolean isSure = Math.abs(Math.fma(size, scale, -digits)) <= SURELY_FOUND * Math.ulp(size) * scale;
        return isSure ? value : ifPrintedAs(text, value);
    }

    public static Slice text(double value) {
        double cut = Double.longBitsToDouble(Double.doubleToRawLongBits(value) & ~CUT_BITS);
        String text = Double.isNaN(cut) ? "nan" : Doubles.toString(cut);
        boolean looksWhole = Double.isFinite(cut) && text.indexOf('.') < 0 && text.indexOf('e') < 0;
        return Slice.of(looksWhole ? text + ".0" : text);
    }

    private static double ifPrintedAs(Slice text, double value) {
        return !hasCutBits(value) && text(value).equals(text) ? value : Double.NaN;
    }

    private static boolean hasCutBits(double value) {
        return (Double.doubleToRawLongBits(value) & CUT_BITS) != 0;
    }
}
