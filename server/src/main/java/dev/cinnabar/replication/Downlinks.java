package dev.cinnabar.replication;

import dev.cinnabar.config.Settings;
import dev.cinnabar.stats.Counter;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A server's replicas, and the snapshots that they share. One snapshot is taken at a time. */
final class Downlinks {
    private final Host host;
    private final Dataset dataset;
    private final History history;
    private final List<Downlink> all = new CopyOnWriteArrayList<>();
    private @Nullable FullSync running;
    private long emptySinceMillis;

    Downlinks(Host host, Dataset dataset, History history) {
        this.host = host;
        this.dataset = dataset;
        this.history = history;
        noteActivity();
    }

    List<Downlink> all() {
        return Collections.unmodifiableList(all);
    }

    int countOnline(Predicate<Downlink> condition) {
        int count = 0;
        for (Downlink replica : all) {
            count += replica.isOnline() && condition.test(replica) ? 1 : 0;
        }
        return count;
    }

    /** How long there has been none. */
    long emptyMillis() {
        return all.isEmpty() ? host.nowMillis() - emptySinceMillis : 0;
    }

    void noteActivity() {
        emptySinceMillis = host.nowMillis();
    }

    void resume(Downlink replica, long offset) {
        host.count(Counter.SYNC_PARTIAL_OK, 1);
        host.notice("Partial resynchronization request from %s accepted. Sending %d bytes of backlog."
                .formatted(replica.address(), history.offset() - offset));
        all.add(replica);
        replica.resumeFrom(offset);
    }

    void syncInFull(Downlink replica) {
        host.count(Counter.SYNC_FULL, 1);
        all.add(replica);
        if (running != null && running.isKeptWhole()) {
            replica.startFullSync(running.payload, running.offset);
        }
        startSnapshotIfDue();
    }

    /** Any thread may call it, with no turn from the {@link Host}. */
    void wakeAll() {
        for (Downlink replica : all) {
            replica.outlet.wake();
        }
    }

    void tick() {
        for (Downlink replica : all) {
            String problem = replica.tick();
            if (problem != null) {
                drop(replica, problem);
            }
        }
        startSnapshotIfDue();
    }

    void drop(Downlink replica, String reason) {
        if (all.contains(replica)) {
            host.warn("Disconnecting replica " + replica.address() + ", because " + reason);
            replica.outlet.close();
            remove(replica);
        }
    }

    void dropAll() {
        for (Downlink replica : all) {
            replica.outlet.close();
            remove(replica);
        }
    }

    /** For a replica whose connection has ended. */
    void remove(Downlink replica) {
        if (!all.remove(replica)) {
            return;
        }
        host.notice("Connection with replica " + replica.address() + " lost.");
        replica.release();
        dataset.replicasChanged();
        noteActivity();
        if (running != null && !running.isWanted()) {
            running.job.cancel();
            running = null;
        }
    }

    private List<Downlink> waiting() {
        return all.stream()
                .filter(replica -> replica.state() == Downlink.State.WAITING)
                .toList();
    }

    /** Nobody can join a streamed snapshot once it has begun, so that waits a while for others. */
    private void startSnapshotIfDue() {
        List<Downlink> waiting = waiting();
        if (running != null || waiting.isEmpty()) {
            return;
        }
        int enough = host.config().get(Settings.REPLICATION.disklessSyncMaxReplicas);
        if (!waiting.stream().allMatch(Downlink::takesStreamedSnapshot)
                || (enough > 0 && waiting.size() >= enough)
                || waiting.getFirst().waitedMillis() / 1000
                        >= host.config().get(Settings.REPLICATION.disklessSyncDelay)) {
            host.notice("Starting a snapshot for SYNC");
            running = new FullSync();
        }
    }

    private final class FullSync implements Dataset.SaveListener {
        private static final long NOT_CUT = -1;

        final Payload payload = new Payload(host.newSpool(0), () -> {});
        final Dataset.Job job = dataset.save(payload, this);
        long offset = NOT_CUT;

        boolean isWanted() {
            return offset == NOT_CUT ? !waiting().isEmpty() : !members().isEmpty();
        }

        /** Whether a member has yet to read its first byte, and the first byte of the stream after it. */
        boolean isKeptWhole() {
            return members().stream().anyMatch(replica -> replica.state() == Downlink.State.SAVING);
        }

        @Override
        public void cut() {
            if (equals(running)) {
                offset = history.offset();
                waiting().forEach(replica -> replica.startFullSync(payload, offset));
            }
        }

        @Override
        public void saved() {
            if (equals(running)) {
                running = null;
                startSnapshotIfDue();
            }
        }

        @Override
        public void failed(String reason) {
            if (equals(running)) {
                running = null;
                (offset == NOT_CUT ? waiting() : members())
                        .forEach(replica -> drop(replica, "its snapshot failed: " + reason));
            }
        }

        private List<Downlink> members() {
            return all.stream().filter(replica -> replica.isFedBy(payload)).toList();
        }
    }
}
