package dev.cinnabar.replication;

import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Address;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.stats.Counter;
import org.jspecify.annotations.Nullable;

/**
 * One server's part in replication: its role, and the state machines that go with it. Like them it does no I/O, and is
 * called as {@link Host} describes.
 *
 * <p>A primary records its own writes in the {@link History} while that has a backlog. A replica puts its primary's bytes
 * there unchanged. Either serves its {@link Downlinks} from it.
 */
final class Replicator {
    static final long TICK_MILLIS = 100;

    final Host host;
    final Dataset dataset;
    final History history;
    final Downlinks downlinks;
    final Failover failover;

    private @Nullable Uplink uplink;
    private long pingedMillis;

    /** The id of the stream that it last took over at a primary's request. */
    private String takenOverId = "";

    Replicator(Host host, Dataset dataset) {
        this.host = host;
        this.dataset = dataset;
        history = new History(host);
        downlinks = new Downlinks(host, dataset, history);
        failover = new Failover(this);
    }

    /** Null on a primary. */
    @Nullable
    Uplink uplink() {
        return uplink;
    }

    /** Null on a primary, and between a replica's attempts. */
    @Nullable
    Attempt attempt() {
        return uplink == null ? null : uplink.attempt();
    }

    boolean isReplica() {
        return uplink != null;
    }

    boolean isLinkUp() {
        return uplink != null && uplink.isUp();
    }

    /** Whether ticks would do nothing. */
    boolean isIdle() {
        return uplink == null && !history.hasBacklog();
    }

    /**
     * Exclusively: the data is that of a snapshot with this place in a stream. A primary may have written more than it saved,
     * so it goes on under a new id.
     */
    void restore(String id, long offset, int database) {
        history.adopt(id, host.newSpool(offset).open(offset, () -> {}), database);
        if (!isReplica()) {
            takeOver();
        }
    }

    /** Exclusively. Its own replicas stay, since the new primary may be able to continue their stream. */
    void follow(Address primary) {
        if (uplink == null) {
            dataset.setRecording(false);
        } else {
            uplink.close();
        }
        dataset.setPrimary(primary);
        uplink = new Uplink(this, primary);
    }

    /** Exclusively. */
    void promote() {
        if (uplink != null) {
            uplink.close();
            uplink = null;
            downlinks.dropAll(); // So that they learn the new id.
            dataset.setPrimary(null);
            takeOver();
        }
    }

    /** Exclusively: the first half of PSYNC with FAILOVER. */
    void takeOverFrom(String id) {
        if (!isReplica() && id.equalsIgnoreCase(takenOverId) && id.equalsIgnoreCase(history.previousId())) {
            return; // Its answer was lost. A refusal would make the old primary accept writes again.
        }
        if (!isReplica()) {
            throw new CommandException("ERR PSYNC FAILOVER can't be sent to a master.");
        }
        if (!id.equalsIgnoreCase(history.id())) {
            throw new CommandException("ERR PSYNC FAILOVER replid must match my replid.");
        }
        promote();
        takenOverId = id;
        host.notice("MASTER MODE enabled (failover request)");
    }

    /** Exclusively: takes on a replica that has the stream {@code id} up to the offset, or "?" if it has none. */
    Downlink serve(Downlink.Traits traits, Downlink.Outlet outlet, String id, long offset) {
        if (failover.isUnderWay()) {
            throw new CommandException("NOMASTERLINK Can't SYNC while failing over");
        }
        if (isReplica() && !isLinkUp()) {
            throw new CommandException("NOMASTERLINK Can't SYNC while not connected with my master");
        }
        if (downlinks.all().isEmpty()) {
            pingedMillis = host.nowMillis();
        }
        Downlink replica = new Downlink(host, history, traits, outlet);
        host.notice("Replica " + replica.address() + " asks for synchronization");
        String obstacle = history.obstacleTo(id, offset);
        if (obstacle == null) {
            downlinks.resume(replica, offset);
            return replica;
        }
        if (!id.startsWith("?")) {
            host.count(Counter.SYNC_PARTIAL_ERR, 1);
            host.notice("Partial resynchronization not accepted, because " + obstacle);
        }
        if (!history.hasBacklog()) {
            history.begin();
            dataset.setRecording(true);
        }
        downlinks.syncInFull(replica);
        return replica;
    }

    void acknowledge(Downlink replica, long offset, long syncedOffset) {
        replica.acknowledge(offset, syncedOffset);
        dataset.replicasChanged();
        failover.check();
    }

    /** The offset has grown. Any thread may call it, with no turn from the {@link Host}. */
    void spread() {
        history.trim();
        downlinks.wakeAll();
    }

    void tick() {
        history.trim();
        downlinks.tick();
        failover.check();
        if (uplink != null) {
            uplink.tick();
        } else if (isBacklogUnwanted()) {
            host.exclusively(this::freeUnwantedBacklog);
        } else {
            pingIfDue();
        }
    }

    /** For a server that stops. */
    void close() {
        if (uplink != null) {
            uplink.close();
        }
        downlinks.dropAll();
        dataset.setRecording(false);
        history.forget();
    }

    String[] psyncRequest() {
        if (!history.hasBacklog()) {
            return new String[] {"PSYNC", "?", "-1"};
        }
        String next = Long.toString(history.offset() + 1);
        return failover.state() == Failover.State.FAILOVER_IN_PROGRESS
                ? new String[] {"PSYNC", history.id(), next, "FAILOVER"}
                : new String[] {"PSYNC", history.id(), next};
    }

    private void takeOver() {
        history.branch(host.newId());
        downlinks.noteActivity();
        dataset.setRecording(history.hasBacklog());
    }

    /** A pause is usually for a change of roles, which needs a full sync if a ping reaches only some of the servers. */
    private void pingIfDue() {
        long period = host.config().get(Settings.REPLICATION.pingPeriod) * 1000L;
        if (dataset.isPaused()) {
            period = Math.max(period, host.config().get(Settings.REPLICATION.timeout) * 1000L / 2);
        }
        if (!downlinks.all().isEmpty() && !failover.isUnderWay() && host.nowMillis() - pingedMillis >= period) {
            pingedMillis = host.nowMillis();
            dataset.emit("ping");
        }
    }

    private boolean isBacklogUnwanted() {
        long seconds = host.config().get(Settings.REPLICATION.backlogTtl);
        return !isReplica()
                && !failover.isUnderWay()
                && history.hasBacklog()
                && seconds > 0
                && downlinks.emptyMillis() / 1000 >= seconds;
    }

    private void freeUnwantedBacklog() {
        if (isBacklogUnwanted()) {
            dataset.setRecording(false);
            history.forget();
            host.notice("Replication backlog freed, as there has been no replica for repl-backlog-ttl seconds.");
        }
    }
}
