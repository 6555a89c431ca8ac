package dev.cinnabar.scripting;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cinnabar.commands.Errands;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.resp.Arguments;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Times the script that one loop is running. Past {@code busy-reply-threshold} it makes the server busy, and lets the
 * loop answer its other clients whenever the script checks in.
 */
final class Watchdog {
    private final Workspace workspace;
    private final Server server;
    private final Scripting scripting;
    private final Errands errands;
    private @Nullable Program program;
    private @Nullable Arguments request;
    private @Nullable LongRun longRun;
    private boolean wrote;
    /** Most scripts end before they first check in, and so never read the clock. */
    private boolean timing;

    private long startNanos;

    Watchdog(Workspace workspace, Scripting scripting) {
        this.workspace = workspace;
        this.scripting = scripting;
        server = workspace.server();
        errands = Errands.of(server);
    }

    void start(Program running, Arguments args) {
        program = running;
        request = args;
        wrote = false;
    }

    /** Does nothing if the clock already runs. */
    void startTiming(long elapsedNanos) {
        if (!timing) {
            timing = true;
            startNanos = System.nanoTime() - elapsedNanos;
            server.setScriptTimed(true);
        }
    }

    boolean hasWritten() {
        return wrote;
    }

    void beforeWrite() {
        wrote = true;
        if (longRun != null) {
            longRun.beforeWrite();
        }
    }

    void checkIn() {
        if (server.lifetime().isOver()) {
            throw new CancellationException("the server is stopping");
        } else if (!timing) {
            startTiming(0);
        } else if (server.store().isLoading()) {
            return; // It is being replayed: nobody may kill it, and no batch of requests is running.
        } else if (longRun == null) {
            long threshold = server.config().get(Settings.BUSY_REPLY_THRESHOLD);
            if (threshold > 0 && NANOSECONDS.toMillis(System.nanoTime() - startNanos) >= threshold) {
                becomeBusy(requireNonNull(program));
            }
        } else {
            errands.runAll(workspace);
            longRun.serveOthers(workspace.loop());
        }
    }

    private void becomeBusy(Program slow) {
        longRun = new LongRun(slow, requireNonNull(request).copy(), startNanos, wrote);
        scripting.setLongRun(longRun);
        server.setBusyError(longRun.busyError());
        server.log().log(
                WARNING, "Script " + slow.name() + " is slow; other clients get BUSY until it ends or is killed");
    }

    void stop() {
        program = null;
        if (timing) {
            timing = false;
            server.setScriptTimed(false);
        }
        if (longRun != null) {
            longRun = null;
            server.setBusyError(null);
            scripting.setLongRun(null);
        }
    }
}
