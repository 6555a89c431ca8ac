package dev.cinnabar.memory;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import java.nio.ByteBuffer;

/**
 * Typed, little-endian access to one server's flat address space, at any alignment.
 *
 * <p>An address fits in {@value #ADDRESS_BYTES} bytes, and {@link #NULL} is never a block. In production nothing checks
 * an address, so callers stay inside their own blocks, reads included. Tests check every access.
 */
public abstract class Memory {
    public static final long NULL = 0;
    public static final int ADDRESS_BYTES = 5;
    public static final long ADDRESS_MASK = (1L << (ADDRESS_BYTES * Byte.SIZE)) - 1;
    public static final int CACHE_LINE_BYTES = 64;

    /** Unsigned. */
    public abstract int getByte(long address);

    /** Unsigned. */
    public abstract int getShort(long address);

    public abstract int getInt(long address);

    public abstract long getLong(long address);

    public abstract void putByte(long address, int value);

    public abstract void putShort(long address, int value);

    public abstract void putInt(long address, int value);

    public abstract void putLong(long address, long value);

    /** The ranges may overlap. */
    public abstract void copy(long from, long to, long length);

    public abstract void fill(long address, long length, int value);

    public abstract void read(long address, byte[] target, int offset, int length);

    public abstract void write(long address, byte[] source, int offset, int length);

    /** The bytes themselves, for the network: as many of them from the start as lie in one piece. */
    abstract ByteBuffer view(long address, int length);

    /**
     * Reads eight bytes for load-ahead. Any address is safe, without locks; the result may be rubbish, so it may only
     * choose what to peek at next.
     */
    public abstract long peek(long address);

    public final long getAddress(long address) {
        return Integer.toUnsignedLong(getInt(address)) | ((long) getByte(address + Integer.BYTES) << Integer.SIZE);
    }

    public final void putAddress(long address, long value) {
        putInt(address, (int) value);
        putByte(address + Integer.BYTES, (int) (value >>> Integer.SIZE));
    }

    public final double getDouble(long address) {
        return Double.longBitsToDouble(getLong(address));
    }

    public final void putDouble(long address, double value) {
        putLong(address, Double.doubleToRawLongBits(value));
    }

    /** Reads a two's-complement number of one to eight bytes. */
    public final long getSigned(long address, int width) {
        // The two parts may overlap, as they agree where they do.
        if (width >= Integer.BYTES) {
            int high = width - Integer.BYTES;
            return ((long) getInt(address + high) << (high * Byte.SIZE)) | Integer.toUnsignedLong(getInt(address));
        }
        int top = (byte) getByte(address + width - 1);
        return width == 1 ? top : (top << ((width - 1) * Byte.SIZE)) | getShort(address);
    }

    public final void putSigned(long address, int width, long value) {
        for (int i = 0; i < width; i++) {
            putByte(address + i, (int) (value >> (i * Byte.SIZE)));
        }
    }

    /** The fewest bytes that {@link #putSigned} needs for this value. */
    public static int signedWidth(long value) {
        return (Long.SIZE + Byte.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63))) / Byte.SIZE;
    }

    public final Slice read(long address, int length, Scratch scratch) {
        Slice copy = scratch.take(length);
        read(address, copy.array(), copy.offset(), length);
        return copy;
    }

    public final void write(long address, Slice source) {
        write(address, source.array(), source.offset(), source.length());
    }

    /** Whether the {@code bytes.length()} bytes at {@code address} are those of the slice. */
    public final boolean holds(long address, Slice bytes) {
        byte[] array = bytes.array();
        int offset = bytes.offset();
        int lastWord = bytes.length() - Long.BYTES;
        if (lastWord < 0) {
            return holdsShort(address, array, offset, bytes.length());
        }
        long differences = (getLong(address) ^ LittleEndian.getLong(array, offset))
                | (getLong(address + lastWord) ^ LittleEndian.getLong(array, offset + lastWord));
        for (int i = Long.BYTES; i < lastWord; i += Long.BYTES) {
            differences |= getLong(address + i) ^ LittleEndian.getLong(array, offset + i);
        }
        return differences == 0;
    }

    /** For fewer than eight bytes, where setting up a loop would cost more than the comparison. */
    private boolean holdsShort(long address, byte[] array, int offset, int length) {
        int lastHalf = length - Integer.BYTES;
        if (lastHalf >= 0) {
            return ((getInt(address) ^ LittleEndian.getInt(array, offset))
                            | (getInt(address + lastHalf) ^ LittleEndian.getInt(array, offset + lastHalf)))
                    == 0;
        }
        return length == 0
                || ((byte) getByte(address + length - 1) == array[offset + length - 1]
                        && (byte) getByte(address + length / 2) == array[offset + length / 2]
                        && (byte) getByte(address) == array[offset]);
    }

    /** Orders as {@code memcmp} does, shorter first on a tie. */
    public final int compare(long address, int length, Slice other) {
        int common = Math.min(length, other.length());
        int i = 0;
        while (i <= common - Long.BYTES
                && getLong(address + i) == LittleEndian.getLong(other.array(), other.offset() + i)) {
            i += Long.BYTES;
        }
        for (; i < common; i++) {
            int difference = getByte(address + i) - Byte.toUnsignedInt(other.byteAt(i));
            if (difference != 0) {
                return difference;
            }
        }
        return length - other.length();
    }
}
