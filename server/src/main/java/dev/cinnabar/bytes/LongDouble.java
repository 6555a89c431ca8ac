package dev.cinnabar.bytes;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The x87 80-bit float in which Redis computes INCRBYFLOAT and HINCRBYFLOAT: parsing, addition and printing, each
 * rounded to nearest, ties to even.
 *
 * <p>The value is {@code significand * 2^exponent}. The significand is unsigned, and zero or has its top bit set.
 * Subnormal numbers keep all 64 bits, which cannot show in the 17 decimals that are printed. Ordinary numbers take
 * 128-bit arithmetic in pairs of longs; the rest takes big integers, which the length and range limits keep small.
 */
public final class LongDouble {
    public static final LongDouble ZERO = new LongDouble(false, 0, -1);

    public static final int MAX_TEXT_LENGTH = 5119;
    private static final int MAX_EXPONENT = 16_320;

    /** Anything below this is at most half the smallest subnormal. */
    private static final int MIN_EXPONENT = -16_509;

    private static final LongDouble INFINITE = new LongDouble(false, Long.MIN_VALUE, MAX_EXPONENT + 1);
    public static final LongDouble LARGEST = new LongDouble(false, -1, MAX_EXPONENT);
    private static final int PLAIN_DIGITS = 18;
    private static final long FIVE_TO_THE_18 = 3_814_697_265_625L;
    private static final int DECIMALS = 17;
    private static final long TEN_TO_THE_17 = 100_000_000_000_000_000L;

    private final boolean negative;
    private final long significand;
    private final int exponent;

    private LongDouble(boolean negative, long significand, int exponent) {
        this.negative = negative;
        this.significand = significand;
        this.exponent = exponent;
    }

    /** Null for text that is no number or is out of range. {@code inf} is a number, but not a finite one. */
    public static @Nullable LongDouble parse(Slice text) {
        int length = text.length();
        boolean negative = length > 0 && text.byteAt(0) == '-';
        int first = negative ? 1 : 0;
        int point = skipDigits(text, first);
        int end = point < length && text.byteAt(point) == '.' ? skipDigits(text, point + 1) : point;
        if (end < length || point == first || point - first > PLAIN_DIGITS || end - point - 1 > PLAIN_DIGITS) {
            return parseRareForm(text);
        }
        long whole = 0;
        for (int i = first; i < point; i++) {
            whole = 10 * whole + text.byteAt(i) - '0';
        }
        long fraction = 0;
        for (int i = point + 1; i < end; i++) {
            fraction = 10 * fraction + text.byteAt(i) - '0';
        }
        fraction *= Integers.powerOfTen(PLAIN_DIGITS - Math.max(end - point - 1, 0));
        return fraction == 0 ? round(negative, 0, whole, 0) : ofDecimal(negative, whole, fraction);
    }

    public static LongDouble of(long value) {
        return round(value < 0, 0, Math.abs(value), 0);
    }

    /** The value is finite. */
    public static LongDouble of(double value) {
        int exponent = Math.getExponent(value) - (Double.PRECISION - 1);
        return round(value < 0, 0, (long) Math.scalb(Math.abs(value), -exponent), exponent);
    }

    private static int skipDigits(Slice text, int from) {
        int at = from;
        while (at < text.length() && text.byteAt(at) >= '0' && text.byteAt(at) <= '9') {
            at++;
        }
        return at;
    }

    /** {@code whole + fraction / 10^18}, by long division in 21-bit steps until there are bits enough to round. */
    private static LongDouble ofDecimal(boolean negative, long whole, long fraction) {
        long high = whole >>> (Long.SIZE - PLAIN_DIGITS);
        long low = whole << PLAIN_DIGITS | fraction / FIVE_TO_THE_18;
        long remainder = fraction % FIVE_TO_THE_18;
        int exponent = -PLAIN_DIGITS;
        for (; high < 4; exponent -= 21) {
            high = high << 21 | low >>> (Long.SIZE - 21);
            low = low << 21 | (remainder << 21) / FIVE_TO_THE_18;
            remainder = (remainder << 21) % FIVE_TO_THE_18;
        }
        return round(negative, high, low | Long.signum(remainder), exponent);
    }

    private static @Nullable LongDouble parseRareForm(Slice slice) {
        if (FloatText.isInfinity(slice.array(), slice.offset(), slice.offset() + slice.length())) {
            return slice.byteAt(0) == '-' ? INFINITE.negated() : INFINITE;
        }
        FloatText text = slice.length() > MAX_TEXT_LENGTH ? null : FloatText.parse(slice.toString());
        if (text == null || text.digits().isEmpty()) {
            return text == null ? null : ZERO;
        }
        if (Math.abs(text.exponent()) > (text.hexadecimal() ? 8L : 2L) * MAX_TEXT_LENGTH) {
            return null;
        }
        int power = (int) text.exponent();
        BigInteger fives = BigInteger.valueOf(5).pow(text.hexadecimal() ? 0 : Math.abs(power));
        BigInteger digits = new BigInteger(text.digits(), text.hexadecimal() ? 16 : 10);
        LongDouble value = power < 0
                ? ofRatio(text.negative(), digits, fives, power)
                : ofRatio(text.negative(), digits.multiply(fives), BigInteger.ONE, power);
        boolean vanishes = value.exponent < MIN_EXPONENT
                || (value.exponent == MIN_EXPONENT && value.significand == Long.MIN_VALUE);
        return value.isFinite() && !vanishes ? value : null;
    }

    private static LongDouble ofRatio(boolean negative, BigInteger above, BigInteger below, int exponent) {
        int shift = 100 + below.bitLength() - above.bitLength();
        BigInteger[] division =
                above.shiftLeft(Math.max(shift, 0)).divideAndRemainder(below.shiftLeft(Math.max(-shift, 0)));
        long high = division[0].shiftRight(Long.SIZE).longValue();
        return round(negative, high, division[0].longValue() | division[1].signum(), exponent - shift);
    }

    public boolean isFinite() {
        return exponent <= MAX_EXPONENT;
    }

    public boolean isZero() {
        return significand == 0;
    }

    public boolean fitsInLong() {
        return !exceeds(of(Long.MAX_VALUE)) && !of(Long.MIN_VALUE).exceeds(this);
    }

    /** Of a number that {@link #fitsInLong}, rounded towards zero. */
    public long wholePart() {
        long size = -exponent < Long.SIZE ? significand >>> -exponent : 0;
        return negative ? -size : size;
    }

    public LongDouble negated() {
        return significand == 0 ? this : new LongDouble(!negative, significand, exponent);
    }

    public boolean exceeds(LongDouble other) {
        if (negative != other.negative) {
            return other.negative;
        }
        return negative ? other.isLargerInSize(this) : isLargerInSize(other);
    }

    private boolean isLargerInSize(LongDouble other) {
        return (exponent == other.exponent || significand == 0 || other.significand == 0)
                ? Long.compareUnsigned(significand, other.significand) > 0
                : exponent > other.exponent;
    }

    /** The sum, which is not finite if it overflows or either term is not. An overflow keeps its sign. */
    public LongDouble plus(LongDouble other) {
        if (!isFinite() || !other.isFinite()) {
            return INFINITE;
        }
        if (significand == 0 || other.significand == 0) {
            return significand == 0 ? other : this;
        }
        if (other.isLargerInSize(this)) {
            return other.plus(this);
        }
        int gap = exponent - other.exponent;
        if (gap > Long.SIZE + 1) {
            return this;
        }
        // The larger term sits in bits 126 to 63, which leaves room for a carry.
        long high = significand >>> 1;
        long low = significand << 63;
        long otherHigh = gap < 63 ? other.significand >>> (gap + 1) : 0;
        long otherLow = gap <= 63
                ? other.significand << (63 - gap)
                : other.significand >>> (gap - 63) | (other.significand << (127 - gap) == 0 ? 0 : 1);
        if (negative == other.negative) {
            long carry = Long.compareUnsigned(low + otherLow, low) < 0 ? 1 : 0;
            return round(negative, high + otherHigh + carry, low + otherLow, exponent - 63);
        }
        long borrow = Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0;
        return round(negative, high - otherHigh - borrow, low - otherLow, exponent - 63);
    }

    /** The nearest to the 128 bits times {@code 2^exponent}. Bits dropped earlier must show as a 1 in the lowest. */
    private static LongDouble round(boolean negative, long high, long low, int exponent) {
        if (high == 0) {
            int spare = Long.numberOfLeadingZeros(low);
            return low == 0 ? ZERO : new LongDouble(negative, low << spare, exponent - spare);
        }
        int excess = Long.SIZE - Long.numberOfLeadingZeros(high);
        long rounded = shiftRounding(high, low, excess);
        return rounded == 0
                ? new LongDouble(negative, Long.MIN_VALUE, exponent + excess + 1)
                : new LongDouble(negative, rounded, exponent + excess);
    }

    /** The low half of the 128 bits shifted right by 1 to 127 and rounded. */
    private static long shiftRounding(long high, long low, int shift) {
        long kept = shift < Long.SIZE ? high << -shift | low >>> shift : high >>> (shift - Long.SIZE);
        long dropped = shift <= Long.SIZE ? low << -shift : high << -shift | (low == 0 ? 0 : 1);
        boolean up = dropped < 0 && (dropped != Long.MIN_VALUE || (kept & 1) == 1);
        return up ? kept + 1 : kept;
    }

    /** What C prints for {@code %.17Lg}. */
    public String significantDigits() {
        if (!isFinite()) {
            return negative ? "-inf" : "inf";
        }
        boolean isWhole = exponent < 0 && Long.numberOfTrailingZeros(significand) >= -exponent;
        if (isWhole && Math.abs(wholePart()) < TEN_TO_THE_17) {
            return Long.toString(wholePart());
        }
        BigInteger bits = new BigInteger((negative ? "-" : "") + Long.toUnsignedString(significand));
        BigDecimal exact = exponent >= 0
                ? new BigDecimal(bits.shiftLeft(exponent))
                : new BigDecimal(bits.multiply(BigInteger.valueOf(5).pow(-exponent)), -exponent);
        BigDecimal rounded =
                exact.round(new MathContext(DECIMALS, RoundingMode.HALF_EVEN)).stripTrailingZeros();
        int power = rounded.precision() - rounded.scale() - 1;
        return power >= -4 && power < DECIMALS
                ? rounded.toPlainString()
                : String.format(
                        Locale.ROOT,
                        "%se%+03d",
                        rounded.scaleByPowerOfTen(-power).toPlainString(),
                        power);
    }

    /** The text of a finite number: up to 17 decimals, with no exponent and no trailing zeros. */
    public Slice text(Scratch scratch) {
        if (exponent >= 0) {
            BigInteger whole = new BigInteger(Long.toUnsignedString(significand)).shiftLeft(exponent);
            return Slice.of((negative ? whole.negate() : whole).toString());
        }
        int shift = Math.min(-exponent, 127);
        long whole = shift < Long.SIZE ? significand >>> shift : 0;
        long bits = significand - (whole << shift);
        long decimals = shiftRounding(Math.unsignedMultiplyHigh(bits, TEN_TO_THE_17), bits * TEN_TO_THE_17, shift);
        whole += decimals / TEN_TO_THE_17;
        decimals %= TEN_TO_THE_17;

        Slice text = scratch.take(Integers.MAX_LENGTH + 1 + DECIMALS);
        byte[] target = text.array();
        target[0] = '-';
        int point = Integers.write(whole, target, negative && (whole | decimals) != 0 ? 1 : 0);
        if (decimals == 0) {
            return text.wrap(target, 0, point);
        }
        int end = Integers.write(TEN_TO_THE_17 + decimals, target, point); // The leading 1 keeps the point's place.
        target[point] = '.';
        while (target[end - 1] == '0') {
            end--;
        }
        return text.wrap(target, 0, end);
    }
}
