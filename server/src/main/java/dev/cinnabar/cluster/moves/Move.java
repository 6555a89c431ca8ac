package dev.cinnabar.cluster.moves;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.log.Feed;
import dev.cinnabar.net.Requests;
import dev.cinnabar.resp.ReplyWriter;
import java.util.List;
import java.util.Locale;

/** One side of one move, as CLUSTER MIGRATION STATUS shows it. The roaming token guards it. */
abstract sealed class Move permits Import, Export {
    enum State {
        CONNECTING,
        ACCUMULATE_BUFFER,
        STREAMING_BUFFER,
        WAIT_STREAM_EOF,
        WAIT_RDBCHANNEL,
        SEND_BULK_AND_STREAM,
        SEND_STREAM,
        STREAM_EOF,
        COMPLETED,
        FAILED,
        CANCELED;

        String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private static final long REMINDER_MILLIS = 1000;

    final Moves moves;
    final Server server;
    final String id;
    final SlotSet slots;
    final long createdMillis;
    String sourceId;
    final String targetId;
    State state;
    String lastError = "";
    int retries;
    long startMillis;
    long endMillis = -1;
    long pauseMillis;
    private long announcedMillis;

    Move(Moves moves, String id, SlotSet slots, String sourceId, String targetId, State state) {
        this.moves = moves;
        this.id = id;
        this.slots = slots;
        this.sourceId = sourceId;
        this.targetId = targetId;
        this.state = state;
        server = moves.server;
        createdMillis = now();
        startMillis = createdMillis;
    }

    abstract String operation();

    /** Ten times a second, on the first loop. */
    abstract void tick(Workspace workspace);

    /** After any change of roles or owners, under every stripe. */
    abstract void review(Workspace workspace, Standing standing);

    /** Returns false if it is too late. */
    abstract boolean cancel(Workspace workspace);

    final long now() {
        return server.store().clock().millis();
    }

    final long silenceLimitMillis() {
        return 1000L * server.config().get(Settings.REPLICATION.timeout);
    }

    final void noteError(String cause) {
        lastError = cause + " (state: " + state.label() + ")";
        log(lastError);
    }

    final void log(String news) {
        String line = "Slot " + operation() + " task " + id + " for " + SlotRanges.format(slots) + ": " + news;
        server.log().log(System.Logger.Level.INFO, line.replaceAll("\\p{Cntrl}", "?"));
    }

    /** Tells the replicas, which hide what is being imported, and clear up if they are promoted in mid-move. */
    final void announce(State announced) {
        announcedMillis = now();
        Feed replicas = server.writeLog().replicas();
        if (replicas.takesEffects()) {
            String text =
                    String.join(":", id, sourceId, targetId, operation(), announced.label(), SlotRanges.format(slots));
            replicas.appendRaw(Slice.of(Requests.of("CLUSTER", "SYNCSLOTS", "CONF", "ASM-TASK", text)));
        }
    }

    /** For a replica that has joined in mid-move. A pause keeps the offset still. */
    final void announceAgainIfDue(State announced) {
        if (now() - announcedMillis > REMINDER_MILLIS && !server.pause().isActive()) {
            announce(announced);
        }
    }

    final void describe(ReplyWriter reply) {
        List<String> texts = List.of(
                "id", id,
                "slots", SlotRanges.format(slots),
                "source", sourceId,
                "dest", targetId,
                "operation", operation(),
                "state", state.label(),
                "last_error", lastError);
        List<String> names = List.of("retries", "create_time", "start_time", "end_time", "write_pause_ms");
        long[] numbers = {retries, createdMillis, startMillis, endMillis, pauseMillis};
        reply.map((long) texts.size() / 2 + numbers.length);
        texts.forEach(reply::bulk);
        for (int i = 0; i < numbers.length; i++) {
            reply.bulk(names.get(i));
            reply.integer(numbers[i]);
        }
    }
}
