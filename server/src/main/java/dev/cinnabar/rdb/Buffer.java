package dev.cinnabar.rdb;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import java.util.Arrays;

/** Bytes that are being put together on the Java heap. */
final class Buffer {
    private static final int FIRST_BYTES = 128;
    private static final int KEPT_BYTES = 4 << 20;

    private final Slice view = new Slice();
    private byte[] bytes = new byte[FIRST_BYTES];
    private int size;

    int size() {
        return size;
    }

    /** Holds until the next change. */
    Slice contents() {
        return view.wrap(bytes, 0, size);
    }

    void clear() {
        size = 0;
        if (bytes.length > KEPT_BYTES) {
            bytes = new byte[FIRST_BYTES];
            view.clear();
        }
    }

    void truncate(int kept) {
        size = kept;
    }

    void put(int octet) {
        reserve(1);
        bytes[size++] = (byte) octet;
    }

    void putLittleEndian(long value, int width) {
        reserve(Long.BYTES);
        LittleEndian.putLong(bytes, size, value);
        size += width;
    }

    void putBigEndian(long value, int width) {
        putLittleEndian(Long.reverseBytes(value << (Long.SIZE - width * Byte.SIZE)), width);
    }

    void put(Slice source) {
        reserve(source.length());
        System.arraycopy(source.array(), source.offset(), bytes, size, source.length());
        size += source.length();
    }

    void put(Memory memory, long address, int length) {
        reserve(length);
        memory.read(address, bytes, size, length);
        size += length;
    }

    /** Puts a byte on each side of the others. */
    void putBetween(int before, Memory memory, long address, int length, int after) {
        reserve(length + 2);
        int at = size;
        bytes[at] = (byte) before;
        bytes[at + 1 + length] = (byte) after;
        size = at + length + 2;
        memory.read(address, bytes, at + 1, length);
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Rdb.roomFor((long) size + more, bytes.length));
        }
    }
}
