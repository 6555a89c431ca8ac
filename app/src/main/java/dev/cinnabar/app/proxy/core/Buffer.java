package dev.cinnabar.app.proxy.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.engine.ArrayPool;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are being put together: a rope, which is mostly empty, and then the start of an array. Long ranges of another rope are
 * shared, so a buffer that may have got some must be cleared in the end. It keeps a small array of its own, and borrows larger ones
 * from its loop.
 */
public final class Buffer {
    private static final int FIRST_BYTES = 128;
    private static final int MOST_OWN_BYTES = 4096;
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 16;

    private final ArrayPool pool;
    private byte[] own = new byte[FIRST_BYTES];
    private byte[] array = own;
    private int used;
    private @Nullable Rope rope;
    private int ropeBytes;

    public Buffer(ArrayPool pool) {
        this.pool = pool;
    }

    /** All of it from index 0, which costs a copy of what was shared. Adding may replace the array. */
    public byte[] array() {
        if (hasRope()) {
            reserve(ropeBytes);
            System.arraycopy(array, 0, array, ropeBytes, used);
            rope().copy(0, ropeBytes, array, 0);
            used += ropeBytes;
            dropRope();
        }
        return array;
    }

    public int size() {
        return ropeBytes + used;
    }

    public byte byteAt(int position) {
        return position < ropeBytes ? rope().byteAt(position) : array[position - ropeBytes];
    }

    /** Where the next line starts, or its size. */
    public int afterLine(int position) {
        int at = position;
        while (at < size() && byteAt(at) != '\n') {
            at++;
        }
        return Math.min(at + 1, size());
    }

    public Buffer add(byte[] bytes, int offset, int length) {
        reserve(length);
        System.arraycopy(bytes, offset, array, used, length);
        used += length;
        return this;
    }

    public Buffer add(byte[] bytes) {
        return add(bytes, 0, bytes.length);
    }

    public Buffer add(Slice bytes) {
        return add(bytes.array(), bytes.offset(), bytes.length());
    }

    public Buffer add(Buffer other) {
        return add(other, 0, other.size());
    }

    public Buffer add(Buffer other, int from, int length) {
        int inRope = Math.clamp(other.ropeBytes - from, 0, length);
        if (inRope > 0) {
            add(other.rope(), from, inRope);
        }
        return add(other.array, Math.max(0, from - other.ropeBytes), length - inRope);
    }

    /** One byte for each character. */
    public Buffer add(String text) {
        return add(text.getBytes(ISO_8859_1));
    }

    public Buffer add(char letter) {
        reserve(1);
        array[used++] = (byte) letter;
        return this;
    }

    public Buffer addDecimal(long number) {
        reserve(Integers.MAX_LENGTH);
        used = Integers.writeLast(number, array, used);
        return this;
    }

    public Buffer endLine() {
        reserve(2);
        array[used] = '\r';
        array[used + 1] = '\n';
        used += 2;
        return this;
    }

    /** Takes out the first bytes. */
    public void drop(int length) {
        byte[] all = array();
        used -= length;
        System.arraycopy(all, length, all, 0, used);
    }

    public Buffer clear() {
        used = 0;
        if (hasRope()) {
            dropRope();
        }
        if (array.length > MOST_OWN_BYTES) {
            pool.giveBack(array);
            array = own;
        }
        return this;
    }

    /** One character for each byte. */
    @Override
    public String toString() {
        return new String(array(), 0, size(), ISO_8859_1);
    }

    boolean hasRope() {
        return ropeBytes > 0;
    }

    Rope rope() {
        return requireNonNull(rope);
    }

    /** What follows the rope, from index 0. */
    byte[] tail() {
        return array;
    }

    /** It copies a short range, and any that follows a long tail, which would have to be copied instead. */
    void add(Rope other, int from, int length) {
        if (length < Rope.LEAST_SHARED_BYTES || used > length) {
            reserve(length);
            other.copy(from, length, array, used);
            used += length;
            return;
        }
        if (rope == null) {
            rope = new Rope();
        }
        if (used > 0) {
            rope.add(array, used);
        }
        rope.add(other, from, length);
        ropeBytes = rope.size();
        used = 0;
    }

    private void dropRope() {
        rope().clear();
        ropeBytes = 0;
    }

    private void reserve(int length) {
        if (length > array.length - used) {
            grow(Math.addExact(used, length));
        }
    }

    private void grow(int needed) {
        byte[] old = array;
        if (needed <= MOST_OWN_BYTES) {
            own = new byte[2 * Integer.highestOneBit(needed - 1)];
            array = own;
        } else {
            array = pool.borrow(Math.max(needed, (int) Math.min(2L * used, LONGEST_ARRAY)));
        }
        System.arraycopy(old, 0, array, 0, used);
        if (old.length > MOST_OWN_BYTES) {
            pool.giveBack(old);
        }
    }
}
