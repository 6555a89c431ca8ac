package dev.cinnabar.lua;

import org.jspecify.annotations.Nullable;

/** Comparison, length and concatenation, with metamethods. */
public final class Operators {
    private Operators() {}

    public static boolean equal(double left, double right) {
        return left == right;
    }

    public static boolean equal(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        if (Values.rawEquals(left, right)) {
            return true;
        }
        return left instanceof LuaTable
                && right instanceof LuaTable
                && Boolean.TRUE.equals(askSharedHandler(lua, site, Metamethod.EQ, left, right));
    }

    public static boolean less(double left, double right) {
        return left < right;
    }

    public static boolean less(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return less(a, b);
        } else if (left instanceof LuaString a && right instanceof LuaString b) {
            return compare(lua, a, b) < 0;
        }
        return ordered(site, askSharedHandler(lua, site, Metamethod.LT, left, right), left, right);
    }

    public static boolean lessOrEqual(double left, double right) {
        return left <= right;
    }

    public static boolean lessOrEqual(LuaState lua, Site site, @Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return lessOrEqual(a, b);
        } else if (left instanceof LuaString a && right instanceof LuaString b) {
            return compare(lua, a, b) <= 0;
        }
        Boolean answer = askSharedHandler(lua, site, Metamethod.LE, left, right);
        if (answer != null) {
            return answer;
        }
        return !ordered(site, askSharedHandler(lua, site, Metamethod.LT, /* first= */ right, left), left, right);
    }

    private static int compare(LuaState lua, LuaString left, LuaString right) {
        lua.spendOnBytes(Math.min(left.length(), right.length()));
        return left.compareTo(right);
    }

    private static boolean ordered(Site site, @Nullable Boolean answer, @Nullable Object left, @Nullable Object right) {
        if (answer != null) {
            return answer;
        }
        String first = Values.typeName(left);
        String second = Values.typeName(right);
        // Lua 5.1 tells type names apart by their third letter alone, so a string and a thread count as alike.
        boolean alike = first.charAt(2) == second.charAt(2);
        throw site.error("attempt to compare " + (alike ? "two " + first + " values" : first + " with " + second));
    }

    /** Null unless both operands have the same handler. */
    private static @Nullable Boolean askSharedHandler(
            LuaState lua, Site site, Metamethod event, @Nullable Object first, @Nullable Object second) {
        Object handler = event.of(lua, first);
        if (handler == null || !Values.rawEquals(handler, event.of(lua, second))) {
            return null;
        }
        return Values.isTrue(Metamethod.call(lua, site, handler, first, second));
    }

    static @Nullable Object eitherHandler(
            LuaState lua, Metamethod event, @Nullable Object left, @Nullable Object right) {
        Object handler = event.of(lua, left);
        return handler != null ? handler : event.of(lua, right);
    }

    public static Object not(@Nullable Object value) {
        return !Values.isTrue(value);
    }

    public static double length(Site site, @Nullable Object value) {
        if (value instanceof LuaTable table) {
            return table.length();
        } else if (value instanceof LuaString string) {
            return string.length();
        }
        throw site.typeError("get length of", value, 0);
    }

    /** Works from the right, joining each run of strings and numbers in one step. Overwrites {@code parts}. */
    public static @Nullable Object concat(LuaState lua, Site site, @Nullable Object[] parts) {
        int last = parts.length - 1;
        while (last > 0) {
            int first = last + 1;
            while (first > 0 && isText(parts[first - 1])) {
                first--;
            }
            if (first < last) {
                parts[first] = join(lua, parts, first, last);
                last = first;
            } else {
                last--;
                parts[last] = concatByHandler(lua, site, parts[last], parts[last + 1], last);
            }
        }
        return parts[0];
    }

    private static boolean isText(@Nullable Object value) {
        return value instanceof LuaString || value instanceof Double;
    }

    private static LuaString join(LuaState lua, @Nullable Object[] parts, int first, int last) {
        long length = 0;
        for (int i = first; i <= last; i++) {
            LuaString part = Values.describe(parts[i]);
            parts[i] = part;
            length += part.length();
        }
        byte[] joined = new byte[lua.reserve(length)];
        int end = 0;
        for (int i = first; i <= last; i++) {
            byte[] part = Values.describe(parts[i]).bytes();
            System.arraycopy(part, 0, joined, end, part.length);
            end += part.length;
        }
        return new LuaString(joined);
    }

    private static @Nullable Object concatByHandler(
            LuaState lua, Site site, @Nullable Object left, @Nullable Object right, int leftOperand) {
        Object handler = eitherHandler(lua, Metamethod.CONCAT, left, right);
        if (handler == null) {
            throw isText(left)
                    ? site.typeError("concatenate", right, leftOperand + 1)
                    : site.typeError("concatenate", left, leftOperand);
        }
        return Metamethod.call(lua, site, handler, left, right);
    }
}
