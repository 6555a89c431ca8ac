package dev.cinnabar.engine;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Blocking;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Pause;
import dev.cinnabar.commands.Runner;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/** Takes one request through its life: admit, lock, run, serve waiters, unlock. */
final class Dispatcher {
    private static final int SETBACKS_BEFORE_STARVING = 64;

    /** The clock is read for each batch, and again after this much work. */
    private static final long CLOCK_STALE_NANOS = 100_000;

    private final Workspace workspace;
    private final Server server;
    private final Keyspace keys;
    private final Guard guard;
    private final Runner runner;
    private final Blocking blocking;
    private final Locker locker;
    private @Nullable Call call;
    private long clockReadAtNanos;

    Dispatcher(Workspace workspace) {
        this.workspace = workspace;
        server = workspace.server();
        keys = workspace.keys();
        guard = keys.guard();
        runner = workspace.runner();
        blocking = workspace.blocking();
        locker = new Locker(workspace);
    }

    void readClock() {
        keys.readClock();
        clockReadAtNanos = runner.busyNanos();
    }

    /** Returns false, having done nothing, if the request must be tried again later. */
    boolean dispatch(Connection connection, @Nullable Command command, Arguments args, ReplyWriter reply) {
        connection.client.noteCommand(command);
        if (command == null) {
            rejectUnknown(connection, args, reply);
            return true;
        }
        String refusal = refusal(connection, command, args);
        if (refusal != null) {
            runner.reject(command, reply, refusal);
            return true;
        }
        boolean goes = locker.tryLock(command, args, connection.setbacks >= SETBACKS_BEFORE_STARVING)
                && !isPaused(connection, command);
        if (goes) {
            run(command, callFor(connection, args, reply));
        }
        guard.releaseAll();
        return goes;
    }

    private boolean isPaused(Connection connection, Command command) {
        Pause pause = server.pause();
        return pause.isActive()
                && pause.holds(
                        connection.client, command.has(CommandFlag.WRITE) || command.has(CommandFlag.MAY_REPLICATE));
    }

    private void run(Command command, Call request) {
        runner.run(command, request);
        blocking.parkIfWaiting(request, command);
        blocking.serve();
        if (runner.busyNanos() - clockReadAtNanos > CLOCK_STALE_NANOS) {
            readClock();
        }
    }

    /** The checks that come before a command runs, in Redis's order. */
    private @Nullable String refusal(Connection connection, Command command, Arguments args) {
        if (!command.accepts(args.count())) {
            return CommandException.wrongArity(command.name()).text();
        }
        if (!connection.isAuthenticated() && !command.has(CommandFlag.NO_AUTH)) {
            return "NOAUTH Authentication required.";
        }
        return null;
    }

    private void rejectUnknown(Connection connection, Arguments args, ReplyWriter reply) {
        if (args.is(0, "POST") || args.is(0, "HOST:")) {
            // A web page can make a browser send HTTP here, with commands in the body.
            server.log().log(
                    WARNING, "Possible SECURITY ATTACK: closing " + connection.remoteAddress() + ", which sent HTTP");
            connection.close();
        } else {
            runner.reject(null, reply, server.commands().unknownError(args));
        }
    }

    private Call callFor(Connection connection, Arguments args, ReplyWriter reply) {
        if (call == null) {
            call = new Call(workspace, connection.client, args, reply).allowWaiting();
        }
        return call.pointAt(connection.client, args, reply);
    }
}
