package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Settings;
import dev.cinnabar.log.Log;
import dev.cinnabar.log.Tape;
import dev.cinnabar.log.Unit;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ReplyWriter;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what one loop's present request must put in the {@link Log}.
 *
 * <p>A command that reports a change is logged as it was sent. One whose result depends on the time or on chance spells out
 * what it did {@link #instead}.
 */
public final class Effects {
    private final Workspace workspace;
    private final Log log;
    private final Unit forFile;
    private final Unit forReplicas;
    private final Unit departing;
    private final Effect effect;
    private boolean changed;
    private boolean replaced;
    private boolean toFile = true;
    private boolean toReplicas = true;
    private boolean uncommitted;
    private @Nullable Client author;

    Effects(Workspace workspace) {
        this.workspace = workspace;
        log = workspace.server().writeLog();
        forFile = new Unit(log);
        forReplicas = new Unit(log);
        departing = new Unit(log);
        effect = new Effect(this, new Tape(log));
    }

    /** For a handler whose effect takes work to spell out. */
    public boolean isOn() {
        return log.isOn();
    }

    public void noteChange() {
        changed = true;
    }

    /** Starts one of the effects that are logged in place of the running command. */
    public Effect instead(String command) {
        omitCommand();
        return effect.start(false).add(command);
    }

    public void insteadDelete(Slice key) {
        instead("DEL").add(key).log();
    }

    /** {@link #insteadDelete} for a value that may be large, which a Redis replica can be told to free in the background. */
    public void insteadDiscard(Slice key) {
        instead(workspace.config().get(Settings.REPLICATION.unlinkDiscarded) ? "UNLINK" : "DEL")
                .add(key)
                .log();
    }

    /** Keeps the running command out of the log, but for the effects that it spells out. */
    public void omitCommand() {
        replaced = true;
    }

    /** Starts the effect of an expiry or an eviction, which no command asked for. */
    public Effect removal(String command) {
        return effect.start(true).add(command);
    }

    /** Sends a command that changes no data to the replicas. */
    public void forward(Call call) {
        if (toReplicas && log.replicas().takesEffects()) {
            write(call.args(), forReplicas, call.keys().database());
            uncommitted = true;
            author = call.client();
        }
    }

    /** Chooses where the effects of further commands go. Removals go everywhere. */
    public void aim(boolean atFile, boolean atReplicas) {
        toFile = atFile;
        toReplicas = atReplicas;
    }

    /** The running command has ended. It may be one of a transaction or a script. */
    void commandEnded(Call call) {
        if (changed || replaced) {
            if (log.isOn()) {
                record(call);
            }
            changed = false;
            replaced = false;
        }
    }

    /** Puts all that was gathered in the log, as one unit. The locks under which it happened must still be held. */
    public void commit() {
        changed = false;
        if (uncommitted) {
            appendUnits();
        }
    }

    void add(Effect spelled) {
        int database = workspace.keys().database();
        if ((toFile || spelled.removal) && log.file().takesEffects()) {
            write(spelled, forFile, database);
        }
        if ((toReplicas || spelled.removal) && log.replicas().takesEffects()) {
            write(spelled, forReplicas, database);
        }
        if (log.departures().takesEffects()) {
            write(spelled, departing, database);
        }
        uncommitted = true;
    }

    private void record(Call call) {
        if (!replaced) {
            int database = call.client().database();
            if (toFile && log.file().takesEffects()) {
                write(call.args(), forFile, database);
            }
            if (toReplicas && log.replicas().takesEffects()) {
                write(call.args(), forReplicas, database);
            }
            if (log.departures().takesEffects()) {
                write(call.args(), departing, database);
            }
        }
        uncommitted = true;
        author = call.client();
    }

    private void appendUnits() {
        uncommitted = false;
        Client client = author;
        author = null;
        if (!departing.isEmpty()) {
            log.departures().append(departing);
        }
        if (!forFile.isEmpty()) {
            long position = log.file().append(forFile);
            if (client != null) {
                client.noteFilePosition(position);
            }
        }
        if (!forReplicas.isEmpty()) {
            long offset = log.replicas().append(forReplicas);
            if (client != null) {
                client.noteReplicationOffset(offset);
            }
        }
    }

    private void write(Arguments args, Unit unit, int database) {
        try {
            ReplyWriter out = unit.addCommand(database).writer();
            out.array(args.count());
            for (int index = 0; index < args.count(); index++) {
                out.bulk(args.get(index));
            }
        } catch (OutOfMemoryError noRoom) {
            throw stopServer(noRoom);
        }
    }

    private void write(Effect spelled, Unit unit, int database) {
        try {
            Tape tape = spelled.removal ? unit.addRemoval(database) : unit.addCommand(database);
            tape.writer().array(spelled.wordCount);
            tape.append(spelled.words);
        } catch (OutOfMemoryError noRoom) {
            throw stopServer(noRoom);
        }
    }

    /** A script would catch the error and go on. */
    private CancellationException stopServer(OutOfMemoryError noRoom) {
        log.tear();
        forFile.clear();
        forReplicas.clear();
        departing.clear();
        workspace.server().fail("Stopping, because the writes of one request do not fit in the Java heap", noRoom);
        return new CancellationException("the server is stopping");
    }
}
