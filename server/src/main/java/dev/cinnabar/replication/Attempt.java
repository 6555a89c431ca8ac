package dev.cinnabar.replication;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Requests;
import dev.cinnabar.net.Wire;
import dev.cinnabar.stats.Counter;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One connection of a replica to its primary.
 *
 * <pre>
 * CONNECTING ─> HANDSHAKE ─┬─────────────────────────────────┬─> STREAMING ─> ENDED
 *                          └─> TRANSFER ─> LOADING ──────────┘
 * </pre>
 *
 * <p>From LOADING on, all that arrives goes into the backlog, so the primary need not hold it. And from then on the loss of
 * the connection ends the attempt only when all that did arrive has been applied, so the next can go on from there.
 */
final class Attempt implements Wire.Listener, Handshake.Listener {
    private static final long ACK_MILLIS = 1000;

    /** While the stream is being applied, more than this waits in the socket. */
    private static final long MOST_LEAD_BYTES = 1 << 20;

    enum State {
        CONNECTING,
        HANDSHAKE,
        TRANSFER,
        LOADING,
        STREAMING,
        ENDED
    }

    private final Replicator replicator;
    private final Uplink uplink;
    private final Host host;
    private final History history;
    private final Wire wire;
    private final long startedMillis;
    private State state = State.CONNECTING;
    private boolean connected = true;
    private boolean reading = true;
    private boolean catchingUp;
    private long heardMillis;
    private long ackedMillis;
    private @Nullable Handshake handshake;
    private @Nullable Download download;
    private @Nullable Inflow inflow;
    private Dataset.@Nullable Applier applier;

    Attempt(Replicator replicator, Uplink uplink) {
        this.replicator = replicator;
        this.uplink = uplink;
        host = replicator.host;
        history = replicator.history;
        startedMillis = host.nowMillis();
        heardMillis = startedMillis;
        wire = host.dial(uplink.primary(), this);
    }

    State state() {
        return state;
    }

    boolean isUp() {
        return state == State.STREAMING && connected;
    }

    long silentSeconds() {
        return (host.nowMillis() - heardMillis) / 1000;
    }

    /** Null unless a full sync is under way. */
    @Nullable
    Download download() {
        return download;
    }

    void tick() {
        pace();
        if (!reading) {
            heardMillis = host.nowMillis();
        }
        if (connected && silentSeconds() > host.config().get(Settings.REPLICATION.timeout)) {
            closed("Timeout: the master has been silent for too long");
        } else if (host.nowMillis() - ackedMillis >= ACK_MILLIS) {
            acknowledge();
        }
    }

    /** While it loads it confirms nothing, which still shows that it is alive and lets the primary start the stream. */
    void acknowledge() {
        if (!connected
                || (state != State.STREAMING && state != State.LOADING)
                || wire.unsentBytes() > MOST_LEAD_BYTES) {
            return;
        }
        ackedMillis = host.nowMillis();
        String offset = state == State.LOADING ? "-1" : Long.toString(history.offset());
        OptionalLong synced = state == State.LOADING ? OptionalLong.empty() : replicator.dataset.syncedOffset();
        wire.send(
                synced.isPresent()
                        ? Requests.of("REPLCONF", "ACK", offset, "FACK", Long.toString(synced.getAsLong()))
                        : Requests.of("REPLCONF", "ACK", offset));
    }

    /** Called when a reader has made room, or may have. */
    void pace() {
        boolean wanted = !isCongested();
        if (connected && wanted != reading) {
            reading = wanted;
            wire.setReading(wanted);
        }
    }

    /** The applier has run every whole command that it has read. */
    void progressed(boolean caughtUp) {
        if (state != State.STREAMING) {
            return;
        }
        replicator.spread();
        catchingUp &= !caughtUp;
        pace();
        if (caughtUp && !connected) {
            abandon();
        }
    }

    void fail(String reason) {
        if (state != State.ENDED) {
            host.warn("Closing the connection with master " + uplink.primary() + ": " + reason);
            abandon();
        }
    }

    /** Ends it at once. Called on the home thread, or else exclusively. */
    void abandon() {
        if (state == State.ENDED) {
            return;
        }
        disconnect();
        state = State.ENDED;
        if (download != null) {
            download.cancel();
        }
        if (inflow != null) {
            requireNonNull(applier).close();
            inflow.close();
            history.unfollow();
            replicator.downlinks.wakeAll();
        }
        uplink.ended(startedMillis);
    }

    @Override
    public void connected() {
        if (connected) {
            state = State.HANDSHAKE;
            handshake = new Handshake(host, wire, replicator::psyncRequest, this);
        }
    }

    @Override
    public void received(ByteBuffer data) {
        if (!connected) {
            return;
        }
        heardMillis = host.nowMillis();
        host.count(Counter.TOTAL_NET_REPL_INPUT_BYTES, data.remaining());
        try {
            requireNonNull(handshake).receive(data);
        } catch (ProtocolException e) {
            fail(requireNonNull(e.getMessage()));
        }
        if (state == State.TRANSFER && requireNonNull(download).receive(data)) {
            state = State.LOADING;
            acknowledge();
        }
        if (state == State.LOADING) {
            requireNonNull(download).stream().append(data);
        } else if (state == State.STREAMING) {
            history.backlog().append(data);
            requireNonNull(applier).wake();
        }
        pace();
    }

    @Override
    public void closed(String reason) {
        if (!connected) {
            return;
        }
        host.warn("Connection with master " + uplink.primary() + (isUp() ? " lost: " : " failed: ") + reason);
        disconnect();
        if (state == State.STREAMING) {
            requireNonNull(applier).wake();
        } else if (state != State.LOADING) {
            abandon();
        }
    }

    @Override
    public void continued(@Nullable String id) {
        replicator.failover.accepted();
        if (!history.hasBacklog()) {
            fail("it offered to continue where there is nothing to continue");
            return;
        }
        host.notice("MASTER <-> REPLICA sync: Master accepted a Partial Resynchronization.");
        if (id != null && !id.equals(history.id())) {
            history.branch(id);
            replicator.downlinks.dropAll(); // So that they learn the new id.
        }
        stream();
    }

    @Override
    public void refused() {
        replicator.failover.refused();
    }

    @Override
    public void fullSyncGranted(String id, long offset) {
        replicator.failover.accepted();
        host.notice("Full resync from master: " + id + ":" + offset);
        state = State.TRANSFER;
        download = new Download(replicator, this, id, offset);
    }

    @Override
    public void payloadStarts(Framing framing) {
        requireNonNull(download).start(framing);
    }

    void loaded() {
        host.notice("MASTER <-> REPLICA sync: Finished with success");
        download = null;
        catchingUp = true;
        stream();
    }

    private void stream() {
        state = State.STREAMING;
        Spool.Cursor cursor = history.backlog().open(history.offset(), () -> host.execute(this::wakeApplier));
        inflow = new Inflow(cursor, history.database());
        history.follow(inflow);
        applier = replicator.dataset.apply(this, inflow, wire);
        applier.wake();
        if (connected) {
            uplink.cameUp();
            acknowledge();
        }
    }

    private void wakeApplier() {
        requireNonNull(applier).wake();
    }

    private boolean isCongested() {
        return switch (state) {
            case TRANSFER -> requireNonNull(download).isCongested();
            case LOADING -> isFull(requireNonNull(download).stream());
            case STREAMING ->
                requireNonNull(inflow).unreadBytes() > MOST_LEAD_BYTES && (!catchingUp || isFull(history.backlog()));
            case CONNECTING, HANDSHAKE, ENDED -> false;
        };
    }

    private boolean isFull(Spool stream) {
        long limit = host.config().get(Settings.REPLICATION.fullSyncBufferLimit);
        limit = limit == 0 ? history.outputLimit().hardBytes() : limit;
        return limit != 0 && stream.memoryBytes() > limit;
    }

    private void disconnect() {
        if (isUp()) {
            uplink.wentDown();
        }
        connected = false;
        host.execute(wire::close);
    }
}
