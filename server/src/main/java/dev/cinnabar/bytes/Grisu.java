package dev.cinnabar.bytes;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Prints positive finite doubles by Loitsch's Grisu2. Its digits always read back exactly but are not always the
 * fewest, so a better algorithm would differ from Redis.
 *
 * <p>The interval of reals that round to the double is scaled by a power of ten into unsigned 64-bit fixed point. The
 * digits are the shortest prefix of its upper end that lies inside it, lowered towards the double itself.
 */
final class Grisu {
    private static final int FIRST_POWER = -348;
    private static final int POWER_STEP = 8;
    private static final int POWER_COUNT = 87;
    private static final int MIN_FRACTION_BITS = 32;
    private static final int MAX_FRACTION_BITS = 60;
    private static final int STORED_BITS = 52;

    /** Every eighth power of ten, as a rounded 64-bit significand times a power of two. */
    private static final long[] SIGNIFICANDS = new long[POWER_COUNT];

    private static final int[] EXPONENTS = new int[POWER_COUNT];

    static {
        for (int i = 0; i < POWER_COUNT; i++) {
            int power = FIRST_POWER + i * POWER_STEP;
            BigInteger scale = BigInteger.TEN.pow(Math.abs(power));
            int headroom = power < 0 ? scale.bitLength() + 2 * Long.SIZE : 0;
            BigInteger exact = power < 0 ? BigInteger.ONE.shiftLeft(headroom).divide(scale) : scale;
            int excess = exact.bitLength() - Long.SIZE;
            SIGNIFICANDS[i] = exact.shiftRight(excess - 1)
                    .add(BigInteger.ONE)
                    .shiftRight(1)
                    .longValue();
            EXPONENTS[i] = excess - headroom;
        }
    }

    private Grisu() {}

    static int write(double value, byte[] target, int at) {
        long bits = Double.doubleToRawLongBits(value);
        int biased = (int) (bits >>> STORED_BITS);
        long stored = bits & ((1L << STORED_BITS) - 1);
        long quarters = 4 * (biased == 0 ? stored : stored | 1L << STORED_BITS);
        int shift = Long.numberOfLeadingZeros(quarters + 2);
        int exponent = Math.max(biased, 1) - 1077 - shift;

        int index = powerIndex(exponent);
        long scale = SIGNIFICANDS[index];
        long upper = multiply((quarters + 2) << shift, scale) - 1;
        long width = upper - (multiply((quarters - (stored == 0 ? 1 : 2)) << shift, scale) + 1);
        long aboveValue = upper - multiply(quarters << shift, scale);
        int point = fractionBits(exponent, index);
        int power = -(FIRST_POWER + index * POWER_STEP);

        long unit = 1L << point;
        long digits = upper >>> point;
        long cut = upper & (unit - 1);
        if (cut <= width) {
            while (digits >= 10 && Long.compareUnsigned(cut + digits % 10 * unit, width) <= 0) {
                cut += digits % 10 * unit;
                digits /= 10;
                unit *= 10;
                power++;
            }
        } else {
            do {
                cut *= 10;
                digits = 10 * digits + (cut >>> point);
                cut &= unit - 1;
                width *= 10;
                aboveValue *= 10;
                power--;
            } while (Long.compareUnsigned(cut, width) >= 0);
        }
        return layOut(digits - stepsDown(cut, unit, width, aboveValue), power, target, at);
    }

    private static int powerIndex(int exponent) {
        int index = ((int) (-(exponent + POWER_COUNT) * 0.30102999566398114) - FIRST_POWER) / POWER_STEP;
        while (fractionBits(exponent, index) > MAX_FRACTION_BITS) {
            index++;
        }
        while (fractionBits(exponent, index) < MIN_FRACTION_BITS) {
            index--;
        }
        return index;
    }

    private static int fractionBits(int exponent, int index) {
        return -(exponent + EXPONENTS[index] + Long.SIZE);
    }

    private static long multiply(long a, long b) {
        return Math.unsignedMultiplyHigh(a, b) + ((a * b) >>> 63);
    }

    /** How often the last digit can drop and come nearer to the value. All are distances below the upper end. */
    private static int stepsDown(long cut, long unit, long width, long value) {
        int steps = 0;
        for (long here = cut; less(here, value) && !less(width - here, unit); here += unit) {
            if (!less(here + unit, value) && !less(here + unit - value, value - here)) {
                break;
            }
            steps++;
        }
        return steps;
    }

    private static boolean less(long a, long b) {
        return Long.compareUnsigned(a, b) < 0;
    }

    /** Writes {@code digits} times ten to the {@code power} in the notation that Redis picks. */
    private static int layOut(long digits, int power, byte[] target, int at) {
        int count = Integers.length(digits);
        int exponent = power + count - 1;
        if (power >= 0 && power < 8) {
            Arrays.fill(target, Integers.write(digits, target, at), at + count + power, (byte) '0');
            return at + count + power;
        }
        if (power < 0 && (power > -7 || Math.abs(exponent) < 4)) {
            if (exponent >= 0) {
                return writeWithPoint(digits, exponent + 1, target, at);
            }
            Arrays.fill(target, at, at + 1 - exponent, (byte) '0');
            target[at + 1] = '.';
            return Integers.write(digits, target, at + 1 - exponent);
        }
        int end = count == 1 ? Integers.write(digits, target, at) : writeWithPoint(digits, 1, target, at);
        target[end] = 'e';
        target[end + 1] = (byte) (exponent < 0 ? '-' : '+');
        return Integers.write(Math.abs(exponent), target, end + 2);
    }

    private static int writeWithPoint(long digits, int wholeDigits, byte[] target, int at) {
        int end = Integers.write(digits, target, at + 1);
        System.arraycopy(target, at + 1, target, at, wholeDigits);
        target[at + wholeDigits] = '.';
        return end;
    }
}
