package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.Locale;

/**
 * Writes an RDB file from front to back. Records gather in memory, and only {@link #flushIfFull} and {@link #finish} touch
 * the file.
 *
 * <p>The version is the oldest that holds the data, which is known only at the end. So the header is then written again,
 * and the checksum corrected for the difference without reading anything back.
 */
public final class SnapshotWriter {
    private static final int FLUSHED_FROM_BYTES = 1 << 16;

    private final SeekableByteChannel file;
    private final RdbWriter output;
    private final Crc64 checksum = new Crc64();
    private int version = Rdb.OLDEST_WRITTEN_VERSION;
    private int database = -1;

    /** The file must be empty. */
    public SnapshotWriter(SeekableByteChannel file, boolean compressing) {
        this.file = file;
        output = new RdbWriter(compressing);
        output.writeRaw(header(version));
    }

    public void field(String name, String value) {
        output.writeByte(Opcodes.FIELD);
        output.writeString(Slice.of(name));
        output.writeString(Slice.of(value));
    }

    public void library(Slice source) {
        output.writeByte(Rdb.FUNCTION);
        output.writeString(source);
    }

    /** Tells a reader how many keys to expect. It may be left out. */
    public void sizes(int ofDatabase, long keys, long keysWithDeadline) {
        select(ofDatabase);
        output.writeByte(Opcodes.DATABASE_SIZES);
        output.writeLength(keys);
        output.writeLength(keysWithDeadline);
    }

    /** Keys may come in any order of databases. Returns where the value must be written next. */
    public RdbWriter key(SavedKey key) {
        select(key.database());
        if (key.deadline() != SavedKey.NONE) {
            output.writeByte(Opcodes.DEADLINE_MILLIS);
            output.writeLittleEndian(key.deadline(), Long.BYTES);
        }
        if (key.idleSeconds() != SavedKey.NONE) {
            output.writeByte(Opcodes.IDLE_SECONDS);
            output.writeLength(key.idleSeconds());
        }
        if (key.frequency() != SavedKey.NONE) {
            output.writeByte(Opcodes.FREQUENCY);
            output.writeByte(key.frequency());
        }
        version = Math.max(version, key.encoding().writtenVersion());
        output.writeByte(key.encoding().code());
        output.writeString(key.name());
        return output;
    }

    /** It may come in the middle of a value. */
    public void flushIfFull() throws IOException {
        if (output.size() >= FLUSHED_FROM_BYTES) {
            flush();
        }
    }

    /** Does not sync the file. */
    public void finish() throws IOException {
        output.writeByte(Opcodes.END);
        flush();
        Slice header = header(version);
        long difference = Crc64.of(header) ^ Crc64.of(header(Rdb.OLDEST_WRITTEN_VERSION));
        long correction = Crc64.withZeros(difference, file.position() - header.length());
        output.writeLittleEndian(checksum.getValue() ^ correction, Long.BYTES);
        flush();
        long end = file.position();
        file.position(0);
        write(header);
        file.position(end);
    }

    private void select(int wanted) {
        if (wanted != database) {
            database = wanted;
            output.writeByte(Opcodes.DATABASE);
            output.writeLength(wanted);
        }
    }

    private void flush() throws IOException {
        Slice bytes = output.contents();
        checksum.update(bytes.array(), bytes.offset(), bytes.length());
        write(bytes);
        output.clear();
    }

    private void write(Slice bytes) throws IOException {
        Channels.newOutputStream(file).write(bytes.array(), bytes.offset(), bytes.length());
    }

    private static Slice header(int version) {
        return Slice.of(String.format(Locale.ROOT, "REDIS%04d", version));
    }
}
