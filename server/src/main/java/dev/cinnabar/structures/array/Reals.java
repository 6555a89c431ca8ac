package dev.cinnabar.structures.array;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Slice;

/**
 * The elements that Redis holds as doubles with two bits cut off. They are text here, but RDB has a form for them, and sums
 * take the double where they would otherwise take the more precise long double.
 */
public final class Reals {
    private static final long CUT_BITS = 3;

    private Reals() {}

    /** NaN unless Redis holds this text as a double. */
    public static double parse(Slice text) {
        if (!isPlainDecimal(text)) {
            return Double.NaN;
        }
        double value = Doubles.parse(text);
        return (Double.doubleToRawLongBits(value) & CUT_BITS) == 0
                        && text(value).equals(text)
                ? value
                : Double.NaN;
    }

    public static Slice text(double value) {
        double cut = Double.longBitsToDouble(Double.doubleToRawLongBits(value) & ~CUT_BITS);
        String text = Double.isNaN(cut) ? "nan" : Doubles.toString(cut);
        boolean looksWhole = Double.isFinite(cut) && text.indexOf('.') < 0 && text.indexOf('e') < 0;
        return Slice.of(looksWhole ? text + ".0" : text);
    }

    private static boolean isPlainDecimal(Slice text) {
        int points = 0;
        for (int i = 0; i < text.length(); i++) {
            byte symbol = text.byteAt(i);
            if (symbol == '.') {
                points++;
            } else if ((symbol < '0' || symbol > '9') && (i > 0 || symbol != '-')) {
                return false;
            }
        }
        return points == 1 && text.length() > 2 && text.length() <= Doubles.MAX_LENGTH + 2;
    }
}
