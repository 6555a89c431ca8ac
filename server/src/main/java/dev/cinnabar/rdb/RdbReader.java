package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.RdbException.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads lengths and strings in RDB's coding, from input of a known size. Damaged input gives an {@link RdbException}, and
 * a length in it never claims more memory than the bytes that follow can fill.
 */
public final class RdbReader {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String CUT_SHORT = "the data ends too early";

    private final InputStream input;
    private final long size;
    private final byte[] buffer;
    private final Crc64 checksum = new Crc64();
    private int position;
    private int limit;

    /** The offset in the input of the buffer's first byte. */
    private long origin;

    public RdbReader(InputStream input, long size) {
        this.input = input;
        this.size = size;
        buffer = new byte[BUFFER_BYTES];
    }

    public RdbReader(Slice bytes) {
        input = InputStream.nullInputStream();
        size = bytes.length();
        buffer = bytes.array();
        position = bytes.offset();
        limit = position + bytes.length();
        origin = -position;
    }

    /** How many bytes have been read. */
    public long offset() {
        return origin + position;
    }

    public long remaining() {
        return size - offset();
    }

    /** The CRC-64 of the bytes that have been read from a stream. */
    long checksum() {
        Crc64 ofBuffer = new Crc64(checksum.getValue());
        ofBuffer.update(buffer, 0, position);
        return ofBuffer.getValue();
    }

    /** The next byte, or -1 at the end. */
    public int nextOpcode() throws IOException {
        return remaining() == 0 ? -1 : readByte();
    }

    /** Unsigned. */
    public int readByte() throws IOException {
        if (position == limit) {
            refill();
        }
        return Byte.toUnsignedInt(buffer[position++]);
    }

    /** Signed. */
    public long readLittleEndian(int width) throws IOException {
        return Long.reverseBytes(readBigEndian(width)) >> (Long.SIZE - width * Byte.SIZE);
    }

    /** Unsigned. */
    public long readBigEndian(int width) throws IOException {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = (value << Byte.SIZE) | readByte();
        }
        return value;
    }

    /** The length is unsigned. */
    public long readLength() throws IOException {
        return length(readByte());
    }

    /** A number of things that follow, each of at least one byte. */
    public long readCount() throws IOException {
        return available(readLength());
    }

    /** Checks that the rest of the input could expand to so many bytes. */
    public void requireRoomFor(long expandedBytes) throws RdbException {
        available(expandedBytes / Lzf.GREATEST_EXPANSION);
    }

    /** A copy that the caller may keep. */
    public byte[] readString() throws IOException {
        return readString(new Item()).text().toByteArray();
    }

    /** The string holds until the item is used again. */
    public Item readString(Item into) throws IOException {
        int first = readByte();
        return switch (first) {
            case Rdb.INT_8, Rdb.INT_16, Rdb.INT_32 -> into.of(readLittleEndian(1 << (first - Rdb.INT_8)));
            case Rdb.LZF -> {
                long compressedLength = readLength();
                int length = stringLength(readLength());
                yield into.of(Slice.of(Lzf.expand(readRaw(compressedLength, into.scratch()), length)));
            }
            default -> into.of(readRaw(length(first), into.scratch()));
        };
    }

    public Slice readRaw(long length, Scratch scratch) throws IOException {
        Slice bytes = scratch.take(stringLength(available(length)));
        for (int done = 0, step; done < length; done += step) {
            step = advance(length - done);
            System.arraycopy(buffer, position - step, bytes.array(), bytes.offset() + done, step);
        }
        return bytes;
    }

    void skipString() throws IOException {
        int first = readByte();
        switch (first) {
            case Rdb.INT_8, Rdb.INT_16, Rdb.INT_32 -> skipRaw(1L << (first - Rdb.INT_8));
            case Rdb.LZF -> {
                long compressedLength = readLength();
                skipLengths(1);
                skipRaw(compressedLength);
            }
            default -> skipRaw(length(first));
        }
    }

    void skipLengths(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            readLength();
        }
    }

    void skipRaw(long length) throws IOException {
        for (long left = available(length); left > 0; ) {
            left -= advance(left);
        }
    }

    /** Steps over as many of the wanted bytes as the buffer has, at least one, and returns their number. */
    private int advance(long wanted) throws IOException {
        if (position == limit) {
            refill();
        }
        int step = (int) Math.min(wanted, limit - position);
        position += step;
        return step;
    }

    private long length(int first) throws IOException {
        if (first < Rdb.LENGTH_14) {
            return first;
        } else if (first < Rdb.LENGTH_32) {
            return ((long) (first - Rdb.LENGTH_14) << Byte.SIZE) | readByte();
        }
        return switch (first) {
            case Rdb.LENGTH_32 -> readBigEndian(Integer.BYTES);
            case Rdb.LENGTH_64 -> readBigEndian(Long.BYTES);
            default -> throw new RdbException("unknown length encoding " + first);
        };
    }

    private long available(long length) throws RdbException {
        if (length < 0 || length > remaining()) {
            throw new RdbException(CUT_SHORT + " for a length of " + Long.toUnsignedString(length));
        }
        return length;
    }

    private static int stringLength(long length) throws RdbException {
        if (length < 0 || length > Rdb.LONGEST_STRING) {
            throw new RdbException("a string of " + Long.toUnsignedString(length) + " bytes is too long");
        }
        return (int) length;
    }

    private void refill() throws IOException {
        require(remaining() > 0, CUT_SHORT);
        checksum.update(buffer, 0, limit);
        origin += limit;
        position = 0;
        limit = input.readNBytes(buffer, 0, (int) Math.min(buffer.length, remaining()));
        require(limit > 0, CUT_SHORT);
    }
}
