package dev.cinnabar.persistence.aof;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.AofSettings.Fsync;
import dev.cinnabar.config.Settings;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * How much of the log is written and synced, and so which replies may go out and when a sync is due. It does no I/O, and
 * is thread-safe.
 *
 * <pre>
 * always     what is synced is safe
 * everysec   what is written is safe, while no write has waited two seconds for its sync
 * no         what is written is safe
 * </pre>
 */
final class Progress {
    static final long NONE = -1;

    private static final long SYNC_INTERVAL_MILLIS = 1000;
    private static final long MOST_UNSYNCED_MILLIS = 2000;
    private static final long NAP_MILLIS = 100;

    private final Server server;
    private final InstantSource clock;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile long synced = NONE;

    /** While the rewrite that makes the first base is not quite over. */
    private volatile boolean founding;

    private long written;
    private long safe;
    private @Nullable IOException failure;
    /** Whether writes wait for a file to be opened. Readers do not, as after a failure. */
    private boolean awaitsFile;

    private boolean rewriting;
    private boolean delayed;
    private long delays;

    /** When the first write came that no finished sync covers, and the first that no started one does. */
    private long unsyncedSince;

    private long uncoveredSince;
    private long covered;

    Progress(Server server) {
        this.server = server;
        clock = server.store().clock();
        server.config().onChange(Settings.AOF.fsync, _ -> reconsider());
        server.config().onChange(Settings.AOF.noSyncOnRewrite, _ -> reconsider());
        server.lifetime().whenOver(this::reconsider);
    }

    /** Or {@link #NONE}, until the rewrite that makes the first base has ended. */
    long syncedPosition() {
        long position = synced;
        return founding ? NONE : position;
    }

    void onSynced(Runnable listener) {
        listeners.add(listener);
    }

    synchronized boolean hasFailed() {
        return failure != null;
    }

    synchronized IOException failure() {
        return requireNonNull(failure);
    }

    synchronized boolean isSyncing() {
        return synced != NONE && covered > synced && failure == null;
    }

    synchronized long delays() {
        return delays;
    }

    synchronized void setRewriting(boolean on) {
        rewriting = on;
        founding = on && synced == NONE;
        reconsider();
        listeners.forEach(Runnable::run);
    }

    synchronized boolean awaitsFile() {
        return awaitsFile;
    }

    /** No further write is safe until a file is opened, or the log is closed. */
    synchronized void awaitFile() {
        awaitsFile = true;
        report();
    }

    /** A file has all of the log up to this position. */
    synchronized void opened(long position, long syncedPosition) {
        if (synced == NONE || failure != null) {
            unsyncedSince = clock.millis();
            uncoveredSince = unsyncedSince;
        }
        synced = Math.max(synced, syncedPosition);
        covered = synced;
        recovered(position);
        listeners.forEach(Runnable::run);
    }

    synchronized void closed(long position) {
        synced = NONE;
        recovered(position);
        listeners.forEach(Runnable::run);
    }

    /** No file is there to take the log. */
    synchronized void skipped(long position) {
        if (failure == null) {
            written = position;
            report();
        }
    }

    synchronized void written(long position) {
        if (written == covered) {
            uncoveredSince = clock.millis();
            unsyncedSince = written == synced ? uncoveredSince : unsyncedSince;
            if (policy() == Fsync.EVERYSEC) {
                notifyAll();
            }
        }
        written = position;
        report();
    }

    synchronized void failed(IOException cause) {
        if (failure == null) {
            server.log().log(WARNING, "Error writing to the AOF file: " + cause.getMessage() + ". Writes are refused");
        }
        failure = cause;
        String error = "MISCONF Errors writing to the AOF file: " + cause.getMessage();
        server.admission().set(Admission.Stage.LOG_FAILURE, intent -> intent.needsDisk() ? error : null);
        report();
    }

    synchronized void recovered(long position) {
        awaitsFile = false;
        if (failure != null) {
            server.log().log(WARNING, "AOF write error looks solved, so writes are accepted again");
            server.admission().clear(Admission.Stage.LOG_FAILURE);
        }
        failure = null;
        written(position);
        notifyAll();
    }

    /** Returns the position that a sync covers if it starts now. */
    synchronized long startSync() {
        covered = written;
        return written;
    }

    synchronized void synced(long position) {
        if (synced != NONE && position > synced) {
            synced = position;
            unsyncedSince = position == covered ? uncoveredSince : unsyncedSince;
            delayed = false;
            report();
            listeners.forEach(Runnable::run);
        }
    }

    synchronized boolean needsSyncNow(long position) {
        return policy() == Fsync.ALWAYS && synced != NONE && synced < Math.min(position, written);
    }

    /** For {@code everysec}. Returns false if the server is stopping instead. */
    synchronized boolean awaitDueSync() throws InterruptedException {
        while (!server.lifetime().isOver()) {
            if (synced == NONE || covered == written || policy() != Fsync.EVERYSEC) {
                wait();
                continue;
            }
            // A clock that was set back makes it due too.
            long left = SYNC_INTERVAL_MILLIS - Math.abs(clock.millis() - uncoveredSince);
            if (left <= 0) {
                return true;
            }
            wait(Math.min(left, NAP_MILLIS));
        }
        return false;
    }

    private synchronized void reconsider() {
        report();
        notifyAll();
    }

    private void report() {
        safe = awaitsFile ? safe : Math.max(safe, safePosition());
        if (failure == null && !awaitsFile) {
            server.writeLog().durability().advanceTo(safe);
        } else {
            server.writeLog().durability().failAt(safe);
        }
    }

    private long safePosition() {
        if (synced == NONE || synced == written) {
            return written;
        }
        return switch (policy()) {
            case ALWAYS -> synced;
            case EVERYSEC -> isSyncLate() ? synced : written;
            case NO -> written;
        };
    }

    private boolean isSyncLate() {
        boolean late = clock.millis() - unsyncedSince >= MOST_UNSYNCED_MILLIS;
        if (late && !delayed) {
            delayed = true;
            delays++;
        }
        return late;
    }

    private Fsync policy() {
        return rewriting && server.config().get(Settings.AOF.noSyncOnRewrite)
                ? Fsync.NO
                : server.config().get(Settings.AOF.fsync);
    }
}
