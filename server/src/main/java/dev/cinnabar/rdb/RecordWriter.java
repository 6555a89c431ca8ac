package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Slice;

/**
 * Puts a run of a snapshot's records together in memory. Each run selects its databases itself, so runs can follow one
 * another in any order in a {@link SnapshotWriter}'s file.
 */
public final class RecordWriter {
    private static final int NO_DATABASE = -1;

    private final RdbWriter output;
    private int database = NO_DATABASE;
    private int version = Rdb.OLDEST_WRITTEN_VERSION;

    public RecordWriter(boolean compressing) {
        output = new RdbWriter(compressing);
    }

    /** The run so far, to which a key's value is written too. */
    public RdbWriter output() {
        return output;
    }

    /** The oldest that holds all keys that it has ever written. */
    public int version() {
        return version;
    }

    /** Starts the next run. */
    public void clear() {
        output.clear();
        database = NO_DATABASE;
    }

    /** Makes it as good as new, but for the room that it has. */
    public void reset(boolean compressing) {
        output.reset(compressing ? 0 : Long.MAX_VALUE);
        database = NO_DATABASE;
        version = Rdb.OLDEST_WRITTEN_VERSION;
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

    /** Names the database of the keys that follow, and tells whether that is a change. */
    public boolean select(int wanted) {
        if (wanted == database) {
            return false;
        }
        database = wanted;
        output.writeByte(Opcodes.DATABASE);
        output.writeLength(wanted);
        return true;
    }

    /** Tells a reader how many keys to expect in the selected database. It may be left out. */
    public void sizes(long keys, long keysWithDeadline) {
        output.writeByte(Opcodes.DATABASE_SIZES);
        output.writeLength(keys);
        output.writeLength(keysWithDeadline);
    }

    /** What is known of the next key. Each may be {@link SavedKey#NONE}. */
    public void facts(long deadline, long idleSeconds, int frequency) {
        if (deadline != SavedKey.NONE) {
            output.writeByte(Opcodes.DEADLINE_MILLIS);
            output.writeLittleEndian(deadline, Long.BYTES);
        }
        if (idleSeconds != SavedKey.NONE) {
            output.writeByte(Opcodes.IDLE_SECONDS);
            output.writeLength(idleSeconds);
        }
        if (frequency != SavedKey.NONE) {
            output.writeByte(Opcodes.FREQUENCY);
            output.writeByte(frequency);
        }
    }

    /** Its value must be written next. */
    public void key(Encoding encoding, Slice name) {
        version = Math.max(version, encoding.writtenVersion());
        output.writeByte(encoding.code());
        output.writeString(name);
    }
}
