package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;

/** The text of a pattern, which ends at its first zero byte, and the meaning of its character classes. */
record Pattern(LuaState lua, LuaString text) {
    static boolean isQuantifier(int symbol) {
        return symbol == '*' || symbol == '+' || symbol == '-' || symbol == '?';
    }

    int at(int index) {
        return index < text.length() ? text.byteAt(index) : 0;
    }

    /** The index after the class that starts at {@code item}: a byte, an escape or a set. */
    int endOfClass(int item) {
        if (at(item) == '%') {
            if (at(item + 1) == 0) {
                throw lua.error("malformed pattern (ends with '%')");
            }
            return item + 2;
        } else if (at(item) != '[') {
            return item + 1;
        }
        // The first member may be "]".
        int member = firstMember(item);
        do {
            if (at(member) == 0) {
                throw lua.error("malformed pattern (missing ']')");
            }
            member += at(member) == '%' && at(member + 1) != 0 ? 2 : 1;
        } while (at(member) != ']');
        return member + 1;
    }

    private int firstMember(int set) {
        return at(set + 1) == '^' ? set + 2 : set + 1;
    }

    boolean accepts(int item, int itemEnd, int c) {
        return switch (at(item)) {
            case '.' -> true;
            case '%' -> escapeAccepts(at(item + 1), c);
            case '[' -> hasMember(firstMember(item), itemEnd - 1, c) != (at(item + 1) == '^');
            default -> at(item) == c;
        };
    }

    private boolean hasMember(int first, int end, int c) {
        lua.spendOnBytes(end - first);
        boolean found = false;
        int member = first;
        while (member < end && !found) {
            if (at(member) == '%') {
                found = escapeAccepts(at(member + 1), c);
                member += 2;
            } else if (at(member + 1) == '-' && member + 2 < end) {
                found = at(member) <= c && c <= at(member + 2);
                member += 3;
            } else {
                found = at(member++) == c;
            }
        }
        return found;
    }

    /** A capital letter stands for the complement of its class. */
    private static boolean escapeAccepts(int letter, int c) {
        boolean wanted = Ascii.isLower(letter);
        return switch (Ascii.toLower(letter)) {
            case 'a' -> Ascii.isLetter(c) == wanted;
            case 'c' -> Ascii.isControl(c) == wanted;
            case 'd' -> Ascii.isDigit(c) == wanted;
            case 'l' -> Ascii.isLower(c) == wanted;
            case 'p' -> (c > ' ' && c < 0x7f && !Ascii.isLetterOrDigit(c)) == wanted;
            case 's' -> Ascii.isSpace(c) == wanted;
            case 'u' -> Ascii.isUpper(c) == wanted;
            case 'w' -> Ascii.isLetterOrDigit(c) == wanted;
            case 'x' -> (Character.digit(c, 16) >= 0) == wanted;
            case 'z' -> (c == 0) == wanted;
            default -> letter == c;
        };
    }
}
