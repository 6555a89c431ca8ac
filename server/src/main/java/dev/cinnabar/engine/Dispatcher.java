package dev.cinnabar.engine;

import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Blocking;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Intent;
import dev.cinnabar.commands.Pause;
import dev.cinnabar.commands.Preferences;
import dev.cinnabar.commands.Restrictions.Occasion;
import dev.cinnabar.commands.Runner;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.limits.Evictor;
import dev.cinnabar.commands.pubsub.PubSubCommands;
import dev.cinnabar.commands.transactions.Watcher;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.persistence.snapshots.Readiness;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/** Takes one request through its life: admit, lock, run, serve waiters, unlock. */
final class Dispatcher {
    /** The clock is read for each batch, and again after this much work. */
    private static final long CLOCK_STALE_NANOS = 100_000;

    private static final byte[] QUEUED = "+QUEUED\r\n".getBytes(US_ASCII);

    private final Workspace workspace;
    private final Server server;
    private final Keyspace keys;
    private final Guard guard;
    private final Runner runner;
    private final Blocking blocking;
    private final Locker locker;
    private final Store store;
    private final Readiness readiness;
    private final Admission admission;
    private final Intent intent;
    private final Evictor evictor;
    /** Whether it runs inside a long script, whose locks, clock and unsettled effects it must leave alone. */
    private final boolean nested;

    private @Nullable Call call;
    private long clockReadAtNanos;

    Dispatcher(Workspace workspace, boolean nested) {
        this.nested = nested;
        this.workspace = workspace;
        server = workspace.server();
        keys = workspace.keys();
        guard = keys.guard();
        runner = workspace.runner();
        blocking = workspace.blocking();
        locker = new Locker(workspace);
        store = server.store();
        readiness = new Readiness(workspace);
        admission = server.admission();
        intent = new Intent(workspace);
        evictor = Evictor.of(workspace);
    }

    boolean isNested() {
        return nested;
    }

    void readClock() {
        if (!nested) {
            keys.readClock();
            clockReadAtNanos = runner.busyNanos();
            evictor.look();
        }
    }

    /** Returns false, having done nothing, if the request must be tried again later. */
    boolean dispatch(Connection connection, @Nullable Command command, Arguments args, ReplyWriter reply) {
        Preferences preferences = connection.client.preferences();
        boolean wasAsking = preferences.asking;
        boolean done = attempt(connection, command, args, reply);
        if (wasAsking && done && connection.client.transaction() == null && !args.is(0, "ASKING")) {
            preferences.asking = false;
        }
        return done;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean attempt(Connection connection, @Nullable Command command, Arguments args, ReplyWriter reply) {
        connection.client.noteCommand(command);
        if (command == null) {
            rejectUnknown(connection, args, reply);
            return true;
        }
        if (evictor.isOn() && !nested && !evictor.makeRoomFor(command)) {
            return false;
        }
        Admission.Gates gates = admission.gates();
        String refusal = refusal(connection, command, args);
        if (refusal != null) {
            reject(connection.client, command, reply, refusal);
            return true;
        }
        if (!gates.isEmpty() && !admits(gates.refusal(intentOf(connection, command, args)), reply)) {
            return true;
        }
        Transaction transaction = connection.client.transaction();
        Transaction queue = transaction == null || command.isUnqueued() ? null : transaction;
        if (queue != null) {
            if (isPaused(connection, command, args) || awaitsScript(command)) {
                return false;
            } else if (nested || !gates.looksAtKeys()) { // Otherwise it needs its locks for the gate's sake.
                enqueue(connection.client, queue, command, args, reply);
                return true;
            }
        } else if (nested || (command.isLockFreeWhenBusy() && server.busyError() != null)) {
            catchUp(connection.client, reply);
            runner.run(command, callFor(connection, args, reply));
            return true;
        }
        boolean goes = locker.tryLock(connection.client, command, args, connection.setbacks.isStarving())
                && admission.gates() == gates
                && !connection.client.hasLeft() // So a former primary writes nothing once its link has been cut.
                && !isPaused(connection, command, args)
                && (!store.isCapturing() || readiness.allows(connection.client, command, args));
        if (goes
                && (!gates.looksAtKeys()
                        || admits(gates.refusalUnderLocks(intentOf(connection, command, args)), reply))) {
            if (queue == null) {
                run(command, callFor(connection, args, reply));
            } else {
                enqueue(connection.client, queue, command, args, reply);
            }
        }
        guard.releaseAll();
        return goes;
    }

    private void enqueue(Client client, Transaction transaction, Command command, Arguments args, ReplyWriter reply) {
        if (transaction.add(command, args)) {
            catchUp(client, reply);
            reply.raw(QUEUED);
        } else {
            reject(client, command, reply, "OOM command not allowed: the transaction is too large");
        }
    }

    /** Passes on the gates' refusal of the present intent, if there is one. */
    private boolean admits(Admission.@Nullable Refusal refusal, ReplyWriter reply) {
        if (refusal == null) {
            return true;
        } else if (refusal.stage() == Admission.Stage.CLUSTER) { // Clients act on these, so EXEC gets them unchanged.
            rejectVerbatim(intent.client(), intent.command(), reply, refusal.error());
        } else {
            reject(intent.client(), intent.command(), reply, refusal.error());
        }
        return false;
    }

    /** Only the script's end, or its becoming busy, decides whether a request is queued or spoils its transaction. */
    private boolean awaitsScript(Command command) {
        if (!server.isScriptTimed() || command.has(CommandFlag.ALLOW_BUSY)) {
            return false;
        }
        boolean ended = guard.tryRoam();
        guard.releaseAll();
        return !ended;
    }

    private boolean isPaused(Connection connection, Command command, Arguments args) {
        Pause pause = server.pause();
        return pause.isActive()
                && pause.holds(
                        connection.client, intentOf(connection, command, args).mayWriteOrPublish());
    }

    private Intent intentOf(Connection connection, Command command, Arguments args) {
        return intent.of(connection.client, command, args, Intent.Origin.CLIENT);
    }

    private void run(Command command, Call request) {
        catchUp(request.client(), request.reply());
        workspace.startRequest();
        runner.run(command, request);
        blocking.parkIfWaiting(request, command);
        if (runner.busyNanos() - clockReadAtNanos > CLOCK_STALE_NANOS) {
            readClock(); // Before waiters are served, as a long command may have outlived the keys that it wrote.
        }
        workspace.settle();
    }

    /** A client gets its pushes before the reply to any later command. Those of a muted client go with the flush. */
    private void catchUp(Client client, ReplyWriter reply) {
        if (!client.inbox().isEmpty() && !client.preferences().isMuted()) {
            server.post().collect(client, reply);
        }
    }

    /** The checks that come before the gates, in Redis's order. */
    private @Nullable String refusal(Connection connection, Command command, Arguments args) {
        if (!command.accepts(args.count())) {
            return CommandException.wrongArity(command.name()).text();
        }
        if (!connection.isAuthenticated() && !command.has(CommandFlag.NO_AUTH)) {
            return "NOAUTH Authentication required.";
        }
        if (connection.client.transaction() != null && command.has(CommandFlag.NO_MULTI)) {
            return "ERR Command not allowed inside a transaction";
        }
        String denial = connection.client.denial(workspace, command, args, Occasion.REQUEST);
        if (denial != null) {
            return denial;
        }
        if (connection.client.isInSubscribedMode() && !PubSubCommands.isForSubscribers(command)) {
            return "ERR Can't execute '" + command.name()
                    + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context";
        }
        if ((connection.client.isMonitor() || connection.client.isReplica())
                && intentOf(connection, command, args).touchesData()) {
            return "ERR Replica can't interact with the keyspace"; // To Redis, a monitor is a kind of replica.
        }
        String busy = command.has(CommandFlag.ALLOW_BUSY) ? null : server.busyError();
        return busy == null || connection.client.isReplaying() ? null : busy;
    }

    private void reject(Client client, Command command, ReplyWriter reply, String error) {
        String text = Transaction.isExec(command)
                ? "EXECABORT Transaction discarded because of: " + error.replaceFirst("^ERR ", "")
                : error;
        rejectVerbatim(client, command, reply, text);
    }

    /** A refused request spoils the client's transaction, and a refused EXEC ends it. */
    private void rejectVerbatim(Client client, @Nullable Command command, ReplyWriter reply, String error) {
        catchUp(client, reply);
        if (command != null && Transaction.isExec(command)) {
            client.setTransaction(null);
            Watcher.dismiss(client, workspace);
            if (!nested) {
                guard.releaseAll();
            }
        }
        runner.reject(command, reply, error);
        client.noteRefusal();
    }

    private void rejectUnknown(Connection connection, Arguments args, ReplyWriter reply) {
        if (args.is(0, "POST") || args.is(0, "HOST:")) {
            // A web page can make a browser send HTTP here, with commands in the body.
            server.log().log(
                    WARNING, "Possible SECURITY ATTACK: closing " + connection.remoteAddress() + ", which sent HTTP");
            connection.close();
        } else {
            rejectVerbatim(connection.client, null, reply, server.commands().unknownError(args));
        }
    }

    private Call callFor(Connection connection, Arguments args, ReplyWriter reply) {
        if (call == null) {
            call = new Call(workspace, connection.client, args, reply).allowWaiting();
        }
        return call.pointAt(connection.client, args, reply);
    }
}
