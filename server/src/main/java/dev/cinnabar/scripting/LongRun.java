package dev.cinnabar.scripting;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cinnabar.commands.Loop;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/**
 * A script that has made the server busy. Any loop may ask about it or kill it. It cannot both write and be killed:
 * whichever comes first rules the other out.
 */
final class LongRun {
    private static final long SERVE_INTERVAL_NANOS = MILLISECONDS.toNanos(1);

    private final Program program;
    private final Arguments request;
    private final long startNanos;
    private long servedAtNanos;
    private boolean wrote;
    private boolean killed;

    LongRun(Program program, Arguments request, long startNanos, boolean wrote) {
        this.program = program;
        this.request = request;
        this.startNanos = startNanos;
        this.wrote = wrote;
        servedAtNanos = startNanos;
    }

    Program program() {
        return program;
    }

    Arguments request() {
        return request;
    }

    long durationMillis() {
        return NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    String busyError() {
        return "BUSY Redis is busy running a script. You can only call " + program.kind() + " KILL or SHUTDOWN NOSAVE.";
    }

    /** Only for the script's own loop. */
    void serveOthers(Loop loop) {
        if (System.nanoTime() - servedAtNanos >= SERVE_INTERVAL_NANOS) {
            loop.serveWhileBusy();
            servedAtNanos = System.nanoTime();
        }
        stopIfKilled();
    }

    synchronized void beforeWrite() {
        stopIfKilled();
        wrote = true;
    }

    synchronized void kill(Program.Kind kind) {
        if (wrote) {
            throw new CommandException(
                    "UNKILLABLE Sorry the script already executed write commands against the dataset."
                            + " You can either wait the script termination or kill the server in a hard way using the SHUTDOWN"
                            + " NOSAVE command.");
        } else if (kind != program.kind()) {
            throw new CommandException(busyError());
        }
        killed = true;
    }

    private synchronized void stopIfKilled() {
        if (killed) {
            throw LuaError.uncatchable(ErrorTable.of("ERR Script killed by user with SCRIPT KILL..."));
        }
    }
}
