package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Versions;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Capture;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Store.Census;
import dev.cinnabar.rdb.RecordWriter;
import dev.cinnabar.scripting.Scripting;
import dev.cinnabar.structures.Budget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One snapshot from its cut to its end.
 *
 * <pre>
 * Capture ──> each loop's RunRecorder ──> Spool ──> Scribe ──> file
 * </pre>
 *
 * <p>It has two halves, the walk and the writing, and is over when both are. If the writing fails, the walk goes on
 * without output.
 */
final class Take {
    final Snapshot snapshot;
    final long startMillis;

    private final Server server;
    private final Spool spool;
    private final Scribe scribe;
    private final Capture capture;
    private final boolean slowed;
    private final List<RunRecorder> recorders = new ArrayList<>();
    private final Map<Integer, Census> sizes = new ConcurrentHashMap<>();
    private final CompletableFuture<@Nullable Void> walked = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Void> written = new CompletableFuture<>();
    private volatile boolean writing = true;
    private volatile long keysAtCut;

    Take(Server server, Snapshot snapshot, List<Snapshots.Step> beforeRename, Function<Workspace, Pens> pens) {
        this.server = server;
        this.snapshot = snapshot;
        startMillis = server.store().clock().millis();
        slowed = server.config().get(Settings.SNAPSHOTS.keySaveDelay) > 0;
        spool = new Spool(slowed, this::wakeLoops);
        scribe = new Scribe(server, snapshot, spool, beforeRename);
        server.workspaces()
                .forEach(workspace ->
                        recorders.add(new RunRecorder(workspace, pens.apply(workspace), spool, scribe, sizes)));
        capture = new Capture(server.store(), recorders, () -> server.roam(this::endWalk));
    }

    /** For a roaming command or task. Returns false, having done nothing, if the snapshot has been cancelled. */
    boolean cut(Workspace workspace, List<Snapshot.Cut> commonActions) {
        if (!snapshot.start(spool)) {
            return false;
        }
        workspace.keys().guard().requireAll();
        Map<String, String> fields = usualFields();
        commonActions.forEach(action -> action.made(workspace, fields));
        snapshot.atCut.made(workspace, fields);
        RecordWriter head = new RecordWriter(false);
        fields.forEach(head::field);
        Scripting.of(server).librarySources().forEach(head::library);
        spool.put(head.output().contents(), null, 0);
        countKeys();
        capture.cut(workspace.keys(), snapshot.stripes);
        server.lifetime().startThread("cinnabar-snapshot", this::write);
        wakeLoops();
        return true;
    }

    CompletableFuture<?> whenOver() {
        return CompletableFuture.allOf(walked, written);
    }

    boolean isWriting() {
        return writing && !spool.isAborted();
    }

    long keysAtCut() {
        return keysAtCut;
    }

    long keysWritten() {
        return scribe.keysWritten();
    }

    boolean hasWorkFor(Keyspace keys) {
        return !spool.isFull() && keys.walker().hasWork();
    }

    /** One step of the loop's own walk, after which it releases its locks. */
    void step(Workspace workspace, Budget budget) {
        boolean keyByKey = slowed && !spool.isAborted();
        if (workspace.keys().walker().step(budget.refill(keyByKey ? 1 : RunRecorder.UNITS_PER_PIECE)) && keyByKey) {
            recorders.get(workspace.loop().index()).flush();
        }
    }

    /** Does all that is left on this loop, which holds every stripe. */
    void finish(Workspace workspace) {
        Budget budget = new Budget();
        while (!capture.isComplete()) {
            server.lifetime().requireRunning();
            spool.awaitRoom();
            workspace.keys().walker().stepAnywhere(budget.refill(RunRecorder.UNITS_PER_PIECE));
        }
        endWalk(workspace);
        written.join();
    }

    private Map<String, String> usualFields() {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("redis-ver", Versions.REDIS);
        fields.put("redis-bits", Integer.toString(Long.SIZE));
        fields.put("cinnabar-ver", Versions.CINNABAR);
        fields.put("ctime", Long.toString(startMillis / 1000));
        fields.put("used-mem", Long.toString(server.store().heap().usedBytes()));
        return fields;
    }

    private void countKeys() {
        for (int database = 0; database < server.store().databaseCount(); database++) {
            Census census = server.store().census(database);
            if (census.keys() > 0) {
                sizes.put(database, census);
            }
        }
        keysAtCut = sizes.values().stream().mapToLong(Census::keys).sum();
    }

    private void endWalk(Workspace workspace) {
        if (!walked.isDone()) {
            capture.end(workspace.keys());
            recorders.forEach(RunRecorder::end);
            spool.close();
            walked.complete(null);
        }
    }

    private void write() {
        try {
            long size = scribe.write();
            endWriting();
            snapshot.result().complete(size);
        } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            endWriting();
            snapshot.result().completeExceptionally(failure);
        } finally {
            written.complete(null);
        }
    }

    private void endWriting() {
        writing = false;
        capture.abandon();
        spool.abort(new CancellationException("the file is closed"));
    }

    private void wakeLoops() {
        server.workspaces().forEach(workspace -> workspace.loop().execute(() -> {}));
    }
}
