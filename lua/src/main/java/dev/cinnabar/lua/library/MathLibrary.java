package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Arithmetic;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Values;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** The {@code math} library. Its random numbers are POSIX's lrand48, as in Redis, so a seed gives the same series. */
final class MathLibrary {
    private static final double RADIANS_PER_DEGREE = Math.PI / 180;
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long INCREMENT = 0xB;
    private static final long STATE_MASK = (1L << 48) - 1;
    private static final long SEED_SUFFIX = 0x330E;

    private long state = 0x1234ABCD_330EL;

    LuaTable create() {
        LuaTable math = new LuaTable();
        math.define("pi", Math.PI);
        math.define("huge", Double.POSITIVE_INFINITY);
        unary(math, "abs", Math::abs);
        unary(math, "ceil", Math::ceil);
        unary(math, "floor", Math::floor);
        unary(math, "sqrt", Math::sqrt);
        unary(math, "exp", Math::exp);
        unary(math, "log", x -> x < 0 ? Double.NaN : Math.log(x));
        unary(math, "log10", x -> x < 0 ? Double.NaN : Math.log10(x));
        unary(math, "sin", Math::sin);
        unary(math, "cos", Math::cos);
        unary(math, "tan", Math::tan);
        unary(math, "asin", x -> Math.abs(x) > 1 ? Double.NaN : Math.asin(x));
        unary(math, "acos", x -> Math.abs(x) > 1 ? Double.NaN : Math.acos(x));
        unary(math, "atan", Math::atan);
        unary(math, "sinh", Math::sinh);
        unary(math, "cosh", Math::cosh);
        unary(math, "tanh", Math::tanh);
        unary(math, "deg", x -> x / RADIANS_PER_DEGREE);
        unary(math, "rad", x -> x * RADIANS_PER_DEGREE);
        binary(math, "atan2", Math::atan2);
        binary(math, "pow", Arithmetic::power);
        binary(math, "ldexp", (x, exponent) -> Math.scalb(x, (int) Values.truncate(exponent)));
        binary(math, "fmod", MathLibrary::remainder);
        binary(math, "mod", MathLibrary::remainder);
        math.defineFunction("modf", MathLibrary::splitFraction);
        math.defineFunction("frexp", MathLibrary::splitExponent);
        math.defineFunction("min", args -> extreme(args, -1));
        math.defineFunction("max", args -> extreme(args, 1));
        math.defineFunction("random", this::random);
        math.defineFunction("randomseed", this::seed);
        return math;
    }

    private static void unary(LuaTable math, String name, DoubleUnaryOperator function) {
        math.defineFunction(name, args -> function.applyAsDouble(args.number(1)));
    }

    /** If both arguments are bad, Redis blames the second. */
    private static void binary(LuaTable math, String name, DoubleBinaryOperator function) {
        math.defineFunction(name, args -> {
            double second = args.number(2);
            return function.applyAsDouble(args.number(1), second);
        });
    }

    private static double remainder(double dividend, double divisor) {
        double remainder = dividend % divisor;
        return Double.isNaN(remainder) ? Arithmetic.INVALID : remainder;
    }

    private static Object splitFraction(Arguments args) {
        double number = args.number(1);
        double whole = number < 0 ? Math.ceil(number) : Math.floor(number);
        return Values.pack(whole, Math.copySign(Double.isInfinite(number) ? 0 : number - whole, number));
    }

    private static Object splitExponent(Arguments args) {
        double number = args.number(1);
        if (number == 0 || !Double.isFinite(number)) {
            return Values.pack(number, 0.0);
        }
        int subnormalShift = Math.abs(number) < Double.MIN_NORMAL ? Long.SIZE : 0;
        int exponent = Math.getExponent(Math.scalb(number, subnormalShift)) + 1 - subnormalShift;
        return Values.pack(Math.scalb(number, -exponent), (double) exponent);
    }

    private static Object extreme(Arguments args, int direction) {
        double best = args.number(1);
        for (int position = 2; position <= args.count(); position++) {
            double candidate = args.number(position);
            best = candidate * direction > best * direction ? candidate : best;
        }
        return best;
    }

    private Object random(Arguments args) {
        state = (state * MULTIPLIER + INCREMENT) & STATE_MASK;
        double fraction = (double) ((state >>> 17) % Integer.MAX_VALUE) / Integer.MAX_VALUE;
        if (args.count() == 0) {
            return fraction;
        } else if (args.count() > 2) {
            throw args.lua().error("wrong number of arguments");
        }
        int low = args.count() == 2 ? args.int32(1) : 1;
        int high = args.int32(args.count());
        args.check(low <= high, args.count(), "interval is empty");
        return Math.floor(fraction * (high - low + 1)) + low;
    }

    private Object seed(Arguments args) {
        state = Integer.toUnsignedLong(args.int32(1)) << 16 | SEED_SUFFIX;
        return Values.none();
    }
}
