package dev.cinnabar.persistence;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.persistence.loading.DeadKeys;
import dev.cinnabar.persistence.loading.LoadedSnapshot;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.persistence.snapshots.BacklogException;
import dev.cinnabar.persistence.snapshots.Snapshot;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.stats.Counter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The snapshots that go to {@code dbfilename}, on request and at {@link SavePoints}. Thread-safe. */
public final class Saves {
    private static final long NEVER = -1;

    /** Hears of the file that the server starts from, on the loading thread. It may keep dead keys. */
    public interface LoadObserver extends DeadKeys {
        void loaded(Map<String, String> fields);
    }

    /** One save, which may take several snapshots. */
    private static final class Save {
        final boolean inBackground;
        /** Null, or why it failed. */
        final CompletableFuture<@Nullable String> outcome = new CompletableFuture<>();

        volatile @Nullable Snapshot snapshot;
        volatile long startMillis = NEVER;
        volatile long changesAtCut;

        Save(boolean inBackground) {
            this.inBackground = inBackground;
        }

        boolean awaitsCut() {
            return startMillis == NEVER && !outcome.isDone();
        }
    }

    private final Server server;
    private final Config config;
    private final Snapshots snapshots;
    private final SavePoints points;
    private volatile @Nullable LoadObserver loadObserver;
    private volatile boolean suspended;

    /** The last that FLUSHALL ordered. Until its cut it serves later ones too. The roaming token guards the field. */
    private @Nullable Save flushSave;

    private @Nullable Save background;

    private long lastSeconds = NEVER;

    private Saves(Server server) {
        this.server = server;
        config = server.config();
        snapshots = Snapshots.of(server);
        points = new SavePoints(server, this::changesEver);
    }

    public static Saves of(Server server) {
        return server.feature(Saves.class, Saves::new);
    }

    public Path file() {
        return requireNonNull(config.file(Settings.SNAPSHOTS.fileName));
    }

    public boolean hasSavePoints() {
        return points.exist();
    }

    /** While the file is worth more than the data in memory, only a command that says so saves. */
    public void setSuspended(boolean on) {
        suspended = on;
    }

    /** Whether save points, FLUSHALL and a stop save without being told to. */
    boolean savesUnasked() {
        return hasSavePoints() && !suspended;
    }

    /** Only grows. It is exact while every stripe is held. */
    public long changesEver() {
        return server.statistics().total(Counter.RDB_CHANGES_SINCE_LAST_SAVE);
    }

    /** Takes the present data to be what the files hold, as after a load. */
    public synchronized void forgetChanges() {
        points.forgetChanges();
    }

    public void observeLoads(LoadObserver observer) {
        loadObserver = observer;
    }

    /** The data is that of a snapshot with these fields. */
    public void noteLoaded(Map<String, String> fields) {
        LoadObserver observer = loadObserver;
        if (observer != null) {
            observer.loaded(fields);
        }
    }

    /** {@link Loading#load}s the file. Returns null if there is none. */
    public @Nullable LoadedSnapshot load(DeadKeys deadKeys) throws IOException {
        Path path = file();
        if (!server.disk().exists(path)) {
            return null;
        }
        try (DiskFile file = server.disk().openToRead(path)) {
            Loading loading = Loading.of(server);
            loading.begin(file.size());
            LoadObserver observer = loadObserver;
            DeadKeys keeping =
                    (fields, key) -> deadKeys.keeps(fields, key) || (observer != null && observer.keeps(fields, key));
            LoadedSnapshot loaded = loading.load(path, file, keeping);
            noteLoaded(loaded.fields());
            return loaded;
        } catch (IOException problem) {
            throw new IOException(path + ": " + ConfigException.reason(problem), problem);
        }
    }

    /** Starts a save if a save point has come. Called about once a second. */
    public void tick() {
        if (savesUnasked() && !server.store().isLoading() && !snapshots.isBusy() && isDue()) {
            saveInBackground(snapshots::take);
        }
    }

    synchronized long lastSaveSeconds() {
        return points.savedSeconds();
    }

    /** To Redis's clients, a full sync's snapshot is a background save too. */
    synchronized boolean isSavingInBackground() {
        Snapshots.Progress progress = snapshots.progress();
        if (progress == null) {
            return background != null;
        }
        return progress.snapshot().isStreamed() || (background != null && background.startMillis != NEVER);
    }

    /** Does nothing if one is waiting for its turn. The taker hands the snapshot to {@link Snapshots}. */
    void saveInBackground(Consumer<Snapshot> taker) {
        Save save = new Save(true);
        synchronized (this) {
            if (background != null) {
                return;
            }
            background = save;
        }
        attempt(save, taker);
    }

    /** Gives null, or why it failed. For a roaming command. */
    CompletableFuture<@Nullable String> save(Workspace workspace) {
        Save save = new Save(false);
        attempt(save, snapshot -> snapshots.take(snapshot, workspace));
        return save.outcome;
    }

    /** Saves while holding every stripe. For a roaming command or task. */
    void saveBlocking(Workspace workspace) throws IOException {
        Save save = new Save(false);
        attempt(save, snapshot -> snapshots.takeBlocking(snapshot, workspace));
        String failure = save.outcome.join();
        if (failure != null) {
            throw new IOException(failure);
        }
    }

    /**
     * What was being saved must not come back after a restart, and with save points neither must the old file. Returns the
     * end of the save that sees to that, if there is one.
     */
    @Nullable
    CompletableFuture<?> afterFlushAll(Workspace workspace) {
        Snapshot outdated;
        synchronized (this) {
            outdated = background == null || background.startMillis == NEVER ? null : background.snapshot;
            background = outdated == null ? background : null;
        }
        if (outdated != null) {
            outdated.cancel();
        }
        if (!savesUnasked() || server.store().isLoading()) {
            return null;
        }
        if (flushSave == null || !flushSave.awaitsCut()) {
            Save save = new Save(false);
            flushSave = save;
            // In a task of its own, as the flush must be in the log before the cut.
            workspace.loop().roam(() -> attempt(save, snapshot -> takeAfterFlush(snapshot, workspace)));
        }
        return flushSave.outcome;
    }

    /** An empty file is done before another command could notice it. */
    private void takeAfterFlush(Snapshot snapshot, Workspace workspace) {
        if (snapshots.isBusy() || server.store().keyCount() > 0) {
            snapshots.take(snapshot);
        } else {
            snapshots.takeBlocking(snapshot, workspace);
        }
    }

    synchronized void report(Fields fields) {
        Snapshots.Progress progress = snapshots.progress();
        boolean saving = isSavingInBackground();
        fields.put("current_save_keys_processed", progress == null ? 0 : progress.keysWritten());
        fields.put("current_save_keys_total", progress == null ? 0 : progress.keys());
        fields.put("rdb_changes_since_last_save", points.unsavedChanges());
        fields.put("rdb_bgsave_in_progress", saving ? 1 : 0);
        fields.put("rdb_last_save_time", lastSaveSeconds());
        fields.put("rdb_last_bgsave_status", points.isFailing() ? "err" : "ok");
        fields.put("rdb_last_bgsave_time_sec", lastSeconds);
        fields.put(
                "rdb_current_bgsave_time_sec",
                saving && progress != null ? (now() - progress.startMillis()) / 1000 : NEVER);
        fields.put("rdb_saves", server.statistics().total(Counter.RDB_SAVES));
    }

    private synchronized boolean isDue() {
        return background == null && points.isDue();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void attempt(Save save, Consumer<Snapshot> taker) {
        if (!config.keepsFiles()) {
            conclude(save, new IOException("this embedded server was given no directory"));
            return;
        }
        Snapshot snapshot = new Snapshot(file());
        snapshot.atCut((workspace, _) -> noteCut(save, snapshot, workspace));
        save.snapshot = snapshot;
        snapshot.result().whenComplete((_, failure) -> {
            if (failure instanceof BacklogException) {
                server.log().log(WARNING, "Saving starts again, as " + failure.getMessage());
                attempt(save, snapshots::take);
            } else {
                conclude(save, failure);
            }
        });
        taker.accept(snapshot);
    }

    private void noteCut(Save save, Snapshot snapshot, Workspace workspace) {
        if (server.store().isLoading()) { // It has waited for its turn. Part of the data must not replace a whole file.
            snapshot.cancel();
        }
        save.changesAtCut = changesEver();
        save.startMillis = now();
        workspace.counters().increment(Counter.RDB_SAVES);
        if (save.inBackground) {
            server.log().log(INFO, "Background saving started");
        }
    }

    private void conclude(Save save, @Nullable Throwable failure) {
        String reason = failure instanceof IOException problem
                ? ConfigException.reason(problem)
                : failure == null ? null : failure.toString();
        if (failure == null) {
            server.log().log(
                    INFO, save.inBackground ? "Background saving terminated with success" : "DB saved on disk");
        } else if (failure instanceof CancellationException) {
            server.log().log(INFO, "Saving was cancelled");
        } else {
            server.log().log(WARNING, "Failed saving the DB to " + file() + ": " + reason);
        }
        record(save, failure);
        save.outcome.complete(reason);
    }

    private synchronized void record(Save save, @Nullable Throwable failure) {
        if (save.equals(background)) {
            background = null;
            lastSeconds = save.startMillis == NEVER ? lastSeconds : (now() - save.startMillis) / 1000;
        }
        if (failure == null) {
            points.saved(save.changesAtCut);
        } else if (save.inBackground && !(failure instanceof CancellationException)) {
            points.failed();
        }
    }

    private long now() {
        return server.store().clock().millis();
    }
}
