package dev.cinnabar.bytes;

/** MurmurHash64A, which the formats of HyperLogLogs and Bloom filters prescribe. */
public final class Murmur {
    public static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
    private static final int SHIFT = 47;

    private Murmur() {}

    public static long hash(Slice bytes, long seed) {
        int length = bytes.length();
        int whole = length & -Long.BYTES;
        long hash = seed ^ (length * MULTIPLIER);
        for (int i = 0; i < whole; i += Long.BYTES) {
            long word = LittleEndian.getLong(bytes.array(), bytes.offset() + i);
            hash = (hash ^ (fold(word * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
        }
        if (whole < length) {
            long tail = whole == 0
                    ? bytes.head()
                    : LittleEndian.getLong(bytes.array(), bytes.offset() + length - Long.BYTES)
                            >>> (Long.SIZE - (length - whole) * Byte.SIZE);
            hash = (hash ^ tail) * MULTIPLIER;
        }
        return fold(fold(hash) * MULTIPLIER);
    }

    private static long fold(long word) {
        return word ^ (word >>> SHIFT);
    }
}
