package dev.cinnabar.replication;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Blocking;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.limits.MemoryLimit;
import dev.cinnabar.config.Settings;
import dev.cinnabar.log.Feed;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Requests;
import dev.cinnabar.net.Wire;
import dev.cinnabar.persistence.aof.AppendOnly;
import dev.cinnabar.persistence.snapshots.Snapshot;
import dev.cinnabar.persistence.snapshots.Snapshots;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A real server's data as a {@link Dataset}. */
final class ServerDataset implements Dataset, Feed.Sink {
    private static final String DEMOTED =
            "UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)";

    private final Replication replication;
    private final Server server;
    private final Feed feed;
    private final Allocator syncAllocator;
    private final LocalDeadlines localDeadlines;

    /** That of the loop which has the present exclusive turn. */
    private @Nullable Workspace holder;

    private @Nullable Replacement lastReplacement;
    private volatile @Nullable PrimaryClient primary;
    private boolean started;

    ServerDataset(Replication replication) {
        this.replication = replication;
        server = replication.server;
        feed = server.writeLog().replicas();
        localDeadlines = LocalDeadlines.of(server);
        syncAllocator = server.store().heap().newAllocator();
    }

    void start() {
        started = true;
    }

    void lend(Workspace workspace, Runnable task) {
        holder = workspace;
        try {
            task.run();
        } finally {
            holder = null;
        }
    }

    void tick() {
        replicasChanged();
        localDeadlines.tick();
        if (primary != null) {
            primary.wake(); // It may have been waiting for the disk.
        }
    }

    /** Called on any thread. */
    void fileSynced() {
        server.waiters().reconsider(server);
        PrimaryClient present = primary;
        if (present != null) {
            present.fileSynced();
        }
    }

    /** Under every stripe, after a promotion and after a load, as either may come first. */
    void takeOwnWritesIfPrimary(Workspace workspace) {
        if (!server.store().isReplica() && !server.store().isLoading()) {
            AppendOnly.of(server).takeOwnWrites(workspace);
        }
    }

    /**
     * Exclusively, for a primary that turns replica inside a transaction. The writes that follow there must be in its stream,
     * or its offset would pass for that of data without them. It calls its new primary only afterwards.
     */
    void recordRestOfTransaction() {
        setRecording(true);
        replication.host.exclusively(() -> {
            Uplink uplink = replication.replicator.uplink();
            if (uplink != null) {
                setRecording(false);
                replication.host.execute(uplink::tick);
            }
        });
    }

    boolean isRecording() {
        return feed.takesEffects();
    }

    void askForAcknowledgements() {
        if (!replication.replicator.downlinks.all().isEmpty()) {
            emit("REPLCONF", "GETACK", "*");
        }
    }

    /** With the writes of this turn, which the history does not have yet. */
    long offset() {
        return feed.takesEffects() ? feed.position() : replication.replicator.history.offset();
    }

    /** The database that the stream has selected at its present offset. */
    int selectedDatabase() {
        return feed.takesEffects() ? Math.max(0, feed.database()) : replication.replicator.history.database();
    }

    @Override
    public boolean isReady() {
        return started && !server.store().isLoading() && !isRecording();
    }

    @Override
    public void setPrimary(@Nullable Address address) {
        boolean replica = address != null;
        if (holder != null && replica != server.store().isReplica()) {
            localDeadlines.clear(holder);
            if (replica) {
                releaseWaiters(holder.blocking());
            }
        }
        server.store().setReplica(replica);
        if (holder != null) {
            takeOwnWritesIfPrimary(holder);
        }
        MemoryLimit.of(server).setReplica(replica);
        replication.gates.setReplica(replica);
        List<String> setting = address == null ? List.of() : List.of(address.host(), Integer.toString(address.port()));
        if (!server.isCluster()) { // A node's own file says whom it follows.
            server.config().put(Settings.REPLICATION.replicaof, setting);
        }
    }

    @Override
    public void setRecording(boolean on) {
        if (on) {
            feed.open(this, replication.replicator.history.offset());
        } else {
            feed.close();
        }
    }

    @Override
    public void holdWrites(boolean on) {
        server.pause().holdWrites(this, on);
    }

    @Override
    public boolean isPaused() {
        return server.pause().isActive();
    }

    @Override
    public void emit(String... words) {
        if (feed.takesEffects()) {
            feed.appendRaw(Slice.of(Requests.of(words)));
            feed.drain();
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public Job save(Payload payload, SaveListener listener) {
        Snapshot snapshot = new Snapshot(server.config().scratchDirectory().resolve("sync"))
                .streamedTo(payload.asChannel())
                .atCut((workspace, _) -> replication.exclusively(workspace, () -> {
                    feed.forgetDatabase();
                    listener.cut();
                }));
        snapshot.result().whenComplete((_, failure) -> {
            if (failure == null) {
                payload.finish();
            }
            replication.host.execute(failure == null ? listener::saved : () -> listener.failed(failure.toString()));
        });
        Snapshots.of(server).take(snapshot);
        return snapshot::cancel;
    }

    @Override
    public Job load(Payload payload, boolean related, LoadListener listener) {
        lastReplacement =
                new Replacement(replication, syncAllocator, payload, related, listener).startAfter(lastReplacement);
        return lastReplacement;
    }

    @Override
    public Applier apply(Attempt attempt, Inflow inflow, Wire wire) {
        primary = new PrimaryClient(replication, attempt, inflow, wire);
        return primary;
    }

    @Override
    public OptionalLong syncedOffset() {
        return primary == null ? OptionalLong.empty() : primary.syncedOffset();
    }

    @Override
    public void replicasChanged() {
        replication.gates.setLags(replication.replicator.downlinks);
        server.waiters().reconsider(server);
    }

    @Override
    public void accept(byte[] bytes, int length) {
        replication.replicator.history.record(ByteBuffer.wrap(bytes, 0, length));
    }

    @Override
    public void caughtUp(long position) {
        replication.replicator.spread();
    }

    private void releaseWaiters(Blocking blocking) {
        for (Client client : server.clients().all()) {
            blocking.dismiss(client, DEMOTED);
        }
    }
}
