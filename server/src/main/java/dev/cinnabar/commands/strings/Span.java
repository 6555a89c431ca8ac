package dev.cinnabar.commands.strings;

/**
 * The bytes or bits that a pair of offsets selects from a string, both ends included. Negative offsets count from the
 * end, and those that reach before the start mean the start.
 */
public record Span(long first, long last) {
    public static Span of(long start, long end, long total) {
        return new Span(resolve(start, total), Math.min(resolve(end, total), total - 1));
    }

    /** Whether two negative offsets are the wrong way round, which resolving them could hide. */
    public static boolean isReversed(long start, long end) {
        return start < 0 && end < start;
    }

    private static long resolve(long offset, long total) {
        return offset < 0 ? Math.max(0, total + offset) : offset;
    }

    public boolean isEmpty() {
        return first > last;
    }
}
