package dev.cinnabar.lua;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Types, coercions and packs: what can be said of values without running a metamethod. */
public final class Values {
    private static final Object[] NONE = {};

    private Values() {}

    public static boolean isTrue(@Nullable Object value) {
        return value instanceof Boolean truth ? truth : value != null;
    }

    @SuppressWarnings("ReferenceEquality") // tables and functions are equal only to themselves
    public static boolean rawEquals(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Double number) {
            return right instanceof Double other && number.doubleValue() == other.doubleValue();
        }
        return left == right || (left instanceof LuaString string && string.equals(right));
    }

    public static String typeName(@Nullable Object value) {
        return switch (value) {
            case null -> "nil";
            case LuaString _ -> "string";
            case Double _ -> "number";
            case LuaTable _ -> "table";
            case Boolean _ -> "boolean";
            case LuaFunction _ -> "function";
            case LuaThread _ -> "thread";
            default -> "userdata";
        };
    }

    /** A number, or a string that reads as one; else null. */
    public static @Nullable Double toNumber(@Nullable Object value) {
        if (value instanceof Double number) {
            return number;
        }
        return value instanceof LuaString string ? NumberScanner.parse(string) : null;
    }

    /** A string, or a number written as one; else null. */
    public static @Nullable LuaString toLuaString(@Nullable Object value) {
        if (value instanceof LuaString string) {
            return string;
        }
        return value instanceof Double number ? LuaString.of(NumberFormat.toString(number)) : null;
    }

    /** What {@code tostring} gives in the absence of a metamethod. */
    public static LuaString describe(@Nullable Object value) {
        LuaString text = toLuaString(value);
        if (text != null) {
            return text;
        } else if (value == null || value instanceof Boolean) {
            return LuaString.of(value == null ? "nil" : value.toString());
        }
        String address = value instanceof Userdata ? "(nil)" : "0x%012x".formatted(System.identityHashCode(value));
        return LuaString.of(typeName(value) + ": " + address);
    }

    /** C's cast to a 64-bit integer on x86, where all that does not fit becomes the least value. */
    public static long truncate(double number) {
        return number < 0x1p63 ? (long) number : Long.MIN_VALUE;
    }

    /** C's cast to an unsigned 64-bit integer on x86. */
    public static long truncateUnsigned(double number) {
        return number >= 0x1p63 ? truncate(number - 0x1p63) ^ Long.MIN_VALUE : truncate(number);
    }

    /** The pack of no values. */
    public static @Nullable Object[] none() {
        return NONE;
    }

    public static @Nullable Object[] pack(@Nullable Object... values) {
        return values;
    }

    /** One value of a pack, counted from 0, or nil beyond its end. */
    public static @Nullable Object pick(@Nullable Object pack, int index) {
        if (pack instanceof Object[] values) {
            return index < values.length ? values[index] : null;
        }
        return index == 0 ? pack : null;
    }

    public static @Nullable Object first(@Nullable Object pack) {
        return pick(pack, 0);
    }

    /** The values of a pack from an index on. */
    public static @Nullable Object[] rest(@Nullable Object[] values, int from) {
        return from >= values.length ? NONE : Arrays.copyOfRange(values, from, values.length);
    }

    public static @Nullable Object[] prepend(@Nullable Object value, @Nullable Object pack) {
        return spreadLast(pack(value, pack));
    }

    /** Replaces the last element, a pack, with its values. */
    public static @Nullable Object[] spreadLast(@Nullable Object[] values) {
        int last = values.length - 1;
        if (!(values[last] instanceof Object[] tail)) {
            return values;
        } else if (last == 0) {
            return tail;
        }
        @Nullable Object[] all = Arrays.copyOf(values, last + tail.length);
        System.arraycopy(tail, 0, all, last, tail.length);
        return all;
    }
}
