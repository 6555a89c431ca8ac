package dev.cinnabar.persistence.loading;

import static java.lang.System.Logger.Level.INFO;

import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.persistence.values.Tools;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Loads snapshots, one at a time, and keeps the state in which a server answers LOADING. Thread-safe. */
public final class Loading {
    private static final String REFUSAL = "LOADING Redis is loading the dataset in memory";
    private static final long MILLIS_BETWEEN_LOGS = 5000;

    public interface Step {
        void run() throws IOException;
    }

    private final Server server;
    private final Store store;
    private final Allocator allocator;
    private volatile @Nullable AllLoops crew;
    private long startMillis;
    private long loggedMillis;
    private long totalBytes;
    private long loadedBytes;
    private long lastKeys;
    private long lastDroppedKeys;

    private Loading(Server server) {
        this.server = server;
        store = server.store();
        allocator = store.heap().newAllocator();
    }

    public static Loading of(Server server) {
        return server.feature(Loading.class, Loading::new);
    }

    /**
     * Answers LOADING until {@link #end}. Commands that have been admitted already still run.
     *
     * @param bytes how many there are to load, or 0 if that is unknown
     */
    public synchronized void begin(long bytes) {
        totalBytes = bytes;
        loadedBytes = 0;
        startMillis = store.clock().millis();
        loggedMillis = startMillis;
        store.setLoading(true);
        server.admission().set(Admission.Stage.LOADING, intent -> intent.allHave(CommandFlag.LOADING) ? null : REFUSAL);
    }

    /** Tells how many of the bytes are done. A {@link #load} counts its own on top of that. */
    public synchronized void progress(long bytes) {
        loadedBytes = bytes;
        long now = store.clock().millis();
        if (now - loggedMillis >= MILLIS_BETWEEN_LOGS) {
            loggedMillis = now;
            server.log().log(
                    INFO, "Loading: " + (bytes >> 20) + " MB done" + (totalBytes > 0 ? ", " + percent() + "%" : ""));
        }
    }

    public synchronized void end() {
        store.setLoading(false);
        server.admission().clear(Admission.Stage.LOADING);
    }

    /**
     * Begins now, runs the step on a thread of its own, and ends. If the step fails, the server stops, as it must not serve
     * part of its data.
     */
    public CompletableFuture<@Nullable Void> startUp(Step step) {
        CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        begin(0);
        server.lifetime().startThread("cinnabar-load", () -> {
            try {
                step.run();
                end();
                done.complete(null);
            } catch (CancellationException stopping) {
                done.completeExceptionally(stopping);
            } catch (IOException problem) {
                server.log().log(System.Logger.Level.ERROR, "Fatal error loading the DB: " + problem.getMessage());
                server.lifetime().fail(problem);
                done.completeExceptionally(problem);
            } catch (RuntimeException | Error fault) {
                server.fail("Fatal error loading the DB", fault);
                done.completeExceptionally(fault);
            }
        });
        return done;
    }

    /**
     * Adds a snapshot's keys, with the help of all loops, and replaces the functions. After a failure, some keys may be
     * there. For a thread of {@link dev.cinnabar.commands.Lifetime#startThread}, between {@link #begin} and {@link #end}.
     *
     * @param size the most bytes that may be read
     */
    public LoadedSnapshot load(InputStream stream, long size, DeadKeys deadKeys) throws IOException {
        AllLoops loops = new AllLoops(server);
        crew = loops;
        try {
            Tools tools = new Tools(allocator, store.hasher(), server.config(), store.clock());
            return read(new Load(server, loops, Manner.afresh(deadKeys), tools), stream, size);
        } finally {
            crew = null;
            allocator.flush();
        }
    }

    /** {@link #load} for a file that is one snapshot. Data seldom takes less memory than it does there. */
    public LoadedSnapshot load(Path path, DiskFile file, DeadKeys deadKeys) throws IOException {
        long limit = server.config().get(Settings.MAXMEMORY);
        store.heap().anticipate(limit == 0 ? file.size() : Math.min(file.size(), limit));
        try {
            return load(new FileInput(server.disk(), path, file), file.size(), deadKeys);
        } finally {
            store.heap().anticipate(0);
        }
    }

    /** The same for a roaming command, which does all the work itself and holds every stripe. */
    public LoadedSnapshot loadHere(Workspace workspace, InputStream stream, long size, Manner manner)
            throws IOException {
        workspace.keys().guard().requireAll();
        return read(new Load(server, Crew.alone(workspace), manner, Tools.of(workspace)), stream, size);
    }

    /** Whether this loop should {@link #step}. */
    public boolean hasWorkFor(int loop) {
        AllLoops loops = crew;
        return loops != null && loops.hasWorkFor(loop);
    }

    /** One step of a loop's background work, after which it releases its locks. */
    public void step(int loop) {
        AllLoops loops = crew;
        if (loops != null && loops.hasWorkFor(loop)) {
            loops.step(loop);
        }
    }

    public synchronized void reportState(Fields fields) {
        fields.put("loading", store.isLoading() ? 1 : 0);
        fields.put("async_loading", 0);
        if (store.isLoading()) {
            double seconds = (store.clock().millis() - startMillis) / 1000.0;
            double bytesLeft = (double) Math.max(0, totalBytes - loadedBytes);
            fields.put("loading_start_time", startMillis / 1000);
            fields.put("loading_total_bytes", totalBytes);
            fields.put("loading_loaded_bytes", loadedBytes);
            fields.put("loading_loaded_perc", percent());
            fields.put(
                    "loading_eta_seconds", loadedBytes == 0 ? 1 : (long) (seconds * bytesLeft / (double) loadedBytes));
        }
    }

    public synchronized void reportLastLoad(Fields fields) {
        fields.put("rdb_last_load_keys_expired", lastDroppedKeys);
        fields.put("rdb_last_load_keys_loaded", lastKeys);
    }

    private LoadedSnapshot read(Load load, InputStream stream, long size) throws IOException {
        long before = loadedBytes();
        LoadedSnapshot loaded =
                load.read(stream, size, store.isLoading() ? bytes -> progress(before + bytes) : _ -> {});
        synchronized (this) {
            lastKeys = loaded.keys();
            lastDroppedKeys = loaded.droppedKeys();
        }
        server.log().log(
                INFO,
                "Done loading RDB, keys loaded: " + loaded.keys() + ", keys expired: " + loaded.droppedKeys() + ".");
        return loaded;
    }

    private synchronized long loadedBytes() {
        return loadedBytes;
    }

    private synchronized String percent() {
        return String.format(
                Locale.ROOT, "%.2f", totalBytes == 0 ? 0 : 100.0 * (double) loadedBytes / (double) totalBytes);
    }
}
