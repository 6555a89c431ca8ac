package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.LuaString;

/** Steps through the fields of a {@code struct} format, with the sizes of a 64-bit, little-endian C. */
final class StructFormat {
    private static final String OPTIONS = "bBhHiIlLTfdcsx";
    private static final int MAX_INTEGER_SIZE = 32;
    private static final int NATIVE_ALIGNMENT = 8;

    private final Arguments args;
    private final LuaString text;
    private int position;
    private int alignment = 1;
    boolean bigEndian;
    int option;
    /** Zero for "s" and "c0", whose data decides. */
    int size;

    StructFormat(Arguments args) {
        this.args = args;
        text = args.string(1);
    }

    /** Moves to the next field, applying the options on the way. Returns false at the end. */
    boolean next() {
        while (peek() != 0) {
            option = text.byteAt(position++);
            switch (option) {
                case ' ' -> {}
                case '<', '>' -> bigEndian = option == '>';
                case '!' -> readAlignment();
                default -> {
                    size = readSize();
                    return true;
                }
            }
        }
        return false;
    }

    void checkOption() {
        if (OPTIONS.indexOf(option) < 0) {
            throw args.bad(1, "invalid format option '" + (char) option + "'");
        }
    }

    /** The bytes to skip before the field, if it would start at this offset. */
    int padding(long offset) {
        int unit = Math.min(size, alignment);
        return unit == 0 || option == 'c' ? 0 : (int) ((unit - (offset & (unit - 1))) & (unit - 1));
    }

    private int readSize() {
        return switch (option) {
            case 'b', 'B', 'x' -> 1;
            case 'h', 'H' -> 2;
            case 'f' -> 4;
            case 'l', 'L', 'T', 'd' -> 8;
            case 'c' -> readNumber(1);
            case 'i', 'I' -> readIntegerSize();
            default -> 0;
        };
    }

    private int readIntegerSize() {
        int bytes = readNumber(Integer.BYTES);
        if (bytes > MAX_INTEGER_SIZE) {
            throw args.lua().error("integral size " + bytes + " is larger than limit of " + MAX_INTEGER_SIZE);
        }
        return bytes;
    }

    private void readAlignment() {
        alignment = readNumber(NATIVE_ALIGNMENT);
        if (Integer.bitCount(alignment) != 1) {
            throw args.lua().error("alignment " + alignment + " is not a power of 2");
        }
    }

    private int readNumber(int fallback) {
        long number = Ascii.isDigit(peek()) ? 0 : fallback;
        while (Ascii.isDigit(peek())) {
            number = number * 10 + text.byteAt(position++) - '0';
            if (number > Integer.MAX_VALUE) {
                throw args.lua().error("integral size overflow");
            }
        }
        return (int) number;
    }

    private int peek() {
        return position < text.length() ? text.byteAt(position) : 0;
    }
}
