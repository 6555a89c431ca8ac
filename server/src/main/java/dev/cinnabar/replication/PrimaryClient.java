package dev.cinnabar.replication;

import dev.cinnabar.commands.Admission.Stage;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientLine;
import dev.cinnabar.commands.RawLink;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Upstream;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Wire;
import dev.cinnabar.persistence.aof.AppendOnly;
import dev.cinnabar.stats.Counter;
import java.io.IOException;
import java.util.OptionalLong;

/** On a replica, the client whose commands are the primary's. It lasts for one link, on the home loop. */
final class PrimaryClient implements Dataset.Applier, Upstream, Client.State {
    private static final long NONE = -1;

    private final Replication replication;
    private final Server server;
    private final Attempt attempt;
    private final Inflow inflow;
    private final Client client;
    private final long start;

    // A place in the stream that is not known to be synced yet, and where the append-only file stood then.
    private long markedOffset = NONE;
    private long markedPosition;

    private long syncedOffset = NONE;
    private volatile long askedOffset = NONE;
    private boolean answering;

    PrimaryClient(Replication replication, Attempt attempt, Inflow inflow, Wire wire) {
        this.replication = replication;
        this.attempt = attempt;
        this.inflow = inflow;
        server = replication.server;
        start = inflow.applied();
        client = replication.host.home().attend(wire, this);
        client.select(inflow.database());
        client.attach(PrimaryClient.class, this);
    }

    /** REPLCONF GETACK. One answer serves all the questions of a turn. */
    void acknowledgeSoon() {
        askedOffset = inflow.applied();
        if (!answering) {
            answering = true;
            replication.host.execute(() -> {
                answering = false;
                attempt.acknowledge();
            });
        }
    }

    /** Called on any thread. The primary hears of it at once only if it has asked. */
    void fileSynced() {
        if (askedOffset != NONE) {
            replication.host.execute(attempt::acknowledge);
        }
    }

    /** Called between commands. */
    OptionalLong syncedOffset() {
        long syncedPosition = AppendOnly.of(server).syncedPosition();
        confirmMark(syncedPosition);
        if (markedOffset == NONE) {
            markedOffset = inflow.applied();
            markedPosition = server.writeLog().file().position();
            confirmMark(syncedPosition);
        }
        if (syncedOffset >= askedOffset) {
            askedOffset = NONE;
        }
        return syncedOffset == NONE || syncedPosition < 0 ? OptionalLong.empty() : OptionalLong.of(syncedOffset);
    }

    @Override
    public void wake() {
        ((RawLink) client.link()).noticeInput();
    }

    @Override
    public void close() {
        client.link().close();
    }

    @Override
    public int read(byte[] target, int offset, int most) {
        replication.turn(() -> attempt.progressed(inflow.unreadBytes() == 0));
        try {
            return awaitsDisk() ? 0 : inflow.read(target, offset, most);
        } catch (IOException problem) {
            replication.turn(() -> attempt.fail("its stream could not be read back from disk: " + problem));
            return 0;
        }
    }

    @Override
    public void ran(long bytes, int database) {
        inflow.advanceTo(start + bytes, database);
    }

    @Override
    public void failed(String command, String error) {
        replication.turn(() -> replication.host.count(Counter.UNEXPECTED_ERROR_REPLIES, 1));
        // An error may quote the command's arguments, which are the user's data.
        String cause = error.replaceFirst("(?s), with args beginning with:.*", "");
        String message = "== CRITICAL == This replica could not run its master's '%s': %s".formatted(command, cause);
        replication.host.warn(message.replaceAll("\\p{Cntrl}", "?"));
        if (stopsAtErrors()) {
            server.fail("Stopping, as propagation-error-behavior asks", new IllegalStateException(message));
        }
    }

    @Override
    public void release(Workspace workspace) {
        replication.turn(() -> attempt.fail("its client was closed"));
    }

    @Override
    public void describe(ClientLine line) {
        line.flag('M');
    }

    private void confirmMark(long syncedPosition) {
        if (markedOffset != NONE && syncedPosition >= markedPosition) {
            syncedOffset = markedOffset;
            markedOffset = NONE;
        }
    }

    private boolean awaitsDisk() {
        return server.admission().isSet(Stage.LOG_FAILURE)
                && !server.config().get(Settings.REPLICATION.ignoreDiskWriteErrors);
    }

    private boolean stopsAtErrors() {
        return switch (server.config().get(Settings.REPLICATION.errorBehavior)) {
            case "panic" -> true;
            case "panic-on-replicas" -> server.config().get(Settings.REPLICATION.readOnly);
            default -> false;
        };
    }
}
