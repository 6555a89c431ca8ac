package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.ListpackTags;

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
        int tag = ListpackTags.ofInteger(number);
        if (tag < ListpackTags.SHORT_TEXT) {
            output.putLittleEndian(1 << Byte.SIZE | tag, Short.BYTES); // With its trailer.
            count++;
        } else {
            putTrailer(putHead(tag, number));
        }
    }

    @Override
    public void bulk(Memory memory, long address, int length) {
        int tag = ListpackTags.ofText(length);
        if (length > 0 && length <= Integers.MAX_LENGTH && memory.getByte(address) <= '9') {
            add(memory.read(address, length, scratch));
        } else if (ListpackTags.isShortText(tag)) {
            output.putBetween(tag, memory, address, length, 1 + length);
            count++;
        } else {
            int headBytes = putHead(tag, length);
            output.put(memory, address, length);
            putTrailer(headBytes + length);
        }
    }

    public void add(Slice text) {
        long number = Integers.parse(text);
        if (Integers.isValid(number, text)) {
            bulk(number);
        } else {
            int headBytes = putHead(ListpackTags.ofText(text.length()), text.length());
            output.put(text);
            putTrailer(headBytes + text.length());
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

    /** The number is the integer, or the length of the text. Returns the head's size. */
    private int putHead(int tag, long number) {
        int size = ListpackTags.headBytes(tag);
        output.put(tag);
        output.putLittleEndian(number, size - 1);
        return size;
    }

    private void putTrailer(int size) {
        output.putLittleEndian(ListpackTags.trailer(size), ListpackTags.trailerBytes(size));
        count++;
    }
}
