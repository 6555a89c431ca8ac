package dev.cinnabar.lua;

/** Classes of bytes, as the C locale has them. */
public final class Ascii {
    private Ascii() {}

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    public static boolean isLower(int c) {
        return c >= 'a' && c <= 'z';
    }

    public static boolean isUpper(int c) {
        return c >= 'A' && c <= 'Z';
    }

    public static boolean isLetter(int c) {
        return isLower(c) || isUpper(c);
    }

    public static boolean isLetterOrDigit(int c) {
        return isLetter(c) || isDigit(c);
    }

    public static boolean isSpace(int c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    public static boolean isControl(int c) {
        return c < ' ' || c == 0x7f;
    }

    public static int toLower(int c) {
        return isUpper(c) ? c + ('a' - 'A') : c;
    }

    public static int toUpper(int c) {
        return isLower(c) ? c - ('a' - 'A') : c;
    }
}
