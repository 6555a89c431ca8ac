package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;

/** Elements that are packed into one string. Nothing is read outside it, and it must hold as many as it claims. */
public abstract sealed class Blob permits Intset, Listpack, Ziplist, Zipmap {
    static final int END = 0xff;
    static final long UNCOUNTED = -1;

    /** In a 16-bit count, for this many or more. */
    static final int MANY = 0xffff;

    private static final int USUAL_BYTES = 1 << 14;

    final byte[] bytes;
    final int start;
    final int end;
    int position;
    private long claimed = UNCOUNTED;

    Blob(Slice blob) {
        bytes = blob.array();
        start = blob.offset();
        end = start + blob.length();
        position = start;
    }

    /** An item to read one after another into, without allocating for those of the usual sizes. */
    public static Item newHolder() {
        return new Item(new Scratch(USUAL_BYTES));
    }

    /** Checks the elements, and replaces the list's with them. Their text is not copied. */
    public final void readInto(ItemList items) throws RdbException {
        items.begin(bytes);
        while (!isAtEnd()) {
            decode(items);
        }
        require(claimed == UNCOUNTED || claimed == items.size(), "a packed value miscounts its elements");
    }

    /** Adds at least one element. */
    abstract void decode(ItemList into) throws RdbException;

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

    final int remaining() {
        return end - position;
    }

    final int octet() throws RdbException {
        return Byte.toUnsignedInt(bytes[skip(1)]);
    }

    /** Little-endian. */
    final long unsigned(int width) throws RdbException {
        return signed(width) & (-1L >>> (Long.SIZE - width * Byte.SIZE));
    }

    /** Little-endian. */
    final long signed(int width) throws RdbException {
        int spare = Long.SIZE - width * Byte.SIZE;
        return (LittleEndian.getPadded(bytes, skip(width)) << spare) >> spare;
    }

    /** Returns false if it spells a number. */
    final boolean text(long length, ItemList into) throws RdbException {
        return into.addText(skip(length), (int) length);
    }

    /** Returns where in the array the skipped bytes start. */
    final int skip(long length) throws RdbException {
        require(length <= remaining(), "an element reaches beyond its packed value");
        position += (int) length;
        return position - (int) length;
    }
}
