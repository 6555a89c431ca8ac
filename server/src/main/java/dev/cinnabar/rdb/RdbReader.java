package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads lengths and strings in RDB's coding, from input of a known size. Damaged input gives an {@link RdbException}, and
 * a length in it never claims more memory than the bytes that follow can fill.
 */
public final class RdbReader {
    static final int BUFFER_BYTES = 1 << 18;
    private static final int USUAL_COMPRESSED_BYTES = 1 << 13;
    private static final int UNMARKED = -1;
    private static final String CUT_SHORT = "the data ends too early";

    /** Null when it reads from memory. */
    private final @Nullable InputStream input;

    private final @Nullable Crc64 checksum;
    private final Scratch compressed = new Scratch(USUAL_COMPRESSED_BYTES);
    private byte[] buffer;
    private long size;
    private int position;
    private int limit;
    /** The offset in the input of the buffer's first byte. */
    private long origin;

    // The buffer keeps the bytes from the mark on, up to a limit.
    private int mark = UNMARKED;
    private int mostMarkedBytes;

    /** Ends the skipping of a value that has outgrown the limit. */
    private static final class TooLong extends IOException {
        private static final long serialVersionUID = 1;
    }

    /** It never waits for more of the stream than it needs, so the size may be only an upper bound. */
    RdbReader(InputStream input, long size, boolean checksumming, byte[] buffer) {
        this.input = input;
        this.size = size;
        checksum = checksumming ? new Crc64() : null;
        this.buffer = buffer;
    }

    /** The strings that it reads may point into these bytes. */
    public RdbReader(Slice bytes) {
        input = null;
        checksum = null;
        buffer = bytes.array();
        pointAt(bytes);
    }

    byte[] buffer() {
        return buffer;
    }

    /** Starts afresh on other bytes. Only for a reader of memory. */
    @SuppressWarnings("ReferenceEquality")
    public RdbReader pointAt(Slice bytes) {
        if (buffer != bytes.array()) { // Skips the write barrier.
            buffer = bytes.array();
        }
        size = bytes.length();
        position = bytes.offset();
        limit = position + bytes.length();
        origin = -position;
        return this;
    }

    /**
     * Steps over a value and points {@code raw} at its bytes, which hold until the next read. If it has more than about
     * {@code mostBytes}, this reads nothing and returns false.
     */
    public boolean tryReadRawValue(Encoding encoding, int mostBytes, Slice raw) throws IOException {
        mark = position;
        mostMarkedBytes = mostBytes;
        try {
            ValueSkipper.skip(encoding, this);
            raw.wrap(buffer, mark, position - mark);
            return true;
        } catch (TooLong tooLong) {
            position = mark;
            return false;
        } finally {
            mark = UNMARKED;
        }
    }

    /** How many bytes have been read. */
    public long offset() {
        return origin + position;
    }

    public long remaining() {
        return size - offset();
    }

    /** The CRC-64 of the bytes that have been read, if it keeps one. */
    long checksum() {
        if (checksum == null) {
            return Rdb.NO_CHECKSUM;
        }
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
        if (limit - position >= Long.BYTES) {
            position += width;
            return Long.reverseBytes(LittleEndian.getLong(buffer, position - width))
                    >>> (Long.SIZE - width * Byte.SIZE);
        }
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
                yield into.of(Lzf.expand(readRaw(compressedLength, compressed), length, into.scratch()));
            }
            default -> into.of(readRaw(length(first), into.scratch()));
        };
    }

    public Slice readRaw(long length, Scratch scratch) throws IOException {
        int count = stringLength(available(length));
        if (input == null) {
            position += count;
            return scratch.show(buffer, position - count, count);
        }
        Slice bytes = scratch.take(count);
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
        if (input == null || remaining() == 0) {
            throw new RdbException(CUT_SHORT);
        }
        if (limit == buffer.length) {
            makeRoom();
        }
        int count =
                input.read(buffer, limit, (int) Math.min(Math.min(buffer.length - limit, BUFFER_BYTES), remaining()));
        require(count > 0, CUT_SHORT);
        limit += count;
    }

    private void makeRoom() throws TooLong {
        int dropped = mark == UNMARKED ? limit : mark;
        int kept = limit - dropped;
        if (mark != UNMARKED && kept >= mostMarkedBytes) {
            throw new TooLong();
        }
        if (checksum != null) {
            checksum.update(buffer, 0, dropped);
        }
        byte[] next = kept > buffer.length / 2 ? new byte[2 * buffer.length] : buffer;
        System.arraycopy(buffer, dropped, next, 0, kept);
        buffer = next;
        origin += dropped;
        position = kept;
        limit = kept;
        mark = mark == UNMARKED ? UNMARKED : 0;
    }
}
