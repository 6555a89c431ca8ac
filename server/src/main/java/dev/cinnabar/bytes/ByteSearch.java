package dev.cinnabar.bytes;

/** Looks for a byte, eight at a time. */
public final class ByteSearch {
    private static final long ONES = 0x0101_0101_0101_0101L;

    private ByteSearch() {}

    /** Returns {@code to}, or {@code from} if that is greater, if it is not there. */
    public static int indexOf(byte wanted, byte[] bytes, int from, int to) {
        int at = from;
        for (; to - at >= Long.BYTES; at += Long.BYTES) {
            long differences = LittleEndian.getLong(bytes, at) ^ (Byte.toUnsignedLong(wanted) * ONES);
            long zeros = (differences - ONES) & ~differences & (ONES << 7); // Its lowest mark is never a false one.
            if (zeros != 0) {
                return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }
}
