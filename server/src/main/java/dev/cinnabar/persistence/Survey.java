package dev.cinnabar.persistence;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Spares;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.sets.ConfiguredSetLimits;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.persistence.loading.LoadBuffers;
import dev.cinnabar.persistence.loading.NoRoomException;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.persistence.values.ValueReader;
import dev.cinnabar.rdb.EmptyValueException;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.SavedKey;
import dev.cinnabar.rdb.SnapshotReader;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.set.MemberSet;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Learns whether a snapshot would load, without loading it: each value is built and freed again. It keeps the names of the
 * keys, off the heap, to find any that comes twice.
 */
public final class Survey implements SnapshotReader.Visitor, AutoCloseable {
    /** The libraries are sources, which have not been compiled. */
    public record Findings(long keys, List<Slice> libraries) {}

    interface Inspector {
        /** May refuse a key whose value is sound. */
        void inspect(SavedKey key, Type type) throws RdbException;
    }

    private final ValueReader values;
    private final Inspector inspector;
    private final LoosePayload root;
    private final MemberSet seen;
    private final RdbWriter qualifiedName = new RdbWriter(false);
    private final Item member = new Item();
    private final Map<Slice, Slice> fields = new LinkedHashMap<>();
    private final List<Slice> libraries = new ArrayList<>();

    Survey(Tools tools, Inspector inspector) {
        this.inspector = inspector;
        values = new ValueReader(tools);
        root = new LoosePayload(tools.allocator());
        seen = new MemberSet(tools.allocator(), tools.newTable(), new ConfiguredSetLimits(tools.config()))
                .create(root, MemberSet.Encoding.TABLE);
    }

    /** Throws if the server could not load the snapshot. For a thread that is no loop, with an allocator of its own. */
    public static Findings of(Server server, Allocator allocator, InputStream input) throws IOException {
        Store store = server.store();
        Tools tools = new Tools(allocator, store.hasher(), server.config(), store.clock());
        Inspector room = (key, _) -> require(key.database() < store.databaseCount(), "the server has fewer databases");
        try (Survey survey = new Survey(tools, room)) {
            Spares<byte[]> buffers = LoadBuffers.of(server).inputs;
            SnapshotReader reader = new SnapshotReader(
                    input, Long.MAX_VALUE, server.config().get(Settings.SNAPSHOTS.checksum), buffers.take());
            reader.readAll(survey);
            buffers.giveBack(reader.buffer());
            return new Findings(survey.seen.size(), survey.libraries);
        } catch (OutOfSpaceException | OutOfMemoryError noRoom) {
            throw new NoRoomException(noRoom);
        } finally {
            allocator.flush();
        }
    }

    Map<Slice, Slice> fields() {
        return fields;
    }

    /** Their sources, which have not been compiled. */
    List<Slice> libraries() {
        return libraries;
    }

    @Override
    public void field(Slice name, Slice value) {
        fields.put(name, value);
    }

    @Override
    public void library(Slice source) {
        libraries.add(source);
    }

    @Override
    public void key(SavedKey key, RdbReader value) throws IOException {
        Type type;
        try {
            type = values.read(key.encoding(), value).type();
        } catch (EmptyValueException empty) {
            return; // A load passes over it too.
        }
        values.discard();
        qualifiedName.clear();
        qualifiedName.writeLength(key.database());
        qualifiedName.writeRaw(key.name());
        require(seen.add(member.of(qualifiedName.contents())), "it comes twice");
        inspector.inspect(key, type);
    }

    @Override
    public void close() {
        seen.release(Budget.unlimited());
        root.resize(0);
    }
}
