package dev.cinnabar.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/**
 * A movable window on a byte array: an argument, a key, or a copy of something stored.
 *
 * <p>Slices are reused so that serving a request allocates nothing. Whoever wants one for longer than the call that
 * supplied it takes a {@link #copy()}. Only copies may serve as keys of a map.
 */
public final class Slice implements Comparable<Slice> {
    private static final byte[] NO_BYTES = {};

    private byte[] array = NO_BYTES;
    private int offset;
    private int length;
    private long tableHash;

    public static Slice of(byte[] bytes) {
        return new Slice().wrap(bytes, 0, bytes.length);
    }

    /** The inverse of {@link #toString()}: one byte for each character. */
    public static Slice of(String text) {
        return of(text.getBytes(ISO_8859_1));
    }

    @SuppressWarnings("ReferenceEquality")
    public Slice wrap(byte[] bytes, int from, int count) {
        if (array != bytes) { // Skips the garbage collector's write barrier in the usual case.
            array = bytes;
        }
        offset = from;
        length = count;
        tableHash = 0;
        return this;
    }

    public Slice wrap(Slice other) {
        wrap(other.array, other.offset, other.length);
        tableHash = other.tableHash;
        return this;
    }

    /** Lets go of the array, which may be large. */
    public void clear() {
        wrap(NO_BYTES, 0, 0);
    }

    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    public byte byteAt(int index) {
        return array[offset + index];
    }

    /** The first eight bytes as a little-endian word, padded with zeros. */
    public long head() {
        if (array.length - offset >= Long.BYTES) {
            long word = LittleEndian.getLong(array, offset);
            return length >= Long.BYTES ? word : word & ((1L << (length * Byte.SIZE)) - 1);
        }
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= Byte.toUnsignedLong(array[offset + i]) << (i * Byte.SIZE);
        }
        return word;
    }

    /** Whether these bytes spell {@code word}, which is given in upper case, in any letter case. */
    public boolean is(String word) {
        if (length != word.length()) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            int letter = array[offset + i];
            if ((letter >= 'a' && letter <= 'z' ? letter - ('a' - 'A') : letter) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    public boolean startsWith(Slice prefix) {
        return prefix.length <= length
                && Arrays.equals(
                        array,
                        offset,
                        offset + prefix.length,
                        prefix.array,
                        prefix.offset,
                        prefix.offset + prefix.length);
    }

    public Slice copy() {
        return of(toByteArray());
    }

    public byte[] toByteArray() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    long tableHash() {
        return tableHash;
    }

    void rememberTableHash(long hash) {
        tableHash = hash;
    }

    /** Orders as {@code memcmp} does, shorter first on a tie. */
    @Override
    public int compareTo(Slice other) {
        return Arrays.compareUnsigned(
                array, offset, offset + length, other.array, other.offset, other.offset + other.length);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Slice that
                && Arrays.equals(array, offset, offset + length, that.array, that.offset, that.offset + that.length);
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (int i = 0; i < length; i++) {
            hash = 31 * hash + array[offset + i];
        }
        return hash;
    }

    /** One character for each byte, so that any bytes survive the trip through a string and back. */
    @Override
    public String toString() {
        return new String(array, offset, length, ISO_8859_1);
    }
}
