package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;

/** Elements that are packed into one string. Nothing is read outside it, and it must hold as many as it claims. */
abstract class Blob implements Elements {
    static final int END = 0xff;
    static final long UNCOUNTED = -1;

    /** In a 16-bit count, for this many or more. */
    static final int MANY = 0xffff;

    private final byte[] bytes;
    private final int start;
    private final int end;
    private int position;
    private long claimed = UNCOUNTED;
    private long count;

    Blob(Slice blob) {
        bytes = blob.array();
        start = blob.offset();
        end = start + blob.length();
        position = start;
    }

    abstract Item decode(Item into) throws RdbException;

    @Override
    public final boolean hasNext() throws RdbException {
        if (!isAtEnd()) {
            return true;
        }
        require(claimed == UNCOUNTED || claimed == count, "a packed value miscounts its elements");
        return false;
    }

    @Override
    public final Item next(Item into) throws RdbException {
        require(!isAtEnd(), "a packed value lacks an element");
        count++;
        return decode(into);
    }

    boolean isAtEnd() throws RdbException {
        boolean marked = remaining() > 0 && Byte.toUnsignedInt(bytes[position]) == END;
        require(marked ? remaining() == 1 : remaining() > 1, "a packed value's end is out of place");
        return marked;
    }

    final void claim(long elements) {
        claimed = elements;
    }

    final void readSize() throws RdbException {
        require(unsigned(Integer.BYTES) == end - start, "a packed value misstates its size");
    }

    final void readCount() throws RdbException {
        long stated = unsigned(Short.BYTES);
        claim(stated == MANY ? UNCOUNTED : stated);
    }

    final int position() {
        return position - start;
    }

    final int remaining() {
        return end - position;
    }

    final int octet() throws RdbException {
        return Byte.toUnsignedInt(bytes[skip(1)]);
    }

    /** Little-endian. */
    final long unsigned(int width) throws RdbException {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value |= (long) octet() << (i * Byte.SIZE);
        }
        return value;
    }

    /** Little-endian. */
    final long signed(int width) throws RdbException {
        int spare = Long.SIZE - width * Byte.SIZE;
        return (unsigned(width) << spare) >> spare;
    }

    /** Points the item's own slice at the text, without copying that. */
    final Item text(long length, Item into) throws RdbException {
        return into.of(into.scratch().show(bytes, skip(length), (int) length));
    }

    /** Returns where in the array the skipped bytes start. */
    final int skip(long length) throws RdbException {
        require(length <= remaining(), "an element reaches beyond its packed value");
        position += (int) length;
        return position - (int) length;
    }
}
