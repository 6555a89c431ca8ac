package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import java.util.HexFormat;
import java.util.function.IntBinaryOperator;

/** The {@code bit} library: operations on signed 32-bit integers. */
final class BitLibrary {
    /** Adding this leaves a number, rounded and modulo 2^32, in the low bits of the sum. */
    private static final double ALIGNER = 0x1.8p52;

    private static final int HEX_DIGITS = 8;

    private BitLibrary() {}

    static LuaTable create() {
        LuaTable bit = new LuaTable();
        bit.defineFunction("tobit", args -> (double) bits(args, 1));
        bit.defineFunction("bnot", args -> (double) ~bits(args, 1));
        bit.defineFunction("bswap", args -> (double) Integer.reverseBytes(bits(args, 1)));
        bit.defineFunction("band", args -> fold(args, (a, b) -> a & b));
        bit.defineFunction("bor", args -> fold(args, (a, b) -> a | b));
        bit.defineFunction("bxor", args -> fold(args, (a, b) -> a ^ b));
        bit.defineFunction("lshift", args -> (double) (bits(args, 1) << bits(args, 2)));
        bit.defineFunction("rshift", args -> (double) (bits(args, 1) >>> bits(args, 2)));
        bit.defineFunction("arshift", args -> (double) (bits(args, 1) >> bits(args, 2)));
        bit.defineFunction("rol", args -> (double) Integer.rotateLeft(bits(args, 1), bits(args, 2)));
        bit.defineFunction("ror", args -> (double) Integer.rotateRight(bits(args, 1), bits(args, 2)));
        bit.defineFunction("tohex", BitLibrary::toHex);
        return bit;
    }

    private static int bits(Arguments args, int position) {
        return (int) Double.doubleToRawLongBits(args.number(position) + ALIGNER);
    }

    private static double fold(Arguments args, IntBinaryOperator operator) {
        int result = bits(args, 1);
        for (int position = args.count(); position > 1; position--) {
            result = operator.applyAsInt(result, bits(args, position));
        }
        return result;
    }

    private static Object toHex(Arguments args) {
        int value = bits(args, 1);
        long width = args.count() < 2 ? HEX_DIGITS : bits(args, 2);
        HexFormat format = width < 0 ? HexFormat.of().withUpperCase() : HexFormat.of();
        return LuaString.of(format.toHexDigits(value, (int) Math.min(Math.abs(width), HEX_DIGITS)));
    }
}
