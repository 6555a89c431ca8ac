package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.structures.Budget;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Takes one server's snapshots, one at a time and in order. Any thread may order one; a cut needs the roaming token. */
public final class Snapshots {
    public interface Step {
        void run() throws IOException;
    }

    /** How far the snapshot that is being written has got. */
    public record Progress(Snapshot snapshot, long startMillis, long keysWritten, long keys) {}

    private final Server server;
    private final Queue<Snapshot> queue = new ConcurrentLinkedQueue<>();
    private final List<Snapshot.Cut> atEveryCut = new CopyOnWriteArrayList<>();
    private final List<Step> beforeEveryRename = new CopyOnWriteArrayList<>();
    private final Map<Workspace, Pens> pens = new ConcurrentHashMap<>();

    /** Set under the token, and cleared by the thread that ends it. */
    private volatile @Nullable Take running;

    private Snapshots(Server server) {
        this.server = server;
        server.lifetime().whenOver(this::cancelAll);
    }

    public static Snapshots of(Server server) {
        return server.feature(Snapshots.class, Snapshots::new);
    }

    /** The action comes before a snapshot's own. */
    public void atEveryCut(Snapshot.Cut action) {
        atEveryCut.add(action);
    }

    /** The step runs on the writing thread, once a file is whole. It may fail the snapshot, but not wait for a loop. */
    public void beforeEveryRename(Step step) {
        beforeEveryRename.add(step);
    }

    /** Its cut comes soon, or when those before it are over. */
    public void take(Snapshot snapshot) {
        enqueue(snapshot);
        server.roam(this::startNext);
    }

    /** Cuts at once if none is under way. For a roaming command or task that has changed nothing. */
    public void take(Snapshot snapshot, Workspace workspace) {
        enqueue(snapshot);
        startNext(workspace);
    }

    /** Holds every stripe until the result is there, finishing a snapshot that is under way first. For a roaming command. */
    public void takeBlocking(Snapshot snapshot, Workspace workspace) {
        workspace.keys().guard().requireAll();
        finishRunning(workspace);
        start(snapshot, workspace);
        finishRunning(workspace);
    }

    /** Whether one is being written or waits for its turn. */
    public boolean isBusy() {
        return queue.stream().anyMatch(Snapshot::isWanted) || progress() != null;
    }

    public @Nullable Progress progress() {
        Take take = running;
        return take == null || !take.isWriting()
                ? null
                : new Progress(take.snapshot, take.startMillis, take.keysWritten(), take.keysAtCut());
    }

    public void cancelAll() {
        queue.forEach(Snapshot::cancel);
        Take take = running;
        if (take != null) {
            take.snapshot.cancel();
        }
    }

    /** Whether this loop should {@link #step}. */
    public boolean hasWorkFor(Keyspace keys) {
        Take take = running;
        return take != null && take.hasWorkFor(keys);
    }

    /** One step of a loop's background work, after which it releases its locks. */
    public void step(Workspace workspace, Budget budget) {
        Take take = running;
        if (take != null && take.hasWorkFor(workspace.keys())) {
            take.step(workspace, budget);
        }
    }

    private void enqueue(Snapshot snapshot) {
        queue.add(snapshot);
        if (server.lifetime().isOver()) {
            snapshot.cancel();
        }
    }

    private void startNext(Workspace workspace) {
        while (running == null && !queue.isEmpty()) {
            start(queue.element(), workspace);
            queue.remove();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void start(Snapshot snapshot, Workspace workspace) {
        long startNanos = System.nanoTime();
        Take take = new Take(server, snapshot, beforeEveryRename, loop -> pens.computeIfAbsent(loop, Pens::new));
        running = take;
        if (server.lifetime().isOver()) {
            snapshot.cancel();
        }
        if (take.cut(workspace, atEveryCut)) {
            server.latency().report("fork", System.nanoTime() - startNanos);
            take.whenOver().thenRun(() -> retire(take));
        } else {
            running = null;
        }
    }

    private void finishRunning(Workspace workspace) {
        Take take = running;
        if (take != null) {
            take.finish(workspace);
            retire(take);
        }
    }

    private synchronized void retire(Take take) {
        if (take.equals(running)) {
            running = null;
            server.roam(this::startNext);
        }
    }
}
