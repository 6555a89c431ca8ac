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

    @Override
    public void bulk(long number) {
        int start = output.size();
        if (number >= 0 && number < Listpack.TEXT_6) {
            output.put((int) number);
        } else if (number >= -(1 << 12) && number < 1 << 12) {
            output.putBigEndian((Listpack.NUMBER_13 << Byte.SIZE) | (number & 0x1fff), Short.BYTES);
        } else {
            int width = Memory.signedWidth(number);
            output.put(width > Integer.BYTES ? Listpack.NUMBER_64 : Listpack.NUMBER_16 + width - Short.BYTES);
            output.putLittleEndian(number, width > Integer.BYTES ? Long.BYTES : width);
        }
        endElement(start);
    }

    @Override
    public void bulk(Memory memory, long address, int length) {
        add(memory.read(address, length, scratch));
    }

    public void add(Slice text) {
        long number = Integers.parse(text);
        if (Integers.isValid(number, text)) {
            bulk(number);
            return;
        }
        int start = output.size();
        if (text.length() < 1 << 6) {
            output.put(Listpack.TEXT_6 | text.length());
        } else if (text.length() < 1 << 12) {
            output.putBigEndian((Listpack.TEXT_12 << Byte.SIZE) | text.length(), Short.BYTES);
        } else {
            output.put(Listpack.TEXT_32);
            output.putLittleEndian(text.length(), Integer.BYTES);
        }
        output.put(text);
        endElement(start);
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

    private void endElement(int start) {
        int size = output.size() - start;
        int top = Listpack.trailerBytes(size) - 1;
        output.put(size >>> (7 * top));
        for (int group = top - 1; group >= 0; group--) {
            output.put(0x80 | (size >>> (7 * group)));
        }
        count++;
    }
}
