package dev.cinnabar.bytes;

/** Decimal text of 64-bit integers. Only canonical text parses: no sign but minus, no leading zero, no space. */
public final class Integers {
    /** The length of the longest, {@code -9223372036854775808}. */
    public static final int MAX_LENGTH = 20;

    /** What {@link #parse} gives for bad text. It is also a valid number: {@link #isValid} tells the two apart. */
    public static final long INVALID = Long.MIN_VALUE;

    private static final int EIGHT_DIGITS = 100_000_000;
    private static final Slice SMALLEST = Slice.of(Long.toString(Long.MIN_VALUE));
    private static final long[] POWERS_OF_TEN = new long[19];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
        }
    }

    private Integers() {}

    public static long parse(Slice text) {
        return parse(text.array(), text.offset(), text.offset() + text.length());
    }

    public static long parse(byte[] bytes, int from, int to) {
        boolean negative = from < to && bytes[from] == '-';
        int first = negative ? from + 1 : from;
        int digits = to - first;
        if (digits < 1 || digits > 19 || (bytes[first] == '0' && to - from > 1)) {
            return INVALID;
        }
        long magnitude = 0;
        for (int i = first; i < to; i++) {
            int digit = bytes[i] - '0';
            if (digit < 0 || digit > 9) {
                return INVALID;
            }
            magnitude = 10 * magnitude + digit;
        }
        // Nineteen digits fit in 64 bits, so an overflow always shows in the sign.
        return magnitude < 0 ? INVALID : negative ? -magnitude : magnitude;
    }

    /** Whether {@code parsed}, the result of parsing {@code text}, is a number. */
    public static boolean isValid(long parsed, Slice text) {
        return parsed != INVALID || (text.length() == MAX_LENGTH && text.equals(SMALLEST));
    }

    /** Up to the 18th. */
    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    public static int length(long value) {
        if (value < 0) {
            return value == Long.MIN_VALUE ? MAX_LENGTH : 1 + length(-value);
        }
        int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(value | 1)) * 1233) >>> 12; // 1233/4096 is log10(2).
        return (value | 1) >= POWERS_OF_TEN[estimate] ? estimate + 1 : estimate;
    }

    /** Writes the text at {@code at} and returns the position after it. */
    public static int write(long value, byte[] target, int at) {
        int end = at + length(value);
        target[at] = '-';
        long rest = value > 0 ? -value : value; // Negative numbers reach one further than positive ones.
        int position = end;
        for (; rest <= -EIGHT_DIGITS; rest /= EIGHT_DIGITS) {
            position -= Long.BYTES;
            LittleEndian.putLong(target, position, eightDigits((int) -(rest % EIGHT_DIGITS)));
        }
        int leading = (int) -rest;
        do {
            target[--position] = (byte) ('0' + leading % 10);
            leading /= 10;
        } while (leading != 0);
        return end;
    }

    /** As {@link #write}, but quicker for being free to spoil the eight bytes from {@code at} on. */
    public static int writeLast(long value, byte[] target, int at) {
        if (value < 0 || value >= EIGHT_DIGITS) {
            return write(value, target, at);
        }
        int length = length(value);
        LittleEndian.putLong(target, at, eightDigits((int) value) >>> (Long.SIZE - length * Byte.SIZE));
        return at + length;
    }

    /** Splits the number into halves, quarters and digits, dividing all parts of a word with one multiplication. */
    private static long eightDigits(int number) {
        long halves = (number / 10_000) | ((long) (number % 10_000) << 32);
        long hundreds = ((halves * 10_486) >>> 20) & 0x0000007f0000007fL;
        long quarters = hundreds | ((halves - 100 * hundreds) << 16);
        long tens = ((quarters * 103) >>> 10) & 0x000f000f000f000fL;
        return tens | ((quarters - 10 * tens) << 8) | 0x3030303030303030L;
    }
}
