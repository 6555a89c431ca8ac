package dev.cinnabar.structures.regex;

import dev.cinnabar.bytes.Slice;

/** Looks for fixed bytes by the method of Knuth, Morris and Pratt, which takes linear time on any text. */
public final class Substring {
    private final boolean ignoreCase;
    private final byte[] wanted;

    /** For each number of bytes that have matched, how many still do after a mismatch. */
    private final int[] fallback;

    public Substring(Slice bytes, boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
        wanted = bytes.toByteArray();
        fallback = new int[wanted.length + 1];
        for (int i = 0; i < wanted.length; i++) {
            wanted[i] = folded(wanted[i]);
            fallback[i + 1] = i == 0 ? 0 : extend(fallback[i], wanted[i]);
        }
    }

    public boolean isFoundIn(Slice text) {
        int matched = 0;
        for (int i = 0; i < text.length() && matched < wanted.length; i++) {
            matched = extend(matched, folded(text.byteAt(i)));
        }
        return matched == wanted.length;
    }

    private int extend(int matched, byte next) {
        int kept = matched;
        while (kept > 0 && wanted[kept] != next) {
            kept = fallback[kept];
        }
        return wanted[kept] == next ? kept + 1 : 0;
    }

    private byte folded(byte symbol) {
        return ignoreCase && symbol >= 'A' && symbol <= 'Z' ? (byte) (symbol + ('a' - 'A')) : symbol;
    }
}
