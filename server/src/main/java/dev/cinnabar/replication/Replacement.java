package dev.cinnabar.replication;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.persistence.Saves;
import dev.cinnabar.persistence.Survey;
import dev.cinnabar.persistence.Waiting;
import dev.cinnabar.persistence.aof.AppendOnly;
import dev.cinnabar.persistence.loading.DeadKeys;
import dev.cinnabar.persistence.loading.LoadedSnapshot;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.persistence.loading.Manner;
import dev.cinnabar.persistence.snapshots.Snapshot;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.scripting.Scripting;
import dev.cinnabar.stats.Counter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Puts a primary's snapshot in place of a replica's data, on a thread of its own.
 *
 * <p>The data is dropped only once the whole snapshot has arrived and has been checked. A replica with nothing to lose loads
 * it as it arrives. No file of the replica's is written here, other than the copy that is set aside.
 */
final class Replacement implements Dataset.Job {
    /** A snapshot up to this size is loaded in one step, so that no client is answered LOADING. */
    private static final long SMALL_BYTES = 512 * 1024;

    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS").withZone(ZoneOffset.UTC);

    private interface Step {
        void run(Workspace workspace) throws IOException;
    }

    private final Replication replication;
    private final Server server;
    private final Loading loading;
    private final Allocator allocator;
    private final Payload payload;
    private final boolean related;
    private final Dataset.LoadListener listener;
    private final PayloadStream input;

    /** Whether it succeeded. */
    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();

    private volatile boolean cancelled;
    private boolean dropped;

    /** The allocator passes from each replacement to the next. */
    Replacement(
            Replication replication,
            Allocator allocator,
            Payload payload,
            boolean related,
            Dataset.LoadListener listener) {
        this.allocator = allocator;
        this.replication = replication;
        this.payload = payload;
        this.related = related;
        this.listener = listener;
        server = replication.server;
        loading = Loading.of(server);
        input = openPayload();
    }

    Replacement startAfter(@Nullable Replacement previous) {
        CompletableFuture<Boolean> before =
                previous == null ? CompletableFuture.completedFuture(true) : previous.outcome;
        server.lifetime().startThread("cinnabar-sync", () -> run(before));
        return this;
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    private void run(CompletableFuture<Boolean> before) {
        try (input) {
            replace(Waiting.until(server, before));
            outcome.complete(true);
        } catch (IOException problem) {
            server.roam(workspace -> giveUp(workspace, ConfigException.reason(problem)));
        } catch (CancellationException stopping) {
            // The server's memory is about to go.
        } catch (RuntimeException | Error fault) {
            server.fail("Stopping, because a full sync failed", fault);
        }
    }

    /** After a failure it takes the snapshot at full speed, in case the primary ran out of room for the writes meanwhile. */
    private void replace(boolean lastSucceeded) throws IOException {
        boolean small = input.isNoLongerThan(SMALL_BYTES) && server.config().get(Settings.SNAPSHOTS.keyLoadDelay) == 0;
        if (small || !lastSucceeded || server.store().keyCount() > 0 || hasLibraries()) {
            check();
        } else {
            payload.paceByReader();
        }
        if (small) {
            exclusively(this::replaceInOneStep);
            return;
        }
        exclusively(workspace -> {
            drop(workspace);
            loading.begin(payload.isFinished() ? payload.spool().end() : 0);
        });
        LoadedSnapshot loaded = loading.load(input, Long.MAX_VALUE, DeadKeys.KEEP);
        input.transferTo(OutputStream.nullOutputStream());
        exclusively(workspace -> finish(workspace, loaded));
    }

    private void replaceInOneStep(Workspace workspace) throws IOException {
        drop(workspace);
        try {
            finish(workspace, loading.loadHere(workspace, input, Long.MAX_VALUE, Manner.afresh(DeadKeys.KEEP)));
        } catch (IOException problem) {
            loading.begin(0); // Nobody may use the part that was loaded, until it has been cleared away.
            throw problem;
        }
    }

    private void check() throws IOException {
        Survey.Findings findings;
        try (PayloadStream trial = openPayload()) {
            findings = Survey.of(server, allocator, trial);
            trial.transferTo(OutputStream.nullOutputStream());
        }
        exclusively(_ -> Scripting.of(server).prepareLibraries(findings.libraries(), false, false));
        if (!related
                && 2 * findings.keys() < server.store().keyCount()
                && server.config().keepsFiles()) {
            setAside();
        }
    }

    /** The primary has probably restarted without its data, and this may be the last copy. */
    private void setAside() throws IOException {
        Path file = Saves.of(server).file();
        Path aside = file.resolveSibling(
                "before-sync-" + STAMP.format(server.store().clock().instant()) + "-" + file.getFileName());
        Snapshot snapshot = new Snapshot(aside);
        Snapshots.of(server).take(snapshot);
        try {
            Waiting.until(server, snapshot.result());
        } catch (CancellationException cancelled) {
            server.lifetime().requireRunning();
            throw new IOException("setting the present data aside was cancelled", cancelled);
        } catch (IOException problem) {
            throw new IOException(
                    "the present data could not be set aside: " + ConfigException.reason(problem), problem);
        }
        replication.host.warn("The master has another history and less than half of this replica's keys, as if it had"
                + " restarted empty. This replica's data has been set aside in " + aside);
    }

    private void drop(Workspace workspace) throws IOException {
        replication.exclusively(workspace, () -> dropped = listener.mayReplace());
        if (!dropped) {
            throw new IOException("the link was closed");
        }
        replication.host.notice("MASTER <-> REPLICA sync: Loading DB in memory");
        AppendOnly.of(server).suspend();
        Snapshots.of(server).cancelAll();
        LocalDeadlines.of(server).clear(workspace);
        new Databases(workspace.keys()).unload();
    }

    private void finish(Workspace workspace, LoadedSnapshot loaded) {
        workspace.counters().add(Counter.RDB_CHANGES_SINCE_LAST_SAVE, loaded.keys() + 1);
        loading.end();
        AppendOnly.of(server).restart();
        replication.dataset.takeOwnWritesIfPrimary(workspace);
        replication.exclusively(workspace, () -> listener.loaded(SavedPlace.database(server, loaded.fields())));
    }

    private void giveUp(Workspace workspace, String reason) {
        if (dropped) {
            new Databases(workspace.keys()).unload();
            Scripting.of(server).prepareLibraries(List.of(), false, false).run();
            loading.end();
            replication.host.warn("This replica is empty after a failed sync. Its files keep the data from before,"
                    + " until a sync succeeds or it is promoted");
            replication.dataset.takeOwnWritesIfPrimary(workspace);
        }
        replication.turn(() -> listener.failed(reason));
        outcome.complete(false);
    }

    private PayloadStream openPayload() {
        return new PayloadStream(payload, () -> cancelled || server.lifetime().isOver());
    }

    private boolean hasLibraries() throws IOException {
        return Waiting.onLoop(
                server, _ -> !Scripting.of(server).librarySources().isEmpty());
    }

    private void exclusively(Step step) throws IOException {
        Waiting.onLoop(server, workspace -> {
            workspace.keys().guard().requireAll();
            try {
                step.run(workspace);
                return true;
            } catch (CommandException refusal) {
                throw new IOException(refusal.text(), refusal);
            }
        });
    }
}
