package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.exec.Closure;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** The {@code string} library. */
final class StringLibrary {
    /** No chunk can be loaded from binary, so a dump is only the signature of one. */
    private static final LuaString DUMP = LuaString.of("\033LuaQ");

    private StringLibrary() {}

    static LuaTable create() {
        LuaTable library = new LuaTable(0, 15);
        library.defineFunction("byte", StringLibrary::codes);
        library.defineFunction("char", StringLibrary::fromCodes);
        library.defineFunction("dump", StringLibrary::dump);
        library.defineFunction("find", StringSearch::find);
        library.defineFunction("format", StringFormat::format);
        library.defineFunction("gfind", StringSearch::iterate);
        library.defineFunction("gmatch", StringSearch::iterate);
        library.defineFunction("gsub", StringSearch::substitute);
        library.defineFunction("len", args -> (double) args.string(1).length());
        library.defineFunction("lower", args -> map(args, Ascii::toLower));
        library.defineFunction("match", StringSearch::match);
        library.defineFunction("rep", StringLibrary::repeat);
        library.defineFunction("reverse", StringLibrary::reverse);
        library.defineFunction("sub", StringLibrary::substring);
        library.defineFunction("upper", args -> map(args, Ascii::toUpper));
        return library;
    }

    /** Turns a position that may count from the end into one that counts from 1. It may still be out of range. */
    static long absolute(long position, LuaString string) {
        return position >= 0 ? position : Math.max(0, position + string.length() + 1);
    }

    private static LuaString slice(LuaString string, long first, long last) {
        long from = Math.max(1, absolute(first, string));
        long to = Math.min(string.length(), absolute(last, string));
        return from > to ? LuaString.EMPTY : string.substring((int) from - 1, (int) to);
    }

    private static Object substring(Arguments args) {
        return slice(args.string(1), args.integer(2), args.integer(3, -1));
    }

    private static Object codes(Arguments args) {
        LuaString string = args.string(1);
        long first = args.integer(2, 1);
        LuaString slice = slice(string, first, args.integer(3, first));
        if (slice.length() > LuaState.MAX_NATIVE_VALUES - args.count()) {
            throw args.lua().error("stack overflow (string slice too long)");
        }
        Object[] codes = new Object[slice.length()];
        Arrays.setAll(codes, index -> (double) slice.byteAt(index));
        return codes;
    }

    private static Object fromCodes(Arguments args) {
        byte[] bytes = new byte[args.count()];
        for (int position = 1; position <= bytes.length; position++) {
            int code = args.int32(position);
            args.check(code >= 0 && code <= 0xff, position, "invalid value");
            bytes[position - 1] = (byte) code;
        }
        return new LuaString(bytes);
    }

    private static Object map(Arguments args, IntUnaryOperator mapping) {
        LuaString string = args.string(1);
        byte[] bytes = new byte[args.lua().reserve(string.length())];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) mapping.applyAsInt(string.byteAt(i));
        }
        return new LuaString(bytes);
    }

    private static Object reverse(Arguments args) {
        byte[] source = args.string(1).bytes();
        byte[] bytes = new byte[args.lua().reserve(source.length)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = source[bytes.length - 1 - i];
        }
        return new LuaString(bytes);
    }

    private static Object repeat(Arguments args) {
        byte[] unit = args.string(1).bytes();
        byte[] bytes = Arrays.copyOf(unit, args.lua().reserve((long) unit.length * Math.max(0, args.int32(2))));
        for (long filled = unit.length; filled < bytes.length; filled *= 2) {
            System.arraycopy(bytes, 0, bytes, (int) filled, (int) Math.min(filled, bytes.length - filled));
        }
        return new LuaString(bytes);
    }

    private static Object dump(Arguments args) {
        if (!(args.function(1) instanceof Closure)) {
            throw args.lua().error("unable to dump given function");
        }
        return DUMP;
    }
}
