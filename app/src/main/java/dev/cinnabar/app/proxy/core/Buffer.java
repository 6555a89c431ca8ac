package dev.cinnabar.app.proxy.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.engine.ArrayPool;

/** Bytes that are being put together. It keeps a small array of its own, and borrows larger ones from its loop. */
public final class Buffer {
    private static final int FIRST_BYTES = 128;
    private static final int MOST_OWN_BYTES = 4096;
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 16;

    private final ArrayPool pool;
    private byte[] own = new byte[FIRST_BYTES];
    private byte[] array = own;
    private int size;

    public Buffer(ArrayPool pool) {
        this.pool = pool;
    }

    /** The content starts at index 0. Adding may replace the array. */
    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    public Buffer add(byte[] bytes, int offset, int length) {
        reserve(length);
        System.arraycopy(bytes, offset, array, size, length);
        size += length;
        return this;
    }

    public Buffer add(byte[] bytes) {
        return add(bytes, 0, bytes.length);
    }

    public Buffer add(Slice bytes) {
        return add(bytes.array(), bytes.offset(), bytes.length());
    }

    public Buffer add(Buffer other) {
        return add(other.array, 0, other.size);
    }

    /** One byte for each character. */
    public Buffer add(String text) {
        return add(text.getBytes(ISO_8859_1));
    }

    public Buffer add(char letter) {
        reserve(1);
        array[size++] = (byte) letter;
        return this;
    }

    public Buffer addDecimal(long number) {
        reserve(Integers.MAX_LENGTH);
        size = Integers.writeLast(number, array, size);
        return this;
    }

    public Buffer endLine() {
        reserve(2);
        array[size] = '\r';
        array[size + 1] = '\n';
        size += 2;
        return this;
    }

    /** Takes out the first bytes. */
    public void drop(int length) {
        size -= length;
        System.arraycopy(array, length, array, 0, size);
    }

    public Buffer clear() {
        size = 0;
        if (array.length > MOST_OWN_BYTES) {
            pool.giveBack(array);
            array = own;
        }
        return this;
    }

    /** One character for each byte. */
    @Override
    public String toString() {
        return new String(array, 0, size, ISO_8859_1);
    }

    private void reserve(int length) {
        if (length > array.length - size) {
            grow(Math.addExact(size, length));
        }
    }

    private void grow(int needed) {
        byte[] old = array;
        if (needed <= MOST_OWN_BYTES) {
            own = new byte[2 * Integer.highestOneBit(needed - 1)];
            array = own;
        } else {
            array = pool.borrow(Math.max(needed, (int) Math.min(2L * size, LONGEST_ARRAY)));
        }
        System.arraycopy(old, 0, array, 0, size);
        if (old.length > MOST_OWN_BYTES) {
            pool.giveBack(old);
        }
    }
}
