package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;

/**
 * Writes lengths and strings in RDB's coding. It writes to memory, so it never waits; whoever owns it takes the {@link
 * #contents} away as often as it likes.
 */
public final class RdbWriter implements StringSink {
    private static final int LONGEST_INTEGER = 11;
    private static final int SHORTEST_COMPRESSED = 21;

    private final Buffer output = new Buffer();
    private final Scratch scratch = new Scratch();
    private final boolean compressing;

    public RdbWriter(boolean compressing) {
        this.compressing = compressing;
    }

    public int size() {
        return output.size();
    }

    /** Holds until the next change. */
    public Slice contents() {
        return output.contents();
    }

    public void clear() {
        output.clear();
    }

    public void writeByte(int value) {
        output.put(value);
    }

    public void writeLittleEndian(long value, int width) {
        output.putLittleEndian(value, width);
    }

    public void writeBigEndian(long value) {
        output.putBigEndian(value, Long.BYTES);
    }

    public void writeRaw(Slice bytes) {
        output.put(bytes);
    }

    public void writeRaw(Memory memory, long address, int length) {
        output.put(memory, address, length);
    }

    /** The length is unsigned. */
    public void writeLength(long length) {
        if (length >>> 6 == 0) {
            output.put((int) length);
        } else if (length >>> 14 == 0) {
            output.putBigEndian((Rdb.LENGTH_14 << Byte.SIZE) | length, Short.BYTES);
        } else if (length >>> 32 == 0) {
            output.put(Rdb.LENGTH_32);
            output.putBigEndian(length, Integer.BYTES);
        } else {
            output.put(Rdb.LENGTH_64);
            output.putBigEndian(length, Long.BYTES);
        }
    }

    /** As an integer or compressed, if that is shorter. */
    public void writeString(Slice string) {
        long number = string.length() <= LONGEST_INTEGER ? Integers.parse(string) : Long.MAX_VALUE;
        if (number == (int) number) {
            writeInteger((int) number);
            return;
        }
        byte[] compressed = compressing && string.length() >= SHORTEST_COMPRESSED ? Lzf.compress(string) : null;
        if (compressed != null && compressed.length + Integer.BYTES < string.length()) {
            output.put(Rdb.LZF);
            writeLength(compressed.length);
            writeLength(string.length());
            output.put(Slice.of(compressed));
        } else {
            writeLength(string.length());
            output.put(string);
        }
    }

    @Override
    public void bulk(long number) {
        if (number == (int) number) {
            writeInteger((int) number);
        } else {
            writeString(scratch.text(number));
        }
    }

    @Override
    public void bulk(Memory memory, long address, int length) {
        writeString(memory.read(address, length, scratch));
    }

    private void writeInteger(int number) {
        int width = Memory.signedWidth(number);
        output.put(width == 1 ? Rdb.INT_8 : width == 2 ? Rdb.INT_16 : Rdb.INT_32);
        output.putLittleEndian(number, width <= 2 ? width : Integer.BYTES);
    }
}
