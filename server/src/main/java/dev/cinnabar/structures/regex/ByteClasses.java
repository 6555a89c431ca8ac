package dev.cinnabar.structures.regex;

import java.util.BitSet;

/** Sets of bytes. Only ASCII has letters, digits and case. */
final class ByteClasses {
    private static final int BYTE_VALUES = 256;

    private ByteClasses() {}

    static boolean isWord(int symbol) {
        return isLetter(symbol) || (symbol >= '0' && symbol <= '9') || symbol == '_';
    }

    /** Each pair of characters is a range. */
    static BitSet of(String ranges) {
        BitSet set = new BitSet(BYTE_VALUES);
        for (int i = 0; i < ranges.length(); i += 2) {
            set.set(ranges.charAt(i), ranges.charAt(i + 1) + 1);
        }
        return set;
    }

    /** Empty for a code that is no byte. */
    static BitSet only(int code) {
        BitSet set = new BitSet(BYTE_VALUES);
        if (code < BYTE_VALUES) {
            set.set(code);
        }
        return set;
    }

    static BitSet named(String name) {
        return of(
                switch (name) {
                    case "alnum" -> "09AZaz";
                    case "alpha" -> "AZaz";
                    case "ascii" -> "\0\177";
                    case "blank" -> "\t\t  ";
                    case "cntrl" -> "\0\37\177\177";
                    case "digit" -> "09";
                    case "graph" -> "!~";
                    case "lower" -> "az";
                    case "print" -> " ~";
                    case "punct" -> "!/:@[`{~";
                    case "space" -> "\t\r  ";
                    case "upper" -> "AZ";
                    case "xdigit" -> "09AFaf";
                    default -> throw RegexException.invalid("Unknown character class name");
                });
    }

    static BitSet invert(BitSet set) {
        set.flip(0, BYTE_VALUES);
        return set;
    }

    static BitSet addOtherCase(BitSet set) {
        for (int member = set.nextSetBit('A'); member >= 0 && member <= 'z'; member = set.nextSetBit(member + 1)) {
            if (isLetter(member)) {
                set.set(member ^ ('a' - 'A'));
            }
        }
        return set;
    }

    private static boolean isLetter(int symbol) {
        return (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z');
    }
}
