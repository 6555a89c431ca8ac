package dev.cinnabar.replication;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.config.OutputLimits;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Requests;
import dev.cinnabar.stats.Counter;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A primary's view of one replica. It queues nothing for it but a few lines: the replica's connection pulls from the shared
 * snapshot and backlog as fast as its socket takes them.
 *
 * <pre>
 * WAITING ─> SAVING ─> SENDING ─> SENT ─> ONLINE
 * </pre>
 *
 * <p>A partial resync starts at ONLINE. A snapshot that ends with a mark skips SAVING, and one that starts with its length
 * skips SENT.
 */
final class Downlink {
    private static final int MOST_NOTE_BYTES = 256;
    private static final long KEEP_ALIVE_MILLIS = 1000;
    private static final long SPILL_PATIENCE_MILLIS = 5000;
    private static final long NOT_OVER = -1;

    /** The replica's connection. Any thread may call it. */
    interface Outlet {
        /** Has {@link #fill} called, later, until that gives nothing or the socket is full. */
        void wake();

        /** Whether the replica has sent anything, if only an empty line, since the last question. */
        boolean hasSpoken();

        void closeWhenSent();

        void close();
    }

    /** What a replica says of itself before it asks for the stream. */
    static final class Traits {
        String host = "";
        int port;
        boolean readsMarks;
        boolean takesNewIds;
        boolean wantsSnapshotOnly;

        /** False after SYNC, whose senders neither expect an id nor acknowledge anything. */
        boolean usesPsync = true;
    }

    enum State {
        /** For the next snapshot to start. */
        WAITING,
        /** For the snapshot's length to be known. */
        SAVING,
        SENDING,
        /** For the replica's sign that it has seen the mark. */
        SENT,
        ONLINE
    }

    final Traits traits;
    final Outlet outlet;

    private final Host host;
    private final History history;
    private final ByteBuffer notes = ByteBuffer.allocate(MOST_NOTE_BYTES);
    private final long arrivedMillis;
    private State state = State.WAITING;
    private @Nullable Payload payload;
    private Spool.@Nullable Cursor snapshot;
    private Spool.@Nullable Cursor stream;
    private String mark = "";
    private long acknowledged = -1;
    private long synced = -1;
    private long aliveMillis;
    private long overHardSinceMillis = NOT_OVER;
    private long overSoftSinceMillis = NOT_OVER;

    Downlink(Host host, History history, Traits traits, Outlet outlet) {
        this.host = host;
        this.history = history;
        this.traits = traits;
        this.outlet = outlet;
        arrivedMillis = host.nowMillis();
        aliveMillis = arrivedMillis;
    }

    Address address() {
        return new Address(traits.host, traits.port);
    }

    State state() {
        return state;
    }

    /** Whether it has been sent all that comes before the stream. */
    boolean isOnline() {
        return state == State.SENT || state == State.ONLINE;
    }

    /** The offset that it has applied, or -1 until it has said so. */
    long acknowledged() {
        return acknowledged;
    }

    /** The offset up to which its append-only file is synced, or -1. */
    long synced() {
        return synced;
    }

    long lagSeconds() {
        return isOnline() ? (host.nowMillis() - aliveMillis) / 1000 : 0;
    }

    long waitedMillis() {
        return host.nowMillis() - arrivedMillis;
    }

    /** Whether it can be sent a snapshot that is still being written. */
    boolean takesStreamedSnapshot() {
        return traits.readsMarks && host.config().get(Settings.REPLICATION.disklessSync);
    }

    void resumeFrom(long offset) {
        stream = history.backlog().open(offset, outlet::wake);
        note(traits.takesNewIds ? "+CONTINUE " + history.id() + "\r\n" : "+CONTINUE\r\n");
        enter(State.ONLINE);
    }

    /** The snapshot holds the stream up to the offset. */
    void startFullSync(Payload shared, long offset) {
        payload = shared;
        snapshot = shared.open(outlet::wake);
        stream = history.backlog().open(offset, outlet::wake);
        if (traits.usesPsync) {
            note("+FULLRESYNC " + history.id() + " " + offset + "\r\n");
        }
        if (takesStreamedSnapshot()) {
            mark = host.newId();
            note("$EOF:" + mark + "\r\n");
        }
        enter(mark.isEmpty() ? State.SAVING : State.SENDING);
    }

    boolean isFedBy(Payload shared) {
        return shared.equals(payload);
    }

    void acknowledge(long offset, long syncedOffset) {
        acknowledged = Math.max(acknowledged, offset);
        synced = Math.max(synced, syncedOffset);
        if (isOnline()) {
            aliveMillis = host.nowMillis();
        }
        if (state == State.SENT) {
            enter(State.ONLINE);
        }
    }

    /** Gives the next bytes for its socket, and returns how many. The array is longer than any line. */
    int fill(byte[] target) throws IOException {
        if (state == State.SAVING && requireNonNull(payload).isFinished()) {
            note("$" + payload.spool().end() + "\r\n");
            enter(State.SENDING);
        } else if (state == State.SENDING && requireNonNull(payload).isAtEnd(requireNonNull(snapshot))) {
            finishFullSync();
        }
        int length = notes.position();
        notes.flip().get(target, 0, length).clear();
        if (state == State.SENDING) {
            length += requireNonNull(snapshot).read(target, length, target.length - length);
            aliveMillis = host.nowMillis();
        } else if (isOnline() && traits.wantsSnapshotOnly && length == 0) {
            outlet.closeWhenSent();
        } else if (state == State.ONLINE && stream != null && !traits.wantsSnapshotOnly) {
            int room = (int) Math.min(target.length - length, history.offset() - stream.position());
            length += stream.read(target, length, room);
        }
        host.count(Counter.TOTAL_NET_REPL_OUTPUT_BYTES, length);
        return length;
    }

    /** Returns why it must be dropped, or null. */
    @Nullable
    String tick() {
        long now = host.nowMillis();
        if (state == State.WAITING || state == State.SAVING) {
            if (now - aliveMillis >= KEEP_ALIVE_MILLIS && notes.position() == 0) {
                note("\n");
                enter(state);
            }
        } else if (outlet.hasSpoken() || (isOnline() ? !traits.usesPsync : awaitsSnapshotBytes())) {
            aliveMillis = now;
        } else if ((now - aliveMillis) / 1000 > host.config().get(Settings.REPLICATION.timeout)) {
            return "it timed out";
        }
        if (exceedsOutputLimit(now)) {
            host.count(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, 1);
            return "it is further behind than its output buffer limit and repl-spill-limit allow";
        }
        return null;
    }

    /** How much of the stream is in memory and still to be sent to it. */
    long unsentBytesInMemory() {
        return stream == null ? 0 : Math.max(0, stream.spool().memoryFrom(stream.position()) - unappliedBytes());
    }

    void release() {
        releaseSnapshot();
        if (stream != null) {
            stream.close();
        }
    }

    private long unappliedBytes() {
        return history.backlog().end() - history.offset();
    }

    private boolean awaitsSnapshotBytes() {
        return requireNonNull(snapshot).position() == snapshot.spool().end()
                && !requireNonNull(payload).isFinished();
    }

    /** What the backlog keeps anyway does not count, and one large write gets the time to reach the disk. */
    private boolean exceedsOutputLimit(long now) {
        OutputLimits.Limit limit = history.outputLimit();
        long bytes = unsentBytesInMemory();
        overHardSinceMillis = overSince(overHardSinceMillis, bytes, limit.hardBytes(), now);
        overSoftSinceMillis = overSince(overSoftSinceMillis, bytes, limit.softBytes(), now);
        if (overHardSinceMillis != NOT_OVER
                && (!history.backlog().isSpilling() || now - overHardSinceMillis > SPILL_PATIENCE_MILLIS)) {
            return true;
        }
        return overSoftSinceMillis != NOT_OVER && (now - overSoftSinceMillis) / 1000 > limit.softSeconds();
    }

    private long overSince(long since, long bytes, long limit, long now) {
        if (limit == 0 || bytes - history.size() <= limit) {
            return NOT_OVER;
        }
        return since == NOT_OVER ? now : since;
    }

    private void finishFullSync() {
        releaseSnapshot();
        note(mark);
        enter(mark.isEmpty() ? State.ONLINE : State.SENT);
        host.notice("Synchronization with replica " + address() + " succeeded");
    }

    private void releaseSnapshot() {
        if (snapshot != null) {
            snapshot.close();
        }
        snapshot = null;
        payload = null;
    }

    private void note(String text) {
        notes.put(Requests.raw(text));
    }

    private void enter(State next) {
        state = next;
        aliveMillis = host.nowMillis();
        outlet.wake();
    }
}
