package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.NumberScanner;
import dev.cinnabar.lua.Values;
import java.util.ArrayList;
import java.util.List;

/** The {@code struct} library, which packs values as C lays them out. */
final class StructLibrary {
    private static final String TOO_SHORT = "data string too short";

    private StructLibrary() {}

    static LuaTable create() {
        LuaTable library = new LuaTable();
        library.defineFunction("pack", StructLibrary::pack);
        library.defineFunction("unpack", StructLibrary::unpack);
        library.defineFunction("size", StructLibrary::size);
        return library;
    }

    private static Object pack(Arguments args) {
        StructFormat field = new StructFormat(args);
        Buffer output = new Buffer(args.lua());
        int argument = 1;
        while (field.next()) {
            field.checkOption();
            output.addInteger(0, field.padding(output.length()), false);
            if (field.option == 'x') {
                output.add(0);
                continue;
            }
            boolean text = field.option == 'c' || field.option == 's';
            if (++argument > args.count()) {
                throw args.bad(argument, (text ? "string" : "number") + " expected, got nil");
            } else if (text) {
                packString(args, argument, field, output);
            } else {
                output.addInteger(bits(args.number(argument), field.option), field.size, field.bigEndian);
            }
        }
        return output.toLuaString();
    }

    private static void packString(Arguments args, int argument, StructFormat field, Buffer output) {
        LuaString string = args.string(argument);
        args.check(string.length() >= field.size, argument + 1, "string too short");
        output.add(string.bytes(), 0, field.size == 0 ? string.length() : field.size);
        if (field.option == 's') {
            output.add(0);
        }
    }

    private static long bits(double number, int option) {
        return switch (option) {
            case 'f' -> Float.floatToRawIntBits((float) number);
            case 'd' -> Double.doubleToRawLongBits(number);
            default -> Values.truncateUnsigned(number);
        };
    }

    private static Object unpack(Arguments args) {
        StructFormat field = new StructFormat(args);
        LuaString data = args.string(2);
        long offset = args.integer(3, 1) - 1;
        args.check(offset != -1, 3, "offset must be 1 or greater");
        List<Object> values = new ArrayList<>();
        while (field.next()) {
            offset += field.padding(offset);
            args.check(offset >= 0 && offset <= data.length() - field.size, 2, TOO_SHORT);
            field.checkOption();
            if (values.size() + args.count() + 2 > LuaState.MAX_NATIVE_VALUES) {
                throw args.lua().error("stack overflow (too many results)");
            }
            offset += unpackField(args, field, data, (int) offset, values);
        }
        values.add((double) (offset + 1));
        return values.toArray();
    }

    /** Returns the number of bytes read. */
    private static int unpackField(
            Arguments args, StructFormat field, LuaString data, int offset, List<Object> values) {
        switch (field.option) {
            case 'x' -> {}
            case 's' -> {
                int end = data.terminator(offset);
                if (end == data.length()) {
                    throw args.lua().error("unfinished string in data");
                }
                values.add(data.substring(offset, end));
                return end + 1 - offset;
            }
            case 'c' -> {
                long size = field.size > 0 ? field.size : takeSize(args, values);
                args.check(size >= 0 && size <= data.length() - offset, 2, TOO_SHORT);
                values.add(data.substring(offset, offset + (int) size));
                return (int) size;
            }
            default -> values.add(number(PackedIntegers.unsigned(data, offset, field.size, field.bigEndian), field));
        }
        return field.size;
    }

    /** "c0" takes its size from the value before it, and replaces that value. */
    private static long takeSize(Arguments args, List<Object> values) {
        Double size = values.isEmpty() ? null : Values.toNumber(values.removeLast());
        if (size == null) {
            throw args.lua().error("format 'c0' needs a previous size");
        }
        return Values.truncateUnsigned(size);
    }

    private static double number(long bits, StructFormat field) {
        return switch (field.option) {
            case 'f' -> Float.intBitsToFloat((int) bits);
            case 'd' -> Double.longBitsToDouble(bits);
            default ->
                Ascii.isLower(field.option)
                        ? (double) PackedIntegers.extendSign(bits, field.size)
                        : NumberScanner.unsignedToDouble(bits);
        };
    }

    private static Object size(Arguments args) {
        StructFormat field = new StructFormat(args);
        long size = 0;
        while (field.next()) {
            if (!Ascii.isLetterOrDigit(field.option)) {
                field.checkOption();
            }
            args.check(field.option != 's', 1, "option 's' has no fixed size");
            args.check(field.option != 'c' || field.size > 0, 1, "option 'c0' has no fixed size");
            size += (long) field.padding(size) + field.size;
        }
        return (double) size;
    }
}
