package dev.cinnabar.persistence.loading;

import static dev.cinnabar.rdb.Soundness.require;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Restorer;
import dev.cinnabar.keyspace.Stripes;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.persistence.Waiting;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.persistence.values.ValueReader;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.SavedKey;
import dev.cinnabar.rdb.SnapshotReader;
import dev.cinnabar.rdb.ValueSkipper;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.scripting.Scripting;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The reading half of one load. It finds where each value ends, and sorts the keys into {@link Parcel}s for the {@link
 * Crew}, which builds the values. Only a value that is too long to buffer is built here, straight from the stream.
 */
final class Load implements SnapshotReader.Visitor {
    private static final int LONGEST_BUFFERED_VALUE = 1 << 20;
    private static final int PARCELS_PER_MEMBER = 4;
    private static final int RECORDS_BETWEEN_REPORTS = 256;

    /** No key with its value is shorter. The size of the input bounds the room that is reserved for what it claims. */
    private static final int SHORTEST_RECORD_BYTES = 4;

    private static final long MOST_RESERVED_KEYS = 1 << 28;
    private static final long FEWEST_RESERVED_KEYS = 10_000;

    private final Server server;
    private final Stripes stripes;
    private final Crew crew;
    private final Manner manner;
    private final LoadBuffers buffers;
    private final ValueReader longValues;
    private final long now;
    private final long delayNanos;
    private final Map<String, String> fields = new LinkedHashMap<>();
    private final List<Slice> libraries = new ArrayList<>();
    private final Slice raw = new Slice();

    /** For each member a ring of parcels, and the place in it of the one that is being filled. */
    private final Parcel[][] parcels;

    private final int[] filling;
    private final BitSet reserved = new BitSet();
    private long reservableKeys;
    private long keys;
    private long droppedKeys;

    /** The tools' allocator is the reading thread's. */
    Load(Server server, Crew crew, Manner manner, Tools tools) {
        this.server = server;
        this.crew = crew;
        this.manner = manner;
        stripes = server.store().stripes();
        buffers = LoadBuffers.of(server);
        longValues = new ValueReader(tools);
        now = server.store().clock().millis();
        delayNanos = MICROSECONDS.toNanos(server.config().get(Settings.SNAPSHOTS.keyLoadDelay));
        filling = new int[crew.size()];
        parcels = new Parcel[crew.size()][PARCELS_PER_MEMBER];
        for (Parcel[] ring : parcels) {
            Arrays.setAll(ring, _ -> buffers.parcels.take());
        }
    }

    /** However it ends, the crew has nothing left to do by then, unless the server is stopping. */
    LoadedSnapshot read(InputStream stream, long size, LongConsumer progress) throws IOException {
        reservableKeys = Math.min(size / SHORTEST_RECORD_BYTES, MOST_RESERVED_KEYS);
        try {
            SnapshotReader reader = new SnapshotReader(
                    stream, size, server.config().get(Settings.SNAPSHOTS.checksum), buffers.inputs.take());
            for (long records = 1; reader.next(this); records++) {
                if (records % RECORDS_BETWEEN_REPORTS == 0 || delayNanos > 0) {
                    server.lifetime().requireRunning();
                    progress.accept(reader.offset());
                }
            }
            for (int member = 0; member < parcels.length; member++) {
                sendAndAwaitAll(member);
            }
            installLibraries();
            buffers.inputs.giveBack(reader.buffer());
            return new LoadedSnapshot(fields, reader.offset(), keys, droppedKeys);
        } catch (OutOfSpaceException | OutOfMemoryError noRoom) {
            throw new NoRoomException(noRoom);
        } finally {
            for (Parcel[] ring : parcels) {
                for (Parcel parcel : ring) {
                    await(parcel.unpacked.exceptionally(_ -> null));
                    parcel.clear();
                    buffers.parcels.giveBack(parcel);
                }
            }
            longValues.discard();
            roam(workspace -> reserved.stream().forEach(new Restorer(workspace.keys())::trim));
        }
    }

    @Override
    public void field(Slice name, Slice value) {
        fields.put(name.toString(), value.toString());
    }

    @Override
    public void library(Slice source) {
        libraries.add(source);
    }

    @Override
    public void expect(int database, long count) throws IOException {
        boolean plausible = count >= FEWEST_RESERVED_KEYS && count <= reservableKeys;
        if (plausible && database < server.store().databaseCount() && !reserved.get(database)) {
            reserved.set(database);
            reservableKeys -= count;
            roam(workspace -> new Restorer(workspace.keys()).reserve(database, count));
        }
    }

    @Override
    public void key(SavedKey key, RdbReader value) throws IOException {
        require(key.database() < server.store().databaseCount(), "the server has fewer databases");
        if (delayNanos > 0) {
            LockSupport.parkNanos(delayNanos);
        }
        if (key.isDead(now) && !manner.deadKeys().keeps(fields, key)) {
            ValueSkipper.skip(key.encoding(), value);
            droppedKeys++;
            return;
        }
        keys++;
        int member = parcels.length == 1 ? 0 : stripes.of(key.name()) % parcels.length;
        long offset = value.offset();
        boolean buffered = value.tryReadRawValue(key.encoding(), LONGEST_BUFFERED_VALUE, raw);
        if (buffered && raw.length() > Parcel.FULL_BYTES) {
            send(member); // It travels alone, so that parcels need less room.
        }
        Parcel parcel = parcels[member][filling[member]];
        if (buffered) {
            parcel.add(key, raw, offset);
            if (parcel.isFull()) {
                send(member);
            }
        } else {
            longValues.read(key.encoding(), value);
            parcel.add(key, new Slice(), offset);
            parcel.lastValue = longValues;
            sendAndAwaitAll(member);
        }
    }

    private void sendAndAwaitAll(int member) throws IOException {
        send(member);
        for (Parcel parcel : parcels[member]) {
            await(parcel.unpacked);
        }
    }

    private void send(int member) throws IOException {
        Parcel[] ring = parcels[member];
        ring[filling[member]].replacing = manner.replacing();
        ring[filling[member]].unpacked = new CompletableFuture<>();
        crew.deliver(member, ring[filling[member]]);
        filling[member] = (filling[member] + 1) % ring.length;
        if (!ring[filling[member]].unpacked.isDone()) { // Waiting for several at once saves switching between threads.
            await(ring[(filling[member] + ring.length / 2) % ring.length].unpacked);
        }
        await(ring[filling[member]].unpacked);
        ring[filling[member]].clear();
    }

    private void installLibraries() throws IOException {
        roam(_ -> Scripting.of(server)
                .prepareLibraries(libraries, manner.keepingLibraries(), manner.replacing())
                .run());
    }

    private void roam(Consumer<Workspace> task) throws IOException {
        CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        crew.roam(workspace -> {
            try {
                task.accept(workspace);
                done.complete(null);
            } catch (CommandException refusal) {
                done.completeExceptionally(new RdbException("a function library: " + refusal.text()));
            }
        });
        await(done);
    }

    private void await(CompletableFuture<?> work) throws IOException {
        Waiting.until(server, work);
    }
}
