package dev.cinnabar.bytes;

/**
 * Redis's patterns over bytes: {@code *}, {@code ?}, {@code [a-z]}, {@code [^a]} and {@code \} to quote.
 *
 * <p>Everything but a star matches exactly one byte, so after a mismatch only the latest star needs to take more text.
 * The work is at most the product of the two lengths.
 */
public final class Glob {
    /** Redis gives up on a pattern with more runs of stars than this, not counting one at its end. */
    private static final int MAX_STARS = 1000;

    private static final int MISMATCH = -1;

    private Glob() {}

    /** The filter of KEYS and the SCAN family, for which a lone star also selects the empty name. */
    public static boolean selects(Slice pattern, Slice name) {
        return (pattern.length() == 1 && pattern.byteAt(0) == '*') || matches(pattern, name, false);
    }

    /** As in Redis, empty text matches only the empty pattern. */
    public static boolean matches(Slice pattern, Slice text, boolean ignoreCase) {
        if (text.isEmpty()) {
            return pattern.isEmpty();
        }
        int inPattern = 0;
        int inText = 0;
        int stars = 0;
        int afterStar = 0;
        int starTookUpTo = 0;
        while (inText < text.length()) {
            int next = skipStars(pattern, inPattern);
            if (next > inPattern) {
                if (next == pattern.length()) {
                    return true;
                }
                if (++stars > MAX_STARS) {
                    return false;
                }
                inText = Math.max(inText, text.length() - plainEnding(pattern, next));
                afterStar = next;
                starTookUpTo = inText;
            }
            inPattern = matchByte(pattern, next, text.byteAt(inText++), ignoreCase);
            if (inPattern == MISMATCH) {
                if (stars == 0) {
                    return false;
                }
                inPattern = afterStar;
                inText = ++starTookUpTo;
            }
        }
        return skipStars(pattern, inPattern) == pattern.length();
    }

    /** The number of bytes that the rest of the pattern takes, if that is plain to see; otherwise more than any text has. */
    private static int plainEnding(Slice pattern, int from) {
        for (int at = from; at < pattern.length(); at++) {
            byte symbol = pattern.byteAt(at);
            if (symbol == '*' || symbol == '[' || symbol == '\\') {
                return Integer.MAX_VALUE;
            }
        }
        return pattern.length() - from;
    }

    private static int skipStars(Slice pattern, int from) {
        int at = from;
        while (at < pattern.length() && pattern.byteAt(at) == '*') {
            at++;
        }
        return at;
    }

    /** The position after the element at {@code at}, if that element accepts the byte. */
    private static int matchByte(Slice pattern, int at, byte actual, boolean ignoreCase) {
        if (at == pattern.length()) {
            return MISMATCH;
        }
        byte first = pattern.byteAt(at);
        if (first == '?') {
            return at + 1;
        }
        if (first == '[') {
            return matchClass(pattern, at + 1, actual, ignoreCase);
        }
        int literal = first == '\\' && at + 1 < pattern.length() ? at + 1 : at;
        return fold(pattern.byteAt(literal), ignoreCase) == fold(actual, ignoreCase) ? literal + 1 : MISMATCH;
    }

    /** A class needs no closing bracket. Its ranges compare signed bytes, run either way and may end in a bracket. */
    private static int matchClass(Slice pattern, int from, byte actual, boolean ignoreCase) {
        int end = pattern.length();
        boolean negated = from < end && pattern.byteAt(from) == '^';
        int folded = fold(actual, ignoreCase);
        boolean found = false;
        int at = negated ? from + 1 : from;
        while (at < end && pattern.byteAt(at) != ']') {
            byte first = pattern.byteAt(at);
            if (first == '\\' && at + 1 < end) {
                found |= pattern.byteAt(at + 1) == actual;
                at += 2;
            } else if (at + 2 < end && pattern.byteAt(at + 1) == '-') {
                byte last = pattern.byteAt(at + 2);
                found |= folded >= fold(Math.min(first, last), ignoreCase)
                        && folded <= fold(Math.max(first, last), ignoreCase);
                at += 3;
            } else {
                found |= fold(first, ignoreCase) == folded;
                at++;
            }
        }
        return found == negated ? MISMATCH : Math.min(at + 1, end);
    }

    private static int fold(int letter, boolean ignoreCase) {
        return ignoreCase && letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
    }
}
