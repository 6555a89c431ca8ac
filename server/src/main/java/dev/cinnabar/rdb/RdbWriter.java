package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import org.jspecify.annotations.Nullable;

/**
 * Writes lengths and strings in RDB's coding. It writes to memory, so it never waits; whoever owns it takes the {@link
 * #contents} away as often as it likes.
 */
public final class RdbWriter implements StringSink {
    private static final int LONGEST_INTEGER = 11;

    private final Buffer output = new Buffer();
    private final Scratch scratch = new Scratch();
    private final Buffer draft = new Buffer();
    private final Lzf compressor = new Lzf();

    /** Strings that end within so many bytes of the output's start are not compressed. */
    private long plainBytes;

    public RdbWriter(boolean compressing) {
        plainBytes = compressing ? 0 : Long.MAX_VALUE;
    }

    public int size() {
        return output.size();
    }

    /** Holds until the next change. */
    public Slice contents() {
        return output.contents();
    }

    public void clear() {
        plainBytes -= output.size();
        output.clear();
        draft.clear(); // A write that ran out of memory leaves its string there.
    }

    /** Clears, and makes what follows independent of all before. It compresses nothing within so many bytes of the start. */
    public void reset(long uncompressedBytes) {
        clear();
        compressor.forgetFailures();
        plainBytes = uncompressedBytes;
    }

    /** Room to put a string together in. It is empty, and is to be left so. */
    Buffer draft() {
        return draft;
    }

    /** Keeps only so many bytes from the front. */
    public void truncate(int size) {
        output.truncate(size);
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
        } else {
            writeText(string, triesCompressing(string.length()) ? compressor.compress(string) : null);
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
        if (length <= LONGEST_INTEGER) {
            writeString(memory.read(address, length, scratch));
        } else if (triesCompressing(length)) {
            draft.put(memory, address, length);
            writeText(draft.contents(), compressor.compress(draft.contents()));
            draft.clear();
        } else {
            writeLength(length);
            output.put(memory, address, length);
        }
    }

    private boolean triesCompressing(int length) {
        return (long) output.size() + length > plainBytes && compressor.isWorthTrying(length);
    }

    private void writeText(Slice text, @Nullable Slice compressed) {
        if (compressed != null) {
            output.put(Rdb.LZF);
            writeLength(compressed.length());
        }
        writeLength(text.length());
        output.put(compressed == null ? text : compressed);
    }

    private void writeInteger(int number) {
        int width = Memory.signedWidth(number);
        output.put(width == 1 ? Rdb.INT_8 : width == 2 ? Rdb.INT_16 : Rdb.INT_32);
        output.putLittleEndian(number, width <= 2 ? width : Integer.BYTES);
    }
}
