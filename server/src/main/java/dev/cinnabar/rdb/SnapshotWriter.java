package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Locale;

/**
 * Writes an RDB file from front to back: the header, the runs of {@link RecordWriter}s, and the checksum.
 *
 * <p>The version is the oldest that holds the data, which is known only at the end. So the header is then written again,
 * and the checksum corrected for the difference without reading anything back.
 */
public final class SnapshotWriter {
    private final WritableByteChannel file;
    private final boolean checksummed;
    private final Crc64 checksum = new Crc64();
    private final byte[] summed = new byte[1 << 13];
    private long size;

    /** The file must be empty. */
    public SnapshotWriter(WritableByteChannel file, boolean checksummed) throws IOException {
        this.file = file;
        this.checksummed = checksummed;
        append(header(Rdb.OLDEST_WRITTEN_VERSION));
    }

    public long size() {
        return size;
    }

    public void append(Slice bytes) throws IOException {
        append(ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length()));
    }

    public void append(ByteBuffer bytes) throws IOException {
        if (checksummed) {
            for (int at = bytes.position(), step; at < bytes.limit(); at += step) {
                step = Math.min(bytes.limit() - at, summed.length);
                bytes.get(at, summed, 0, step);
                checksum.update(summed, 0, step);
            }
        }
        size += bytes.remaining();
        write(bytes);
    }

    /** Does not sync the file. For {@link Rdb#OLDEST_WRITTEN_VERSION} it only appends; for others the file must be seekable. */
    public void finish(int version) throws IOException {
        append(ByteBuffer.wrap(new byte[] {(byte) Opcodes.END}));
        Slice header = header(version);
        long difference = Crc64.of(header) ^ Crc64.of(header(Rdb.OLDEST_WRITTEN_VERSION));
        long corrected = checksum.getValue() ^ Crc64.withZeros(difference, size - header.length());
        append(ByteBuffer.allocate(Long.BYTES)
                .putLong(0, Long.reverseBytes(checksummed ? corrected : Rdb.NO_CHECKSUM)));
        if (version != Rdb.OLDEST_WRITTEN_VERSION) {
            SeekableByteChannel seekable = (SeekableByteChannel) file;
            seekable.position(0);
            write(ByteBuffer.wrap(header.array()));
            seekable.position(size);
        }
    }

    private void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            file.write(bytes);
        }
    }

    private static Slice header(int version) {
        return Slice.of(String.format(Locale.ROOT, "REDIS%04d", version));
    }
}
