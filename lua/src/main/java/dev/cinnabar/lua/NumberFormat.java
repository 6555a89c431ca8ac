package dev.cinnabar.lua;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Writes numbers as C's {@code printf} does: the exact binary value, rounded half to even. */
public final class NumberFormat {
    public static final int DEFAULT_PRECISION = 14;

    private static final int MAX_EXACT_DIGITS = 15;
    private static final double[] POWERS_OF_TEN = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private NumberFormat() {}

    static double powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** Lua's own format, {@code %.14g}. */
    public static String toString(double number) {
        return toString(number, DEFAULT_PRECISION);
    }

    /** {@code %.Ng} */
    public static String toString(double number, int precision) {
        double magnitude = Math.abs(number);
        String text = Double.isFinite(number) ? general(magnitude, precision) : nonFinite(number);
        return hasMinusSign(number) ? "-" + text : text;
    }

    public static boolean hasMinusSign(double number) {
        return Double.doubleToRawLongBits(number) < 0;
    }

    public static String nonFinite(double number) {
        return Double.isNaN(number) ? "nan" : "inf";
    }

    /** {@code %.Nf} of a finite number that is not negative, as are the formats below. */
    public static String fixed(double magnitude, int decimals) {
        return new BigDecimal(magnitude)
                .setScale(decimals, RoundingMode.HALF_EVEN)
                .toPlainString();
    }

    /** {@code %.Ne} */
    public static String scientific(double magnitude, int decimals) {
        BigDecimal rounded = round(magnitude, decimals + 1);
        int exponent = exponent(rounded);
        return rounded.movePointLeft(exponent)
                        .setScale(decimals, RoundingMode.UNNECESSARY)
                        .toPlainString()
                + exponentSuffix(exponent);
    }

    /** {@code %#.Ng}, which keeps trailing zeros. */
    public static String generalPadded(double magnitude, int precision) {
        int exponent = exponent(round(magnitude, precision));
        return needsExponent(exponent, precision)
                ? scientific(magnitude, precision - 1)
                : fixed(magnitude, precision - 1 - exponent);
    }

    /** {@code %.Ng} */
    public static String general(double magnitude, int precision) {
        // Most numbers are whole, or the nearest double to a short decimal, and need no exact arithmetic.
        int exactDigits = Math.min(precision, MAX_EXACT_DIGITS);
        for (int decimals = 0; decimals <= 4; decimals++) {
            double digits = Math.rint(magnitude * powerOfTen(decimals));
            boolean exact = decimals == 0 || precision <= MAX_EXACT_DIGITS;
            if (exact && digits < powerOfTen(exactDigits) && digits / powerOfTen(decimals) == magnitude) {
                return decimals == 0
                        ? Long.toString((long) digits)
                        : BigDecimal.valueOf((long) digits, decimals).toPlainString();
            }
        }
        BigDecimal rounded = round(magnitude, precision).stripTrailingZeros();
        int exponent = exponent(rounded);
        return needsExponent(exponent, precision)
                ? rounded.movePointLeft(exponent).stripTrailingZeros().toPlainString() + exponentSuffix(exponent)
                : rounded.toPlainString();
    }

    private static boolean needsExponent(int exponent, int precision) {
        return exponent < -4 || exponent >= precision;
    }

    private static BigDecimal round(double magnitude, int digits) {
        return new BigDecimal(magnitude, new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static int exponent(BigDecimal number) {
        return number.precision() - number.scale() - 1;
    }

    private static String exponentSuffix(int exponent) {
        return (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }
}
