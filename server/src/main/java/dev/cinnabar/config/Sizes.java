package dev.cinnabar.config;

import java.math.BigInteger;
import java.util.Map;

/** Numbers of bytes with a unit, such as {@code 100mb}. As in Redis, missing digits mean 0. */
public final class Sizes {
    static final long MALFORMED = -1;

    private static final long TOO_LARGE = -2;
    private static final int LONGEST = 127;
    private static final Map<String, Integer> UNITS = Map.of(
            "", 1, "b", 1, "k", 1000, "kb", 1 << 10, "m", 1_000_000, "mb", 1 << 20, "g", 1_000_000_000, "gb", 1 << 30);

    private Sizes() {}

    /** Negative if the text is no size, or one too large for a long. */
    public static long parse(String text) {
        int digits = 0;
        while (digits < text.length() && text.charAt(digits) >= '0' && text.charAt(digits) <= '9') {
            digits++;
        }
        Integer unit = text.length() <= LONGEST ? UNITS.get(Types.lowerCase(text.substring(digits))) : null;
        if (unit == null) {
            return MALFORMED;
        }
        BigInteger bytes = new BigInteger("0" + text.substring(0, digits)).multiply(BigInteger.valueOf(unit));
        return bytes.bitLength() < Long.SIZE ? bytes.longValue() : TOO_LARGE;
    }
}
