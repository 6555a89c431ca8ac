package dev.cinnabar.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/** Reads numbers in the grammar of C's {@code strtod} and {@code strtoul}: the longest prefix that makes one. */
public final class NumberScanner {
    private static final int MAX_EXACT_DIGITS = 15;

    private final byte[] text;
    private int position;

    public NumberScanner(byte[] text, int position) {
        this.text = text;
        this.position = position;
    }

    /** The number that is all of the string, but for spaces around it; else null. */
    public static @Nullable Double parse(LuaString string) {
        NumberScanner scanner = new NumberScanner(string.bytes(), 0);
        scanner.skipSpaces();
        Double number = scanner.scan();
        return scanner.onlySpacesLeft() ? number : null;
    }

    /** The same for a whole number in a base up to 36. It is unsigned: a minus sign wraps around. */
    public static @Nullable Double parse(LuaString string, int base) {
        NumberScanner scanner = new NumberScanner(string.bytes(), 0);
        scanner.skipSpaces();
        Double number = scanner.scanUnsigned(base);
        return scanner.onlySpacesLeft() ? number : null;
    }

    public static double unsignedToDouble(long value) {
        return value >= 0 ? (double) value : 2.0 * (double) ((value >>> 1) | (value & 1));
    }

    public int position() {
        return position;
    }

    /** Reads a number and moves past it, or returns null. */
    public @Nullable Double scan() {
        boolean negative = scanSign();
        double magnitude;
        if (hasHexPrefix() && startsMantissa(position + 2, 16)) {
            magnitude = scanHexadecimal();
        } else if (startsMantissa(position, 10)) {
            magnitude = scanDecimal();
        } else if (skipWord("infinity") || skipWord("inf")) {
            magnitude = Double.POSITIVE_INFINITY;
        } else if (skipWord("nan")) {
            magnitude = Double.NaN;
        } else {
            return null;
        }
        return Math.copySign(magnitude, negative ? -1.0 : 1.0);
    }

    private @Nullable Double scanUnsigned(int base) {
        boolean negative = scanSign();
        if (base == 16 && hasHexPrefix() && digit(position + 2, base) >= 0) {
            position += 2;
        }
        if (digit(position, base) < 0) {
            return null;
        }
        long value = 0;
        boolean overflow = false;
        for (; digit(position, base) >= 0; position++) {
            long shifted = value * base;
            overflow |= Math.unsignedMultiplyHigh(value, base) != 0;
            value = shifted + digit(position, base);
            overflow |= Long.compareUnsigned(value, shifted) < 0;
        }
        return unsignedToDouble(overflow ? -1 : negative ? -value : value);
    }

    private double scanDecimal() {
        int start = position;
        int fractionDigits = skipMantissa(10);
        if (skipExponent('e') || position - start > MAX_EXACT_DIGITS) {
            return Double.parseDouble(textFrom(start));
        }
        // Both the digits and the power of ten are exact, so one division rounds correctly.
        long digits = 0;
        for (int i = start; i < position; i++) {
            digits = text[i] == '.' ? digits : digits * 10 + (text[i] - '0');
        }
        return (double) digits / NumberFormat.powerOfTen(fractionDigits);
    }

    private double scanHexadecimal() {
        int start = position;
        position += 2;
        skipMantissa(16);
        String missingExponent = skipExponent('p') ? "" : "p0";
        return Double.parseDouble(textFrom(start) + missingExponent);
    }

    private boolean startsMantissa(int index, int base) {
        return digit(at(index) == '.' ? index + 1 : index, base) >= 0;
    }

    /** Returns the number of digits after the point. */
    private int skipMantissa(int base) {
        skipDigits(base);
        return skipWord(".") ? skipDigits(base) : 0;
    }

    private boolean skipExponent(char letter) {
        if (Ascii.toLower(at(position)) != letter) {
            return false;
        }
        int start = position++;
        scanSign();
        if (skipDigits(10) == 0) {
            position = start;
        }
        return position > start;
    }

    private int skipDigits(int base) {
        int start = position;
        while (digit(position, base) >= 0) {
            position++;
        }
        return position - start;
    }

    private boolean scanSign() {
        return !skipWord("+") && skipWord("-");
    }

    private boolean hasHexPrefix() {
        return at(position) == '0' && Ascii.toLower(at(position + 1)) == 'x';
    }

    private boolean skipWord(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (Ascii.toLower(at(position + i)) != word.charAt(i)) {
                return false;
            }
        }
        position += word.length();
        return true;
    }

    private void skipSpaces() {
        while (Ascii.isSpace(at(position))) {
            position++;
        }
    }

    private boolean onlySpacesLeft() {
        skipSpaces();
        return at(position) == 0;
    }

    private int digit(int index, int base) {
        return Character.digit(at(index), base);
    }

    private int at(int index) {
        return index < text.length ? text[index] & 0xff : 0;
    }

    private String textFrom(int start) {
        return new String(text, start, position - start, ISO_8859_1);
    }
}
