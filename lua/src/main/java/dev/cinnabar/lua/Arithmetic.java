package dev.cinnabar.lua;

import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators. Each has a method of its own, so that the JIT keeps a profile for each. */
public final class Arithmetic {
    /** The NaN that x86 makes of an invalid operation. It prints as "-nan". */
    public static final double INVALID = Double.longBitsToDouble(0xfff8_0000_0000_0000L);

    private Arithmetic() {}

    public static double add(double left, double right) {
        return left + right;
    }

    public static @Nullable Object add(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return add(a, b);
        }
        return coerce(lua, site, Metamethod.ADD, Arithmetic::add, left, right);
    }

    public static double subtract(double left, double right) {
        return left - right;
    }

    public static @Nullable Object subtract(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return subtract(a, b);
        }
        return coerce(lua, site, Metamethod.SUB, Arithmetic::subtract, left, right);
    }

    public static double multiply(double left, double right) {
        return left * right;
    }

    public static @Nullable Object multiply(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return multiply(a, b);
        }
        return coerce(lua, site, Metamethod.MUL, Arithmetic::multiply, left, right);
    }

    public static double divide(double left, double right) {
        return left / right;
    }

    public static @Nullable Object divide(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return divide(a, b);
        }
        return coerce(lua, site, Metamethod.DIV, Arithmetic::divide, left, right);
    }

    public static double modulo(double left, double right) {
        return left - Math.floor(left / right) * right;
    }

    public static @Nullable Object modulo(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return modulo(a, b);
        }
        return coerce(lua, site, Metamethod.MOD, Arithmetic::modulo, left, right);
    }

    /** C's {@code pow}, which differs from Java's where the base is 1 or -1. */
    public static double power(double base, double exponent) {
        if (base == 1 || (base == -1 && Double.isInfinite(exponent))) {
            return 1;
        }
        double result = Math.pow(base, exponent);
        return Double.isNaN(result) ? INVALID : result;
    }

    public static @Nullable Object power(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        return coerce(lua, site, Metamethod.POW, Arithmetic::power, left, right);
    }

    public static double negate(double operand) {
        return -operand;
    }

    public static @Nullable Object negate(LuaState lua, Site site, @Nullable Object operand) {
        return coerce(lua, site, Metamethod.UNM, (number, same) -> negate(number), operand, operand);
    }

    /** The start (0), limit (1) or step (2) of a numeric for. */
    public static double loopBound(Site site, @Nullable Object value, int role) {
        Double number = Values.toNumber(value);
        if (number == null) {
            String what = role == 0 ? "initial value" : role == 1 ? "limit" : "step";
            throw site.error("'for' " + what + " must be a number");
        }
        return number;
    }

    public static boolean inRange(double counter, double limit, double step) {
        return step > 0 ? counter <= limit : limit <= counter;
    }

    private static @Nullable Object coerce(
            LuaState lua,
            Site site,
            Metamethod event,
            DoubleBinaryOperator operator,
            @Nullable Object left,
            @Nullable Object right) {
        Double a = Values.toNumber(left);
        Double b = Values.toNumber(right);
        if (a != null && b != null) {
            return operator.applyAsDouble(a, b);
        }
        Object handler = Operators.eitherHandler(lua, event, left, right);
        if (handler == null) {
            throw site.typeError("perform arithmetic on", a == null ? left : right, a == null ? 0 : 1);
        }
        return Metamethod.call(lua, site, handler, left, right);
    }
}
