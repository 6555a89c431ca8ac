package dev.cinnabar.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.net.Address;
import dev.cinnabar.net.Requests;
import dev.cinnabar.net.Wire;
import dev.cinnabar.replication.RequestReader.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.random.RandomGenerator;

/**
 * Data that is one number: a hash of all writes, with their databases, in order. So a write that is lost, repeated,
 * reordered or misplaced shows. After each change it checks that every server has had the same hash at this id and offset.
 */
final class SimulatedData implements Dataset {
    private static final int SNAPSHOT_BYTES = 300;

    record Place(String id, long offset) {}

    Replicator replicator;
    long hash;
    boolean faulty = true;

    private final SimulatedHost host;
    private final RandomGenerator random;
    private final Map<Place, Long> hashes;
    private boolean replica;
    private boolean recording;
    private boolean held;
    private int selected;

    SimulatedData(SimulatedHost host, Map<Place, Long> hashes) {
        this.host = host;
        this.hashes = hashes;
        random = host.simulation.random();
    }

    boolean isWritable() {
        return !replica && !held;
    }

    /** One command or one transaction, if writes are allowed. */
    void write() {
        if (!isWritable()) {
            return;
        }
        int count = random.nextInt(4) == 0 ? 3 : 1;
        emitIf(count > 1, "MULTI");
        for (int i = 0; i < count; i++) {
            int database = random.nextInt(8) == 0 ? random.nextInt(3) : Math.max(0, selected);
            long value = random.nextLong(1000);
            emitIf(database != selected, "SELECT", Integer.toString(database));
            selected = database;
            hash = mix(hash, database, value);
            emit("WRITE", Long.toString(value), "x".repeat(random.nextInt(50) == 0 ? 3000 : 1));
        }
        emitIf(count > 1, "EXEC");
        checkPlace();
    }

    /** Like a snapshot's cut, it makes the stream select its database again. */
    int cut() {
        selected = -1;
        return replicator.history.database();
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public void setPrimary(Address primary) {
        replica = primary != null;
    }

    @Override
    public void setRecording(boolean on) {
        recording = on;
        selected = -1;
    }

    @Override
    public void holdWrites(boolean on) {
        held = on;
    }

    @Override
    public boolean isPaused() {
        return held;
    }

    @Override
    public void emit(String... words) {
        if (recording) {
            replicator.history.record(ByteBuffer.wrap(Requests.of(words)));
            replicator.spread();
        }
    }

    @Override
    public Job save(Payload payload, SaveListener listener) {
        host.node.after(random.nextInt(200), () -> {
            listener.cut();
            ByteBuffer snapshot =
                    ByteBuffer.allocate(SNAPSHOT_BYTES).putLong(hash).putInt(cut());
            snapshot.putInt(SNAPSHOT_BYTES - Integer.BYTES, checksum(snapshot));
            if (strikes(20)) {
                snapshot.array()[random.nextInt(SNAPSHOT_BYTES)]++;
            }
            writeSome(snapshot.clear(), payload, listener);
        });
        return () -> {};
    }

    @Override
    public Job load(Payload payload, boolean related, LoadListener listener) {
        Load load = new Load(payload, listener);
        return load::cancel;
    }

    @Override
    public Applier apply(Attempt attempt, Inflow inflow, Wire wire) {
        return new Replay(inflow, attempt);
    }

    @Override
    public OptionalLong syncedOffset() {
        return OptionalLong.empty();
    }

    @Override
    public void replicasChanged() {
        for (Downlink downlink : replicator.downlinks.all()) {
            assertThat(downlink.acknowledged()).isLessThanOrEqualTo(replicator.history.offset());
        }
    }

    void checkPlace() {
        History history = replicator.history;
        if (history.hasBacklog()) {
            checkPlace(history.id());
            if (history.offset() == history.previousEnd()) {
                checkPlace(history.previousId());
            }
        }
    }

    private void checkPlace(String id) {
        Place place = new Place(id, replicator.history.offset());
        if (hashes.computeIfAbsent(place, _ -> hash) != hash) {
            throw new AssertionError(host.node + " has other data than another server had at " + place);
        }
    }

    private void writeSome(ByteBuffer snapshot, Payload payload, SaveListener listener) {
        if (!snapshot.hasRemaining()) {
            payload.finish();
            listener.saved();
        } else if (strikes(60)) {
            listener.failed("a simulated fault");
        } else {
            byte[] piece = new byte[random.nextInt(snapshot.remaining()) + 1];
            snapshot.get(piece);
            payload.append(ByteBuffer.wrap(piece));
            host.node.after(random.nextInt(300), () -> writeSome(snapshot, payload, listener));
        }
    }

    private boolean strikes(int odds) {
        return faulty && random.nextInt(odds) == 0;
    }

    private void emitIf(boolean condition, String... words) {
        if (condition) {
            emit(words);
        }
    }

    private static int checksum(ByteBuffer snapshot) {
        return snapshot.slice(0, SNAPSHOT_BYTES - Integer.BYTES).hashCode();
    }

    private static long mix(long hash, int database, long value) {
        return Long.rotateLeft(hash, 17) * 0x9e3779b97f4a7c15L + value * 4 + database + 1;
    }

    private interface Source {
        int read(byte[] target, int offset, int most) throws IOException;

        default int readInto(byte[] target, int offset) {
            try {
                return read(target, offset, target.length - offset);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final class Load {
        private final Payload payload;
        private final LoadListener listener;
        private final Spool.Cursor cursor;
        private final ByteBuffer snapshot = ByteBuffer.allocate(SNAPSHOT_BYTES + 1);
        private boolean reading = true;

        Load(Payload payload, LoadListener listener) {
            this.payload = payload;
            this.listener = listener;
            cursor = payload.open(() -> host.execute(this::read));
        }

        void cancel() {
            reading = false;
            cursor.close();
        }

        private void read() {
            Source source = cursor::read;
            for (int length = 1; reading && length > 0; snapshot.position(snapshot.position() + length)) {
                length = source.readInto(snapshot.array(), snapshot.position());
            }
            if (reading && payload.isAtEnd(cursor)) {
                cancel();
                assertThat(snapshot.position()).isEqualTo(SNAPSHOT_BYTES);
                host.node.after(random.nextInt(2000), this::replace);
            }
        }

        private void replace() {
            if (snapshot.getInt(SNAPSHOT_BYTES - Integer.BYTES) != checksum(snapshot)) {
                listener.failed("the checksum is wrong");
            } else if (listener.mayReplace()) {
                hash = snapshot.getLong(0);
                listener.loaded(snapshot.getInt(Long.BYTES));
                checkPlace();
            }
        }
    }

    private final class Replay implements Applier {
        private final Inflow inflow;
        private final Attempt attempt;
        private final RequestReader reader = new RequestReader();
        private final List<Request> unit = new ArrayList<>();
        private boolean scheduled;
        private boolean closed;

        Replay(Inflow inflow, Attempt attempt) {
            this.inflow = inflow;
            this.attempt = attempt;
        }

        @Override
        public void wake() {
            if (!scheduled) {
                scheduled = true;
                host.node.after(random.nextInt(10), this::runSome);
            }
        }

        @Override
        public void close() {
            closed = true;
        }

        private void runSome() {
            scheduled = false;
            byte[] bytes = new byte[random.nextInt(200) + 1];
            Source source = inflow::read;
            int length = source.readInto(bytes, 0);
            reader.add(ByteBuffer.wrap(bytes, 0, length));
            for (Request request = reader.next(); request != null && !closed; request = reader.next()) {
                unit.add(request);
                if (!unit.getFirst().word(0).equals("MULTI") || request.word(0).equals("EXEC")) {
                    runUnit();
                }
            }
            attempt.progressed(inflow.unreadBytes() == 0);
            if (length > 0 && inflow.unreadBytes() > 0) {
                wake();
            }
        }

        private void runUnit() {
            int database = inflow.database();
            for (Request request : unit) {
                switch (request.word(0)) {
                    case "SELECT" -> database = (int) request.number(1);
                    case "WRITE" -> hash = mix(hash, database, request.number(1));
                    default -> assertThat(request.word(0)).isIn("MULTI", "EXEC", "ping");
                }
            }
            inflow.advanceTo(
                    inflow.applied() + unit.stream().mapToLong(Request::bytes).sum(), database);
            unit.clear();
            checkPlace();
        }
    }
}
