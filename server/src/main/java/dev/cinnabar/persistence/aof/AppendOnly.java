package dev.cinnabar.persistence.aof;

import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.log.Feed;
import dev.cinnabar.persistence.Saves;
import dev.cinnabar.persistence.Shutdown;
import dev.cinnabar.persistence.Waiting;
import dev.cinnabar.persistence.snapshots.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A server's append-only file: turns it on and off, and ties it to snapshots and to the end of the server. Thread-safe.
 *
 * <p>Monitors are taken in this order: this, {@link Rewriter}, {@link Rewrite}, {@link Timeline}, the {@link Feed},
 * {@link Appender}, {@link Progress}.
 */
public final class AppendOnly {

    private final Server server;
    private final Config config;
    private final Feed feed;
    private final Progress progress;
    private final Appender appender;
    private final LongSupplier changes;
    private final Timeline timeline;
    private final Rewriter rewriter;
    private @Nullable Folder folder;
    private boolean starting;
    private volatile boolean suspended;
    private volatile boolean on;

    private AppendOnly(Server server) {
        this.server = server;
        config = server.config();
        feed = server.writeLog().file();
        progress = new Progress(server);
        appender = new Appender(server, progress);
        changes = Saves.of(server)::changesEver;
        timeline = new Timeline(changes);
        rewriter = new Rewriter(server, appender, progress, timeline);
        config.onChange(Settings.AOF.on, this::turn);
        config.onChange(Settings.AOF.keepHistory, _ -> deleteHistory());
        config.onChange(Settings.DIR, _ -> refuseToMove());
        Snapshots.of(server).atEveryCut((_, fields) -> notePosition(fields));
        // Or else a power cut could leave a snapshot that is ahead of the log, which stops the next start.
        Snapshots.of(server).beforeEveryRename(appender::sync);
        Shutdown.of(server).beforeStop(_ -> prepareToStop());
        server.lifetime().closeAtEnd(this::close);
    }

    public static AppendOnly of(Server server) {
        return server.feature(AppendOnly.class, AppendOnly::new);
    }

    public boolean isOn() {
        return on;
    }

    /** The position in the file's feed that a power cut cannot undo, or -1 until there is a base. */
    public long syncedPosition() {
        return progress.syncedPosition();
    }

    /** The listener runs on any thread when that position changes, and must not wait. */
    public void onSynced(Runnable listener) {
        progress.onSynced(listener);
    }

    /** Syncs all that has been logged, whatever {@code appendfsync} says. It waits for the disk, so it is not for a loop. */
    public void sync() {
        feed.drain();
        appender.sync();
    }

    /** Before the data is replaced by other means than commands. No file changes unasked until {@link #restart}. */
    public synchronized void suspend() {
        suspended = true;
        Saves.of(server).setSuspended(true);
        stopLogging();
        timeline.moveTo(timeline.now().plus(1));
    }

    /**
     * For a replica that becomes a primary, under every stripe. After a full sync, whole or not, the files describe other
     * data until there is a new base. So the replies to writes wait for that.
     */
    public synchronized void takeOwnWrites(Workspace workspace) {
        if (suspended) {
            restart();
        }
        if (on && appender.awaitFile()) {
            openFeed(workspace);
        }
    }

    /** Writes a new base from the present data, if the file is on. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is retried until it succeeds.
    public synchronized void restart() {
        suspended = false;
        Saves.of(server).setSuspended(false);
        if (on) {
            stopLogging();
            rewriter.setLogging(true);
            rewriter.request();
        }
    }

    synchronized void setStarting(boolean busy) {
        starting = busy;
    }

    Timeline timeline() {
        return timeline;
    }

    Rewriter rewriter() {
        return rewriter;
    }

    /** Locks the files in the present {@code dir}, until the server ends or moves. */
    synchronized Folder claim() throws IOException {
        if (!config.keepsFiles()) {
            throw new AofException("this embedded server was given no directory");
        }
        Layout layout = Layout.of(server.disk(), config);
        Folder old = folder;
        if (old != null && old.layout().equals(layout)) {
            return old;
        }
        Folder claimed = Folder.claim(layout);
        folder = claimed;
        rewriter.use(claimed);
        if (old == null) {
            server.lifetime().startThread("cinnabar-aof-sync", this::keepSyncing);
        } else {
            old.close();
        }
        return claimed;
    }

    /** At the start, on the loading thread: goes on with the files that were loaded. */
    void resume(Folder loaded) throws IOException {
        Segment last = loaded.openLastIncrement();
        last.sync(); // A process that was killed may have left writes unsynced, which clients are about to see.
        rewriter.deleteHistory(loaded);
        List<Path> paths = loaded.layout().locate(loaded.manifest());
        appender.resume(last, FileBytes.size(server.disk(), paths));
        timeline.follow(appender::streamBytes);
        timeline.moveTo(
                Standing.ofLog(loaded.layout(), loaded.manifest(), paths).position());
        Waiting.onLoop(server, this::openFeed);
        rewriter.setLogging(true);
        on = true;
    }

    /** At the start, on the loading thread: writes the first base. Without one, writes are refused. */
    void create() {
        rewriter.setLogging(true);
        on = true;
        try {
            Waiting.until(server, rewriter.request());
        } catch (IOException problem) {
            appender.giveUp(problem);
        }
    }

    void report(Fields fields) {
        fields.put("aof_enabled", on ? 1 : 0);
        rewriter.report(fields);
        fields.put("aof_last_write_status", progress.hasFailed() ? "err" : "ok");
        if (on) {
            fields.put("aof_current_size", appender.fileBytes());
            fields.put("aof_base_size", rewriter.sizeAfterRewrite());
            fields.put("aof_pending_rewrite", rewriter.isScheduled() ? 1 : 0);
            fields.put("aof_buffer_length", backlogBytes());
            fields.put("aof_pending_bio_fsync", progress.isSyncing() ? 1 : 0);
            fields.put("aof_delayed_fsync", progress.delays());
        }
    }

    int backlogBytes() {
        return appender.backlogBytes();
    }

    private synchronized void turn(boolean wanted) {
        if (starting) {
            throw new ConfigException("the server is still loading its files");
        }
        if (wanted == on) {
            return;
        }
        if (wanted) {
            try {
                claim();
            } catch (IOException problem) {
                throw new ConfigException("Unable to turn on AOF", problem);
            }
            on = true;
            if (!suspended) {
                restart();
            }
        } else {
            on = false;
            stopLogging();
        }
    }

    private void stopLogging() {
        rewriter.setLogging(false);
        feed.drain();
        appender.turnOff();
        server.roam(this::closeFeedIfUnused);
    }

    private Feed openFeed(Workspace workspace) {
        workspace.keys().guard().requireAll();
        feed.open(appender, feed.position());
        return feed;
    }

    /** Only between commands can the timeline change its unit, and neither miss a write nor fall behind the file. */
    private void closeFeedIfUnused(Workspace workspace) {
        workspace.keys().guard().requireAll();
        if (!appender.isInUse()) {
            feed.close();
            timeline.follow(changes);
        }
    }

    private void notePosition(Map<String, String> fields) {
        feed.drain();
        fields.put(Position.FIELD, timeline.now().text());
    }

    private synchronized void deleteHistory() {
        if (folder != null && !rewriter.isInProgress()) {
            rewriter.deleteHistory(folder);
        }
    }

    private synchronized void refuseToMove() {
        if (on && folder != null && !folder.layout().equals(Layout.of(server.disk(), config))) {
            throw new ConfigException("dir cannot change while appendonly is yes");
        }
    }

    private void keepSyncing() {
        try {
            while (progress.awaitDueSync()) {
                appender.sync();
            }
        } catch (InterruptedException | RuntimeException | Error fault) {
            server.fail("Stopping, because syncing the append only file failed", fault);
        }
    }

    private void prepareToStop() throws AofException {
        if (on && !suspended && !appender.hasFile() && !progress.hasFailed()) {
            throw new AofException("Writing initial AOF, can't exit.");
        }
    }

    private synchronized void close() throws IOException {
        feed.close();
        appender.retryBacklog();
        appender.stop();
        if (folder != null) {
            folder.close();
        }
    }
}
