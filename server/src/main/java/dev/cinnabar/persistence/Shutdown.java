package dev.cinnabar.persistence;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.DebugSwitches;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.persistence.snapshots.Snapshots;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The orderly way to stop a server, for SHUTDOWN, signals and closing. Options are those of SHUTDOWN, in lower case. If the
 * data cannot be made safe, the server goes on. Thread-safe.
 */
public final class Shutdown {
    private static final long POLL_MILLIS = 10;
    private static final long PAUSE_MILLIS = Integer.MAX_VALUE;

    public interface Step {
        /** Throws to keep the server running, unless it is forced to stop. */
        void run(Workspace workspace) throws IOException;
    }

    /** Something that is worth waiting for first, unless the option is {@code now}. */
    public interface Delay {
        /** Asked again and again, with the roaming token, until it says no. */
        boolean holdsUp(Workspace workspace);

        /** The server goes on after all. */
        void end();
    }

    private final Server server;
    private final Saves saves;
    private final List<Step> steps = new CopyOnWriteArrayList<>();

    /** The options of a {@link #request} that has not been settled. */
    private final AtomicReference<@Nullable Collection<String>> pending = new AtomicReference<>();

    private volatile @Nullable Delay delay;

    private Shutdown(Server server) {
        this.server = server;
        saves = Saves.of(server);
    }

    public static Shutdown of(Server server) {
        return server.feature(Shutdown.class, Shutdown::new);
    }

    /** The step runs with the token and every stripe, before the last save. It is skipped while the data is not whole. */
    public void beforeStop(Step step) {
        steps.add(step);
    }

    public void setDelay(Delay first) {
        delay = first;
    }

    /** Whether a {@link #request} is waiting or being carried out. */
    public boolean isRequested() {
        return pending.get() != null;
    }

    /**
     * For a thread that is no loop. Returns when the server is stopping, or has refused. A script that has run too long is
     * waited for only if there is something to save and no force.
     */
    public void request(Collection<String> options) {
        if (pending.compareAndSet(null, options)) {
            server.roam(this::carryOut);
        }
        while (isRequested() && !server.lifetime().isOver()) {
            if (server.busyError() != null && (options.contains("force") || !wantsSave(options))) {
                server.log().log(WARNING, "Stopping in the middle of a script, without saving");
                server.lifetime().stop();
            }
            LockSupport.parkNanos(POLL_MILLIS * 1_000_000);
        }
    }

    /** Withdraws a request that is still waiting, and tells whether there was one. */
    boolean abort() {
        boolean waiting = pending.getAndSet(null) != null;
        if (waiting) {
            server.log().log(INFO, "Shutdown manually aborted.");
            goOn();
        }
        return waiting;
    }

    /** If there is something to wait for, makes a request of it and returns true. For a roaming command. */
    boolean defer(Workspace workspace, Collection<String> options) {
        boolean deferred = isDelayed(workspace, options);
        if (deferred && pending.getAndSet(options) == null) {
            server.roam(this::carryOut);
        }
        return deferred;
    }

    /** Returns whether the server is now stopping. For a roaming command or task. */
    boolean attempt(Workspace workspace, Collection<String> options) {
        workspace.keys().guard().requireAll();
        if (!server.store().isLoading() && !makeDataSafe(workspace, options)) {
            server.log().log(WARNING, "Errors trying to shut down the server. Check the logs for more information.");
            pending.set(null);
            goOn();
            return false;
        }
        server.pause().start(workspace, PAUSE_MILLIS, false); // Other loops finish their turns.
        server.lifetime().stop();
        return true;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void carryOut(Workspace workspace) {
        Collection<String> options = pending.get();
        if (options == null || server.lifetime().isOver()) {
            return;
        }
        boolean ticksPaused = DebugSwitches.of(server).ticksPaused; // Redis takes up a signal at its next tick.
        if (ticksPaused || isDelayed(workspace, options)) {
            workspace.loop().roamAfter(POLL_MILLIS, () -> carryOut(workspace));
        } else {
            attempt(workspace, options);
        }
    }

    private boolean isDelayed(Workspace workspace, Collection<String> options) {
        Delay first = delay;
        return first != null && !options.contains("now") && first.holdsUp(workspace);
    }

    private void goOn() {
        Delay first = delay;
        if (first != null) {
            first.end();
        }
        server.waiters().reconsider(server);
    }

    private boolean makeDataSafe(Workspace workspace, Collection<String> options) {
        boolean force = options.contains("force");
        for (Step step : steps) {
            if (!run(step, workspace, "", force)) {
                return false;
            }
        }
        if (!wantsSave(options)) {
            return true;
        }
        Snapshots.of(server).cancelAll();
        server.log().log(INFO, "Saving the final RDB snapshot before exiting.");
        return run(
                saves::saveBlocking, workspace, "Error trying to save the DB, " + (force ? "" : "can't exit: "), force);
    }

    private boolean run(Step step, Workspace workspace, String preface, boolean force) {
        try {
            step.run(workspace);
            return true;
        } catch (IOException problem) {
            server.log().log(WARNING, preface + problem.getMessage() + (force ? " Exit anyway." : ""));
            return force;
        }
    }

    private boolean wantsSave(Collection<String> options) {
        return options.contains("save") || (saves.savesUnasked() && !options.contains("nosave"));
    }
}
