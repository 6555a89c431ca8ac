package dev.cinnabar.replication;

import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What INFO says of replication. */
final class ReplicationFigures {
    private final Replication replication;
    private final Replicator replicator;
    private final History history;
    private final Config config;
    private final Fields fields;

    private ReplicationFigures(Replication replication, Fields fields) {
        this.replication = replication;
        this.fields = fields;
        replicator = replication.replicator;
        history = replicator.history;
        config = replication.server.config();
    }

    static void declare(Declarations all) {
        add(all, InfoSection.REPLICATION, ReplicationFigures::replication);
        add(all, InfoSection.MEMORY, ReplicationFigures::memory);
        all.info(
                InfoSection.STATS,
                (server, fields) -> fields.put(
                        "slave_expires_tracked_keys", LocalDeadlines.of(server).count()));
    }

    private static void add(Declarations all, InfoSection section, Consumer<ReplicationFigures> part) {
        all.info(section, (server, fields) -> {
            Replication replication = Replication.of(server);
            replication.turn(() -> part.accept(new ReplicationFigures(replication, fields)));
        });
    }

    private void replication() {
        long offset = replication.dataset.offset();
        Uplink uplink = replicator.uplink();
        fields.put("role", uplink == null ? "master" : "slave");
        if (uplink != null) {
            link(uplink, offset);
            outages(uplink);
            fields.put("slave_priority", config.get(Settings.REPLICATION.priority));
            flag("slave_read_only", config.get(Settings.REPLICATION.readOnly));
            flag("replica_announced", config.get(Settings.REPLICATION.announced));
        }
        replicas();
        fields.put(
                "master_failover_state",
                replicator.failover.state().name().toLowerCase(Locale.ROOT).replace('_', '-'));
        fields.put("master_replid", history.id());
        fields.put("master_replid2", history.previousId());
        fields.put("master_repl_offset", offset);
        fields.put("second_repl_offset", history.previousEnd() < 0 ? -1 : history.previousEnd() + 1);
        flag("repl_backlog_active", history.hasBacklog());
        fields.put("repl_backlog_size", history.size());
        fields.put("repl_backlog_first_byte_offset", history.hasBacklog() ? history.start() + 1 : 0);
        fields.put("repl_backlog_histlen", history.hasBacklog() ? Math.max(0, offset - history.start()) : 0);
        fields.put(
                "repl_spilled_bytes", history.hasBacklog() ? history.backlog().diskBytes() : 0);
    }

    private void link(Uplink uplink, long offset) {
        Attempt attempt = uplink.attempt();
        Download download = download();
        fields.put("master_host", uplink.primary().host());
        fields.put("master_port", uplink.primary().port());
        fields.put("master_link_status", uplink.isUp() ? "up" : "down");
        fields.put("master_last_io_seconds_ago", attempt != null && attempt.isUp() ? attempt.silentSeconds() : -1);
        flag("master_sync_in_progress", download != null);
        fields.put(
                "slave_read_repl_offset",
                history.hasBacklog() ? history.backlog().end() : offset);
        fields.put("slave_repl_offset", offset);
        fields.put("replica_full_sync_buffer_size", fullSyncBufferBytes());
        if (attempt != null && download != null) {
            long total = Math.max(0, download.totalBytes());
            long received = download.receivedBytes();
            fields.put("master_sync_total_bytes", total);
            fields.put("master_sync_read_bytes", received);
            fields.put("master_sync_left_bytes", total - received);
            fields.put(
                    "master_sync_perc",
                    String.format(Locale.ROOT, "%.2f", total == 0 ? 0 : 100.0 * (double) received / (double) total));
            fields.put("master_sync_last_io_seconds_ago", attempt.silentSeconds());
        }
    }

    private void outages(Uplink uplink) {
        fields.put("master_current_sync_attempts", uplink.currentAttempts());
        fields.put("master_total_sync_attempts", uplink.totalAttempts());
        fields.put("master_link_" + (uplink.isUp() ? "up" : "down") + "_since_seconds", uplink.secondsSinceChange());
        fields.put("total_disconnect_time_sec", uplink.totalDownSeconds());
    }

    private void replicas() {
        fields.put("connected_slaves", replicator.downlinks.all().size());
        if (replication.gates.needsReplicas()) {
            fields.put("min_slaves_good_slaves", replication.gates.goodReplicas());
        }
        int index = 0;
        for (Downlink replica : replicator.downlinks.all()) {
            String state = switch (replica.state()) {
                case WAITING, SAVING -> "wait_bgsave";
                case SENDING -> "send_bulk";
                case SENT, ONLINE -> "online";
            };
            fields.put(
                    "slave" + index++,
                    "ip=" + replica.address().host() + ",port="
                            + replica.address().port() + ",state=" + state + ",offset="
                            + Math.max(0, replica.acknowledged()) + ",lag=" + replica.lagSeconds());
        }
    }

    /** As in Redis, what is kept beyond the backlog's size counts against the replicas. */
    private void memory() {
        long total = history.hasBacklog() ? history.backlog().memoryBytes() : 0;
        long forReplicas = replicator.downlinks.all().isEmpty() ? 0 : Math.max(0, total - history.size());
        fields.put("mem_replication_backlog", total - forReplicas);
        fields.put("mem_total_replication_buffers", total + fullSyncBufferBytes());
        fields.put("mem_replica_full_sync_buffer", fullSyncBufferBytes());
        fields.put("mem_clients_slaves", forReplicas);
    }

    private long fullSyncBufferBytes() {
        Download download = download();
        return download == null ? 0 : download.stream().memoryBytes();
    }

    private @Nullable Download download() {
        Attempt attempt = replicator.attempt();
        return attempt == null ? null : attempt.download();
    }

    private void flag(String name, boolean on) {
        fields.put(name, on ? 1 : 0);
    }
}
