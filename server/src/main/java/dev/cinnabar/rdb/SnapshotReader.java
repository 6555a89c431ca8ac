package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads an RDB file from front to back, one record at a time. Every error names its offset, and its key if there is one.
 *
 * <pre>
 * file   "REDIS" and four digits, or "VALKEY" and three | records | ff | CRC-64, from version 5
 * </pre>
 */
public final class SnapshotReader {
    public interface Visitor {
        /** One of the facts about the file and its writer. The slices may be kept. */
        default void field(Slice name, Slice value) {}

        /** The slice may be kept. */
        default void library(Slice source) {}

        /** How many keys the database is said to have. */
        default void expect(int database, long keys) throws IOException {}

        /** Must read or {@link ValueSkipper skip} the value. The key's name holds until it returns. */
        void key(SavedKey key, RdbReader value) throws IOException;
    }

    private static final int HEADER_BYTES = 9;
    private static final int FIRST_VERSION_WITH_CHECKSUM = 5;

    private final RdbReader input;
    private final int version;
    private final boolean verifying;
    private final Item name = new Item();
    private int database;
    private boolean checksummed;

    // Said of the next key.
    private long deadline = SavedKey.NONE;
    private long idleSeconds = SavedKey.NONE;
    private int frequency = SavedKey.NONE;

    /** Reads the header. It may take bytes from the stream that lie beyond the snapshot, but never more than the size. */
    public SnapshotReader(InputStream stream, long size, boolean verifying) throws IOException {
        this(stream, size, verifying, newBuffer());
    }

    /** With a {@link #newBuffer}, or the {@link #buffer} of a reader that is done. */
    public SnapshotReader(InputStream stream, long size, boolean verifying, byte[] buffer) throws IOException {
        this.verifying = verifying;
        input = new RdbReader(stream, size, verifying, buffer);
        String header =
                input.readRaw(Math.min(size, HEADER_BYTES), name.scratch()).toString();
        require(header.matches("REDIS\\d{4}|VALKEY\\d{3}"), "at offset 0: this is not an RDB file");
        version = Integer.parseInt(header.replaceFirst("\\D+", ""));
        require(version > 0 && Rdb.isReadable(version), "at offset 0: RDB version " + version + " is unknown");
    }

    public static byte[] newBuffer() {
        return new byte[RdbReader.BUFFER_BYTES];
    }

    /** The present one, as it grows with the values. */
    public byte[] buffer() {
        return input.buffer();
    }

    public int version() {
        return version;
    }

    /** How many bytes have been read. */
    public long offset() {
        return input.offset();
    }

    /** At the end, whether the file had a checksum to verify. */
    public boolean isChecksummed() {
        return checksummed;
    }

    public void readAll(Visitor visitor) throws IOException {
        boolean more = true;
        while (more) {
            more = next(visitor);
        }
    }

    /** Reads one record. Returns false if it was the end. */
    public boolean next(Visitor visitor) throws IOException {
        try {
            int opcode = input.readByte();
            read(opcode, visitor);
            return opcode != Opcodes.END;
        } catch (RdbException problem) {
            throw problem.at(input.offset());
        }
    }

    private void read(int opcode, Visitor visitor) throws IOException {
        switch (opcode) {
            case Opcodes.FIELD -> visitor.field(Slice.of(input.readString()), Slice.of(input.readString()));
            case Rdb.FUNCTION -> visitor.library(Slice.of(input.readString()));
            case Opcodes.DATABASE -> {
                long number = input.readLength();
                require(number >= 0 && number <= Integer.MAX_VALUE, "a database's number is impossible");
                database = (int) number;
            }
            case Opcodes.DATABASE_SIZES -> {
                visitor.expect(database, input.readLength());
                input.skipLengths(1);
            }
            case Opcodes.SLOT_SIZES -> input.skipLengths(3);
            case Opcodes.DEADLINE_SECONDS -> deadline = 1000 * Math.max(0, input.readLittleEndian(Integer.BYTES));
            case Opcodes.DEADLINE_MILLIS -> deadline = Math.max(0, input.readLittleEndian(Long.BYTES));
            case Opcodes.IDLE_SECONDS -> idleSeconds = Math.max(0, input.readLength());
            case Opcodes.FREQUENCY -> frequency = input.readByte();
            case Opcodes.MODULE_DATA ->
                throw new UnsupportedDataException("the general data of the " + ModuleType.of(input.readLength()));
            case Rdb.PRERELEASE_FUNCTION ->
                throw new UnsupportedDataException("a function from a release candidate of Redis 7.0");
            case Opcodes.END -> verifyChecksum();
            default -> readKey(opcode, visitor);
        }
    }

    private void readKey(int code, Visitor visitor) throws IOException {
        Encoding encoding = Encoding.of(code, version);
        SavedKey key =
                new SavedKey(database, input.readString(name).text(), encoding, deadline, idleSeconds, frequency);
        deadline = SavedKey.NONE;
        idleSeconds = SavedKey.NONE;
        frequency = SavedKey.NONE;
        try {
            visitor.key(key, input);
        } catch (RdbException problem) {
            throw problem.about(key);
        }
    }

    private void verifyChecksum() throws IOException {
        if (version >= FIRST_VERSION_WITH_CHECKSUM) {
            long actual = input.checksum();
            long stated = input.readLittleEndian(Long.BYTES);
            checksummed = verifying && stated != Rdb.NO_CHECKSUM;
            require(!checksummed || stated == actual, "CRC error: the checksum is wrong");
        }
    }
}
