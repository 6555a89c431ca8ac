package dev.cinnabar.cluster.moves;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.InternalLogin;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Requests;
import dev.cinnabar.persistence.aof.NoLink;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ReplyWriter;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at fetching the slots: it applies the source's snapshot and then its stream of writes, in slices, as commands
 * that this node's own log passes on. It lives on the first loop, and works with the roaming token.
 */
final class Intake {
    enum Progress {
        WAITING,
        MORE,
        WHOLE
    }

    private static final int SNAPSHOT_ROOM_BYTES = 2 << 20;
    private static final int STREAM_ROOM_BYTES = 32 << 20;
    private static final long SLICE_NANOS = 500_000;
    private static final int COMMANDS_PER_CLOCK_READING = 32;
    private static final long NONE = -1;

    private record Acknowledgement(long millis, long offset) {}

    private final Import move;
    private final Workspace home;
    private final Address source;
    private final byte[] login;
    private final Inlet main;
    private final long emptyings;
    private final SlotFinder finder;
    private final Arguments words = new Arguments();
    private final Call call;
    private final Queue<Acknowledgement> recent = new ArrayDeque<>();
    private @Nullable Inlet bulk;
    private @Nullable String error;
    private long acknowledged = NONE;
    private long acknowledgedLongAgo = NONE;
    private long heardMillis;
    private boolean whole;

    Intake(Import move, Workspace home, Address source, String secret) {
        this.move = move;
        this.home = home;
        this.source = source;
        emptyings = move.server.store().emptyings();
        finder = new SlotFinder(move.server);
        heardMillis = move.now();
        Client client = new Client(0, new NoLink(), 0, true);
        client.setReplaying(true);
        call = new Call(home, client, words, new ReplyWriter(text -> error = text));
        login = Requests.of("AUTH", InternalLogin.NAME, secret);
        List<String> sync = new ArrayList<>(List.of("CLUSTER", "SYNCSLOTS", "SYNC", move.id));
        sync.addAll(SlotRanges.words(move.slots));
        List<byte[]> requests = List.of(
                login,
                Requests.of("CLUSTER", "SYNCSLOTS", "CONF", "NODE-ID", move.targetId),
                Requests.of(sync.toArray(String[]::new)));
        main = new Inlet(home.loop().dialer(), source, requests, "+RDBCHANNELSYNCSLOTS", STREAM_ROOM_BYTES, move::wake);
    }

    Progress step() throws ProtocolException {
        if (move.server.store().emptyings() != emptyings) {
            throw new ProtocolException("The data was flushed");
        }
        if (move.state == Move.State.CONNECTING) {
            main.requireOpen();
            askForSnapshot();
            return Progress.WAITING;
        }
        long start = System.nanoTime();
        for (int count = 1; !move.server.pause().isActive(); count++) {
            Inlet inlet = bulk == null ? main : bulk;
            if (whole) {
                requireSourceStillPaused();
                return Progress.WHOLE;
            }
            if (!inlet.next(words)) {
                caughtUp();
                break;
            } else if (words.is(0, "CLUSTER") && words.is(2, "STREAM-EOF") && bulk == null) {
                whole = true;
            } else if (words.is(0, "CLUSTER") && words.is(2, "SNAPSHOT-EOF") && bulk != null) {
                bulk.close();
                bulk = null;
                move.state = Move.State.STREAMING_BUFFER;
            } else if (words.count() > 0 && !words.is(0, "CLUSTER")) {
                apply();
            }
            if (count % COMMANDS_PER_CLOCK_READING == 0 && System.nanoTime() - start > SLICE_NANOS) {
                heardMillis = move.now();
                return Progress.MORE;
            }
        }
        return Progress.WAITING;
    }

    /** A source that has sent all and waits for this node may be silent, but not for ever. */
    void tick() throws ProtocolException {
        boolean heardOnMain = main.takeHeard();
        if ((bulk != null && bulk.takeHeard()) || heardOnMain) {
            heardMillis = move.now();
        } else if (move.now() - heardMillis > move.silenceLimitMillis()) {
            throw new ProtocolException("The source has gone silent");
        }
        if (move.state == Move.State.WAIT_STREAM_EOF) {
            acknowledge();
        }
    }

    /** Any thread may call it. */
    void close() {
        home.loop().execute(() -> {
            main.close();
            if (bulk != null) {
                bulk.close();
            }
        });
    }

    private void askForSnapshot() {
        if (main.isGreeted()) {
            List<byte[]> requests = List.of(login, Requests.of("CLUSTER", "SYNCSLOTS", "RDBCHANNEL", move.id));
            bulk = new Inlet(home.loop().dialer(), source, requests, "+SLOTSSNAPSHOT", SNAPSHOT_ROOM_BYTES, move::wake);
            move.state = Move.State.ACCUMULATE_BUFFER;
        }
    }

    private void apply() throws ProtocolException {
        Command command = finder.command(words);
        int slot = finder.slot(command, words);
        if (words.is(0, "SELECT") || words.is(0, "PING") || words.is(0, "MULTI") || words.is(0, "EXEC")) {
            return;
        } else if (!move.slots.contains(slot) && !words.is(0, "FUNCTION")) {
            throw new ProtocolException("The source sent '" + command.name() + "', which is not about these slots");
        }
        home.startRequest();
        home.runner().run(command, call);
        home.effects().commit();
        home.keys().startCommand();
        call.reply().reset();
        if (error != null) {
            throw new ProtocolException("The source's '" + command.name() + "' failed here: " + error);
        }
    }

    private void caughtUp() throws ProtocolException {
        main.requireOpen();
        if (bulk == null && main.offset() != acknowledged) {
            move.state = Move.State.WAIT_STREAM_EOF;
            acknowledge();
        }
    }

    private void acknowledge() {
        acknowledged = main.offset();
        forgetOldAcknowledgements();
        recent.add(new Acknowledgement(move.now(), acknowledged));
        main.send(Requests.of("CLUSTER", "SYNCSLOTS", "ACK", "wait-stream-eof", Long.toString(acknowledged)));
    }

    /**
     * The source paused at the first acknowledgement that was close enough to the stream's end, and takes writes again when
     * its pause runs out. If half of that time may be gone, a claim could come too late, and would lose those writes.
     */
    private void requireSourceStillPaused() throws ProtocolException {
        forgetOldAcknowledgements();
        if (acknowledgedLongAgo != NONE
                && main.offset() - Export.endOfStream().length - acknowledgedLongAgo
                        <= move.server.config().get(Settings.CLUSTER.moveLag)) {
            throw new ProtocolException("The end of the stream came too late to take the slots safely");
        }
    }

    private void forgetOldAcknowledgements() {
        long oldest = move.now() - move.server.config().get(Settings.CLUSTER.movePauseTimeout) / 2;
        while (!recent.isEmpty() && recent.element().millis < oldest) {
            acknowledgedLongAgo = recent.remove().offset;
        }
    }
}
