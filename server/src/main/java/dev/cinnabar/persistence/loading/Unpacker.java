package dev.cinnabar.persistence.loading;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Restorer;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.persistence.loading.Parcel.Slot;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.persistence.values.ValueReader;
import dev.cinnabar.rdb.EmptyValueException;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.SavedKey;
import java.io.IOException;
import java.util.Arrays;

/** One loop's tool for building the values of a {@link Parcel} and adding its keys. It lasts for one load. */
final class Unpacker {
    private final Keyspace keys;
    private final Restorer restorer;
    private final ValueReader values;
    private final Slice raw = new Slice();
    private final RdbReader input = new RdbReader(raw);
    private final Slice[] names = new Slice[Restorer.MOST_EXPECTED];

    Unpacker(Workspace workspace) {
        keys = workspace.keys();
        restorer = new Restorer(keys);
        values = new ValueReader(Tools.of(workspace));
        Arrays.setAll(names, _ -> new Slice());
    }

    /** The caller holds the stripes of its keys. Any failure goes to the reader. */
    void unpack(Parcel parcel) {
        try {
            for (int from = 0; from < parcel.size(); from += names.length) {
                unpack(parcel, from, Math.min(names.length, parcel.size() - from));
            }
            parcel.unpacked.complete(null);
        } catch (IOException | OutOfSpaceException | OutOfMemoryError failure) {
            values.discard();
            parcel.unpacked.completeExceptionally(
                    failure instanceof IOException ? failure : new NoRoomException(failure));
        }
    }

    private void unpack(Parcel parcel, int from, int count) throws IOException {
        byte[] bytes = parcel.bytes();
        for (int i = 0; i < count; i++) {
            Slot slot = parcel.slot(from + i);
            restorer.expect(slot.database, names[i].wrap(bytes, slot.nameStart, slot.valueStart - slot.nameStart));
        }
        restorer.loadAhead();
        for (int i = 0; i < count; i++) {
            Slot slot = parcel.slot(from + i);
            input.pointAt(raw.wrap(bytes, slot.valueStart, slot.end - slot.valueStart));
            try {
                ValueReader built = from + i == parcel.size() - 1 ? parcel.lastValue : null;
                store(slot, names[i], built == null ? build(slot) : built, parcel.replacing);
            } catch (EmptyValueException empty) {
                // It holds nothing to lose.
            } catch (RdbException problem) {
                throw problem.about(slot.describe(names[i])).at(slot.offsetInFile + input.offset());
            }
        }
    }

    private ValueReader build(Slot slot) throws IOException {
        values.read(slot.encoding, input);
        require(input.remaining() == 0, "a value ends too early");
        return values;
    }

    private void store(Slot slot, Slice name, ValueReader value, boolean replacing) throws RdbException {
        require(!restorer.remove(slot.database, name) || replacing, "it comes twice");
        long deadline = slot.deadline == SavedKey.NONE ? Entry.NO_DEADLINE : slot.deadline;
        keys.usage().restore(value.store(restorer, slot.database, name, deadline), slot.idleSeconds, slot.frequency);
    }
}
