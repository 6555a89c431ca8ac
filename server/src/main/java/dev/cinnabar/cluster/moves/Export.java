package dev.cinnabar.cluster.moves;

import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.log.Feed;
import dev.cinnabar.net.Requests;
import org.jspecify.annotations.Nullable;

/**
 * The source's side of a move. It sends a snapshot on one connection and the writes since its cut on another. When the
 * receiver has nearly caught up, it pauses writes and ends the stream. From then on the receiver may claim the slots at any
 * moment, so only that claim, or the pause's time limit, ends the pause.
 */
final class Export extends Move {
    private final Outlet main;
    private final Departures departures;
    private final Feed feed;
    private final long emptyings;
    private @Nullable Outlet bulk;
    private @Nullable Shipment shipment;
    private long stateSinceMillis;

    Export(Moves moves, String id, SlotSet slots, String sourceId, String targetId, Outlet main) {
        super(moves, id, slots, sourceId, targetId, State.WAIT_RDBCHANNEL);
        this.main = main;
        departures = new Departures(server, slots, main);
        feed = server.writeLog().departures();
        emptyings = server.store().emptyings();
        stateSinceMillis = now();
    }

    @Override
    String operation() {
        return "migrate";
    }

    static byte[] endOfStream() {
        return Requests.of("CLUSTER", "SYNCSLOTS", "STREAM-EOF");
    }

    void begin() {
        announce(state);
        main.send(Requests.raw("+RDBCHANNELSYNCSLOTS\r\n"));
    }

    void sendSnapshot(Outlet outlet) {
        bulk = outlet;
        outlet.send(Requests.raw("+SLOTSSNAPSHOT\r\n"));
        enter(State.SEND_BULK_AND_STREAM);
        shipment = new Shipment(this, outlet, (_, _) -> {
            if (state == State.SEND_BULK_AND_STREAM) {
                feed.open(departures, 0);
            }
        });
        shipment.start();
    }

    boolean isMain(Client client) {
        return main.isOf(client);
    }

    /** The receiver has applied the snapshot, and so many bytes of the stream. */
    void acknowledged(Workspace workspace, long offset) {
        noteSnapshotSent();
        if (state != State.SEND_STREAM
                || !moves.handsOver
                || server.pause()
                        .isActive() // A replica may be about to replace this node, and would claim all its slots.
                || departures.offset() - offset > server.config().get(Settings.CLUSTER.moveLag)) {
            return;
        }
        workspace.keys().guard().requireAll();
        feed.close();
        String problem = problem();
        if (problem != null) {
            fail(workspace, problem);
        } else {
            server.pause().holdWrites(this, true);
            enter(State.STREAM_EOF);
            main.send(endOfStream());
        }
    }

    @Override
    void tick(Workspace workspace) {
        announceAgainIfDue(State.WAIT_RDBCHANNEL);
        main.keepOpen();
        if (bulk != null && state == State.SEND_BULK_AND_STREAM) {
            bulk.keepOpen();
        }
        noteSnapshotSent();
        String problem = state == State.STREAM_EOF ? null : problem();
        if (problem != null) {
            fail(workspace, problem);
        } else if (now() - stateSinceMillis > timeLimitMillis()) {
            fail(workspace, state == State.STREAM_EOF ? "Server paused timeout" : "The destination took too long");
        }
    }

    @Override
    void review(Workspace workspace, Standing standing) {
        SlotSet kept = slots.within(standing.ownSlots());
        if (kept.isEmpty() && state == State.STREAM_EOF) {
            log("completed");
            end(workspace, State.COMPLETED);
        } else if (!kept.equals(slots)) {
            fail(workspace, "This node no longer owns the slots");
        }
    }

    @Override
    boolean cancel(Workspace workspace) {
        if (state == State.STREAM_EOF) {
            return false;
        }
        noteError("Cancelled due to user request");
        end(workspace, State.CANCELED);
        return true;
    }

    void fail(Workspace workspace, String cause) {
        noteError(cause);
        end(workspace, State.FAILED);
    }

    private @Nullable String problem() {
        long limit = server.config()
                .get(Settings.CLIENT_OUTPUT_BUFFER_LIMIT)
                .replica()
                .hardBytes();
        if (main.isClosed() || (state == State.SEND_BULK_AND_STREAM && bulk != null && bulk.isClosed())) {
            return "The destination has disconnected";
        } else if (server.store().emptyings() != emptyings) {
            return "The data was flushed";
        } else if (limit > 0 && main.unsentBytes() > limit) {
            return "The unsent writes have outgrown the output buffer limit of a replica";
        }
        return shipment != null && shipment.problem() != null ? shipment.problem() : departures.problem();
    }

    private long timeLimitMillis() {
        return switch (state) {
            case WAIT_RDBCHANNEL -> silenceLimitMillis();
            // A move whose snapshot took long has more to catch up on.
            case SEND_STREAM ->
                Math.max(server.config().get(Settings.CLUSTER.moveDrainTimeout), 2 * (stateSinceMillis - startMillis));
            case STREAM_EOF -> server.config().get(Settings.CLUSTER.movePauseTimeout);
            default -> Long.MAX_VALUE;
        };
    }

    private void noteSnapshotSent() {
        if (state == State.SEND_BULK_AND_STREAM && shipment != null && shipment.isSent()) {
            enter(State.SEND_STREAM);
        }
    }

    private void enter(State next) {
        state = next;
        stateSinceMillis = now();
    }

    private void end(Workspace workspace, State outcome) {
        workspace.keys().guard().requireAll();
        pauseMillis = state == State.STREAM_EOF ? now() - stateSinceMillis : 0;
        feed.close();
        main.close();
        if (shipment != null) {
            shipment.cancel();
        }
        shipment = null;
        server.pause().holdWrites(this, false);
        moves.archive(this, outcome);
        announce(outcome == State.COMPLETED ? outcome : State.FAILED);
    }
}
