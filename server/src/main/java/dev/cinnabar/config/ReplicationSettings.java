package dev.cinnabar.config;

import static dev.cinnabar.config.Setting.Mark.HIDDEN;
import static dev.cinnabar.config.Setting.Mark.IMMUTABLE;
import static dev.cinnabar.config.Setting.Mark.SENSITIVE;
import static dev.cinnabar.config.Types.TEXT;
import static dev.cinnabar.config.Types.YES_NO;
import static dev.cinnabar.config.Types.integer;
import static dev.cinnabar.config.Types.longInteger;
import static dev.cinnabar.config.Types.oneOf;
import static dev.cinnabar.config.Types.size;
import static dev.cinnabar.config.Types.words;

import java.util.List;

/** The settings of replication, which are reached through {@link Settings#REPLICATION}. */
public final class ReplicationSettings {
    public final Setting<List<String>> replicaof;
    public final Setting<String> masterauth;
    public final Setting<String> masteruser;
    public final Setting<Boolean> readOnly;
    public final Setting<Boolean> serveStaleData;
    public final Setting<Integer> priority;
    public final Setting<Boolean> announced;
    public final Setting<String> announceIp;
    public final Setting<Integer> announcePort;
    public final Setting<Long> fullSyncBufferLimit;
    public final Setting<Boolean> ignoreDiskWriteErrors;
    public final Setting<String> errorBehavior;
    public final Setting<Long> backlogSize;
    public final Setting<Long> backlogTtl;
    public final Setting<Long> spillLimit;
    public final Setting<Boolean> disklessSync;
    public final Setting<Integer> disklessSyncDelay;
    public final Setting<Integer> disklessSyncMaxReplicas;
    public final Setting<Boolean> disableTcpNodelay;
    public final Setting<Integer> pingPeriod;
    public final Setting<Integer> timeout;
    public final Setting<Integer> minReplicas;
    public final Setting<Integer> minReplicasMaxLag;
    public final Setting<Integer> shutdownTimeout;
    public final Setting<Boolean> unlinkDiscarded;

    ReplicationSettings(Catalog catalog) {
        replicaof = catalog.working(
                "replicaof slaveof",
                words("host and port", ReplicationSettings::checkPrimary),
                List.of(),
                "The primary to follow from the start. REPLICAOF changes it.",
                IMMUTABLE);
        masterauth =
                catalog.working("masterauth", TEXT, "", "The password that a replica gives its primary.", SENSITIVE);
        masteruser = catalog.working(
                "masteruser", TEXT, "", "The user that a replica logs in as; empty for the default user.", SENSITIVE);
        readOnly = catalog.working(
                "replica-read-only slave-read-only",
                YES_NO,
                true,
                "Whether a replica refuses writes from its own clients.");
        serveStaleData = catalog.working(
                "replica-serve-stale-data slave-serve-stale-data",
                YES_NO,
                true,
                "Whether a replica answers while its link is down.");
        priority = catalog.working(
                "replica-priority slave-priority",
                integer(0),
                100,
                "Sentinel promotes the replica with the lowest number, and never one with 0.");
        announced =
                catalog.working("replica-announced", YES_NO, true, "Whether Sentinel tells clients of this replica.");
        announceIp = catalog.working(
                "replica-announce-ip slave-announce-ip",
                TEXT,
                "",
                "The address that a replica gives as its own; empty for its connection's.");
        announcePort = catalog.working(
                "replica-announce-port slave-announce-port",
                integer(0, 65535),
                0,
                "The port that a replica gives as its own; 0 for the one that it listens on.");
        fullSyncBufferLimit = catalog.working(
                "replica-full-sync-buffer-limit",
                size(0),
                0L,
                "How much of the stream a loading replica keeps in memory; 0 for the hard output limit of replicas.");
        ignoreDiskWriteErrors = catalog.working(
                "replica-ignore-disk-write-errors",
                YES_NO,
                false,
                "Whether a replica goes on applying writes that it cannot store, instead of waiting for its disk.");
        errorBehavior = catalog.working(
                "propagation-error-behavior",
                oneOf("ignore", "panic", "panic-on-replicas"),
                "ignore",
                "Whether a replica stops when one of its primary's commands fails.");
        backlogSize = catalog.working(
                "repl-backlog-size", size(1), 1L << 20, "How much of the stream is kept for replicas that reconnect.");
        backlogTtl = catalog.working(
                "repl-backlog-ttl",
                longInteger(0),
                3600L,
                "Seconds without a replica after which a primary frees its backlog; 0 means never.");
        spillLimit = catalog.working(
                "repl-spill-limit",
                size(0),
                4L << 30,
                "How much of the stream may wait on disk for slow replicas. Redis has no such setting.");
        disklessSync = catalog.working(
                "repl-diskless-sync", YES_NO, true, "Whether a snapshot is sent while it is still being taken.");
        disklessSyncDelay = catalog.working(
                "repl-diskless-sync-delay",
                integer(0),
                5,
                "Seconds to wait for more replicas before such a snapshot starts.");
        disklessSyncMaxReplicas = catalog.working(
                "repl-diskless-sync-max-replicas",
                integer(0),
                0,
                "The number of waiting replicas that ends that delay; 0 for none.");
        disableTcpNodelay = catalog.working(
                "repl-disable-tcp-nodelay",
                YES_NO,
                false,
                "Whether the system may gather the stream into fewer packets.");
        pingPeriod = catalog.working(
                "repl-ping-replica-period repl-ping-slave-period",
                integer(1),
                10,
                "Seconds between a primary's pings.");
        timeout = catalog.working(
                "repl-timeout", integer(1), 60, "Seconds of silence after which either end closes a link.");
        minReplicas = catalog.working(
                "min-replicas-to-write min-slaves-to-write",
                integer(0),
                0,
                "A primary with fewer good replicas refuses writes.");
        minReplicasMaxLag = catalog.working(
                "min-replicas-max-lag min-slaves-max-lag",
                integer(0),
                10,
                "A replica is good if it has answered within this many seconds; 0 turns the check off.");
        shutdownTimeout = catalog.working(
                "shutdown-timeout",
                integer(0),
                10,
                "Seconds for which a stopping primary waits for replicas to catch up.");
        unlinkDiscarded = catalog.working(
                "lazyfree-lazy-server-del",
                YES_NO,
                false,
                "Whether a key that SPOP or RESTORE deletes is logged as UNLINK instead of DEL.");
        declareMeaningless(catalog);
    }

    private static void declareMeaningless(Catalog catalog) {
        catalog.meaningless(
                        "A replica always checks a whole snapshot before it drops its data, and keeps no file of it.")
                .add("repl-diskless-load", oneOf("disabled", "on-empty-db", "swapdb", "flushdb"), "disabled")
                .add("replica-lazy-flush slave-lazy-flush", YES_NO, false);
        catalog.meaningless("A full sync uses one connection, and the writes that follow it wait on disk.")
                .add("repl-rdb-channel", YES_NO, true, HIDDEN);
    }

    private static List<String> checkPrimary(List<String> words) {
        if (words.equals(List.of("")) || String.join(" ", words).equalsIgnoreCase("no one")) {
            return List.of();
        }
        if (!words.isEmpty() && words.size() != 2) {
            throw new ConfigException("wrong number of arguments");
        }
        if (!words.isEmpty() && !(words.get(1).matches("\\d{1,5}") && Integer.parseInt(words.get(1)) <= 65535)) {
            throw new ConfigException("Invalid master port");
        }
        return List.copyOf(words);
    }
}
