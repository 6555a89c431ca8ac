package dev.cinnabar.rdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads lengths and strings in RDB's coding. Damaged input gives an {@link IOException}, and a length in it never
 * claims more memory than the bytes that follow can fill.
 */
public final class RdbReader {
    private static final int LONGEST_STRING = Integer.MAX_VALUE - 16;

    private final DataInputStream input;

    public RdbReader(InputStream input) {
        this.input = new DataInputStream(input);
    }

    /** The next byte, or -1 at the end. */
    public int nextOpcode() throws IOException {
        return input.read();
    }

    /** The length is unsigned. */
    public long readLength() throws IOException {
        return length(input.readUnsignedByte());
    }

    public byte[] readString() throws IOException {
        int first = input.readUnsignedByte();
        return switch (first) {
            case Rdb.INT_8 -> digits(input.readByte());
            case Rdb.INT_16 -> digits(Short.reverseBytes(input.readShort()));
            case Rdb.INT_32 -> digits(Integer.reverseBytes(input.readInt()));
            case Rdb.LZF -> {
                int compressedLength = stringLength(readLength());
                int length = stringLength(readLength());
                yield Lzf.expand(bytes(compressedLength), length);
            }
            default -> bytes(stringLength(length(first)));
        };
    }

    private long length(int first) throws IOException {
        if (first < Rdb.LENGTH_14) {
            return first;
        } else if (first < Rdb.LENGTH_32) {
            return (long) (first - Rdb.LENGTH_14) << Byte.SIZE | input.readUnsignedByte();
        }
        return switch (first) {
            case Rdb.LENGTH_32 -> Integer.toUnsignedLong(input.readInt());
            case Rdb.LENGTH_64 -> input.readLong();
            default -> throw new IOException("unknown length encoding " + first);
        };
    }

    private static int stringLength(long length) throws IOException {
        if (length < 0 || length > LONGEST_STRING) {
            throw new IOException("a string of " + Long.toUnsignedString(length) + " bytes is too long");
        }
        return (int) length;
    }

    private byte[] bytes(int length) throws IOException {
        byte[] bytes = input.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("a string is cut short");
        }
        return bytes;
    }

    private static byte[] digits(int number) {
        return Integer.toString(number).getBytes(US_ASCII);
    }
}
