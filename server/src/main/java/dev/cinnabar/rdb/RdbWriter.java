package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes lengths and strings in RDB's coding. It keeps no buffer of its own. */
public final class RdbWriter {
    private static final int LONGEST_INTEGER = 11;
    private static final int SHORTEST_COMPRESSED = 21;

    private final DataOutputStream output;

    public RdbWriter(OutputStream output) {
        this.output = new DataOutputStream(output);
    }

    public void writeByte(int value) throws IOException {
        output.write(value);
    }

    /** The length is unsigned. */
    public void writeLength(long length) throws IOException {
        if (length >>> 6 == 0) {
            output.write((int) length);
        } else if (length >>> 14 == 0) {
            output.writeShort(Rdb.LENGTH_14 << Byte.SIZE | (int) length);
        } else if (length >>> 32 == 0) {
            output.write(Rdb.LENGTH_32);
            output.writeInt((int) length);
        } else {
            output.write(Rdb.LENGTH_64);
            output.writeLong(length);
        }
    }

    /** As an integer or compressed, if that is shorter. */
    public void writeString(Slice string) throws IOException {
        long number = string.length() <= LONGEST_INTEGER ? Integers.parse(string) : Long.MAX_VALUE;
        if (number == (int) number) {
            writeInteger((int) number);
            return;
        }
        byte[] compressed = string.length() >= SHORTEST_COMPRESSED ? Lzf.compress(string) : null;
        if (compressed != null && compressed.length + Integer.BYTES < string.length()) {
            output.write(Rdb.LZF);
            writeLength(compressed.length);
            writeLength(string.length());
            output.write(compressed);
        } else {
            writeLength(string.length());
            output.write(string.array(), string.offset(), string.length());
        }
    }

    private void writeInteger(int number) throws IOException {
        if (number == (byte) number) {
            output.write(Rdb.INT_8);
            output.write(number);
        } else if (number == (short) number) {
            output.write(Rdb.INT_16);
            output.writeShort(Short.reverseBytes((short) number));
        } else {
            output.write(Rdb.INT_32);
            output.writeInt(Integer.reverseBytes(number));
        }
    }
}
