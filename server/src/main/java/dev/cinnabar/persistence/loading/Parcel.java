package dev.cinnabar.persistence.loading;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.persistence.values.ValueReader;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.SavedKey;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keys of one loop's stripes, with their values still in RDB's coding. The reader fills it, and waits while the loop has it. */
final class Parcel {
    static final int FULL_BYTES = 1 << 19;
    private static final int MOST_KEYS = 4096;

    /** One key. Its name and its value lie side by side in the parcel's bytes. */
    static final class Slot {
        int database;
        Encoding encoding = Encoding.STRING;
        long deadline;
        long idleSeconds;
        int frequency;
        long offsetInFile;
        int nameStart;
        int valueStart;
        int end;

        SavedKey describe(Slice name) {
            return new SavedKey(database, name, encoding, deadline, idleSeconds, frequency);
        }
    }

    /** Whether its keys may exist already. */
    boolean replacing;

    /** Holds the value of the last key, if that was too long to pass as bytes. */
    @Nullable
    ValueReader lastValue;

    CompletableFuture<@Nullable Void> unpacked = CompletableFuture.completedFuture(null);

    private final RdbWriter bytes = new RdbWriter(false);
    private final List<Slot> slots = new ArrayList<>();
    private int size;

    int size() {
        return size;
    }

    Slot slot(int index) {
        return slots.get(index);
    }

    byte[] bytes() {
        return bytes.contents().array();
    }

    boolean isFull() {
        return size == MOST_KEYS || bytes.size() >= FULL_BYTES;
    }

    void add(SavedKey key, Slice value, long offsetInFile) {
        if (size == slots.size()) {
            slots.add(new Slot());
        }
        Slot slot = slots.get(size++);
        slot.database = key.database();
        slot.encoding = key.encoding();
        slot.deadline = key.deadline();
        slot.idleSeconds = key.idleSeconds();
        slot.frequency = key.frequency();
        slot.offsetInFile = offsetInFile;
        slot.nameStart = bytes.size();
        bytes.writeRaw(key.name());
        slot.valueStart = bytes.size();
        bytes.writeRaw(value);
        slot.end = bytes.size();
    }

    void clear() {
        size = 0;
        bytes.clear();
        lastValue = null;
        unpacked = CompletableFuture.completedFuture(null);
    }
}
