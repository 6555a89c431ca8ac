package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;

/** Builds one {@link Listpack} after another. Text that spells an integer is stored as one. */
public final class ListpackWriter implements StringSink {
    private final Buffer output = new Buffer();
    private final Scratch scratch = new Scratch();
    private int count;

    /** Starts the next. */
    public ListpackWriter begin() {
        output.clear();
        output.putLittleEndian(0, Listpack.HEADER_BYTES);
        count = 0;
        return this;
    }

    /** The size of a number's head and body. */
    static int sizeOf(long number) {
        if (number >= -(1 << 12) && number < 1 << 12) {
            return number >= 0 && number < Listpack.TEXT_6 ? 1 : 2;
        }
        int width = Memory.signedWidth(number);
        return 1 + (width > Integer.BYTES ? Long.BYTES : width);
    }

    @Override
    public void bulk(long number) {
        int size = sizeOf(number);
        if (size == 1) {
            output.putLittleEndian(number, 1);
        } else if (size == 2) {
            output.putBigEndian((Listpack.NUMBER_13 << Byte.SIZE) | (number & 0x1fff), Short.BYTES);
        } else {
            output.put(Math.min(Listpack.NUMBER_16 + size - 3, Listpack.NUMBER_64));
            output.putLittleEndian(number, size - 1);
        }
        output.put(size);
        count++;
    }

    @Override
    public void bulk(Memory memory, long address, int length) {
        if (length > 0 && length <= Integers.MAX_LENGTH && memory.getByte(address) <= '9') {
            add(memory.read(address, length, scratch));
        } else {
            int headBytes = putTextHead(length);
            output.put(memory, address, length);
            endText(headBytes + length);
        }
    }

    public void add(Slice text) {
        long number = Integers.parse(text);
        if (Integers.isValid(number, text)) {
            bulk(number);
        } else {
            int headBytes = putTextHead(text.length());
            output.put(text);
            endText(headBytes + text.length());
        }
    }

    /** Adds so many elements that are stored as a listpack has them. */
    public void addEncoded(Memory memory, long address, int length, int elements) {
        output.put(memory, address, length);
        count += elements;
    }

    public boolean hasSameElements(ListpackWriter other) {
        return output.contents().equals(other.output.contents());
    }

    /** Ends the listpack, and writes it as a string. */
    public void writeTo(RdbWriter target) {
        output.put(Blob.END);
        Slice whole = output.contents();
        int stated = Math.min(count, Blob.MANY);
        LittleEndian.putInt(whole.array(), 0, whole.length());
        whole.array()[Integer.BYTES] = (byte) stated;
        whole.array()[Integer.BYTES + 1] = (byte) (stated >>> Byte.SIZE);
        target.writeString(whole);
        output.clear();
    }

    /** Returns its size. */
    private int putTextHead(int length) {
        if (length < 1 << 6) {
            output.put(Listpack.TEXT_6 | length);
            return 1;
        } else if (length < 1 << 12) {
            output.putBigEndian((Listpack.TEXT_12 << Byte.SIZE) | length, Short.BYTES);
            return Short.BYTES;
        }
        output.put(Listpack.TEXT_32);
        output.putLittleEndian(length, Integer.BYTES);
        return 1 + Integer.BYTES;
    }

    private void endText(int size) {
        int top = Listpack.trailerBytes(size) - 1;
        output.put(size >>> (7 * top));
        for (int group = top - 1; group >= 0; group--) {
            output.put(0x80 | (size >>> (7 * group)));
        }
        count++;
    }
}
