package dev.cinnabar.config;

import static dev.cinnabar.config.Setting.Mark.HIDDEN;
import static dev.cinnabar.config.Setting.Mark.IMMUTABLE;
import static dev.cinnabar.config.Types.TEXT;
import static dev.cinnabar.config.Types.YES_NO;
import static dev.cinnabar.config.Types.integer;
import static dev.cinnabar.config.Types.longInteger;
import static dev.cinnabar.config.Types.matching;
import static dev.cinnabar.config.Types.oneOf;
import static dev.cinnabar.config.Types.size;

import java.util.List;

/** The {@code cluster-*} settings, which are reached through {@link Settings#CLUSTER}. */
public final class ClusterSettings {
    private static final String HOST_RULE = "Hostnames may only contain alphanumeric characters, hyphens or dots";

    public final Setting<Boolean> enabled;
    public final Setting<String> configFile;
    public final Setting<Integer> port;
    public final Setting<Long> nodeTimeout;
    public final Setting<Long> pingInterval;
    public final Setting<Long> linkLimit;
    public final Setting<Boolean> requireFullCoverage;
    public final Setting<Boolean> readsWhenDown;
    public final Setting<Boolean> shardMessagesWhenDown;
    public final Setting<Boolean> noFailover;
    public final Setting<Integer> validityFactor;
    public final Setting<Boolean> allowReplicaMigration;
    public final Setting<Integer> migrationBarrier;
    public final Setting<String> announceIp;
    public final Setting<Integer> announcePort;
    public final Setting<Integer> announceTlsPort;
    public final Setting<Integer> announceBusPort;
    public final Setting<String> hostname;
    public final Setting<String> humanName;
    public final Setting<String> endpointType;
    public final Setting<Long> moveLag;
    public final Setting<Long> movePauseTimeout;
    public final Setting<Long> moveDrainTimeout;
    public final Setting<Integer> movesRemembered;

    public final Setting<List<String>> slotStats;

    ClusterSettings(Catalog catalog) {
        ValueType<Integer> anyPort = integer(0, 65535);
        enabled = catalog.working(
                "cluster-enabled", YES_NO, false, "Whether the server is a node of a cluster.", IMMUTABLE);
        configFile = catalog.working(
                "cluster-config-file",
                TEXT,
                "nodes.conf",
                "The file in which the node remembers the cluster.",
                IMMUTABLE);
        port = catalog.working(
                "cluster-port", anyPort, 0, "The port of the bus; 0 for the clients' port plus 10,000.", IMMUTABLE);
        nodeTimeout = catalog.working(
                "cluster-node-timeout",
                longInteger(0),
                15_000L,
                "Milliseconds of silence after which a node is suspected.");
        pingInterval = catalog.working(
                "cluster-ping-interval",
                longInteger(0),
                0L,
                "Milliseconds between pings; 0 for half the timeout.",
                HIDDEN);
        linkLimit = catalog.working(
                "cluster-link-sendbuf-limit",
                size(0),
                0L,
                "A link of the bus with more unsent is closed; 0 leaves it to the timeout.");
        requireFullCoverage = catalog.working(
                "cluster-require-full-coverage",
                YES_NO,
                true,
                "Whether the cluster is down while any slot is not served.");
        readsWhenDown = catalog.working(
                "cluster-allow-reads-when-down", YES_NO, false, "Whether reads go on while the cluster is down.");
        shardMessagesWhenDown = catalog.working(
                "cluster-allow-pubsubshard-when-down",
                YES_NO,
                true,
                "Whether shard channels go on while the cluster is down.");
        noFailover = catalog.working(
                "cluster-replica-no-failover cluster-slave-no-failover",
                YES_NO,
                false,
                "Whether this replica stands for election only when told to.");
        validityFactor = catalog.working(
                "cluster-replica-validity-factor cluster-slave-validity-factor",
                integer(0),
                10,
                "A replica that has been cut off for more timeouts does not stand; 0 for no limit.");
        allowReplicaMigration = catalog.working(
                "cluster-allow-replica-migration",
                YES_NO,
                true,
                "Whether a spare replica, or a primary left with no slots, moves to another primary.");
        migrationBarrier = catalog.working(
                "cluster-migration-barrier",
                integer(0),
                1,
                "The working replicas that a primary keeps when one moves.");
        announceIp = catalog.working(
                "cluster-announce-ip",
                matching("[A-Za-z0-9.:-]{0,45}", HOST_RULE),
                "",
                "The address that others use, if not the one they see.");
        announcePort = catalog.working("cluster-announce-port", anyPort, 0, "The same for `port`.");
        announceTlsPort = catalog.working("cluster-announce-tls-port", anyPort, 0, "The same for `tls-port`.");
        announceBusPort = catalog.working("cluster-announce-bus-port", anyPort, 0, "The same for the bus.");
        hostname =
                catalog.working("cluster-announce-hostname", Types.hostName(HOST_RULE), "", "A host name for clients.");
        humanName = catalog.working(
                "cluster-announce-human-nodename",
                matching("[A-Za-z0-9._:/+-]*", "Announced human node name contained invalid character"),
                "",
                "A name for the node in logs.");
        endpointType = catalog.working(
                "cluster-preferred-endpoint-type",
                oneOf("ip", "hostname", "unknown-endpoint"),
                "ip",
                "How redirections and CLUSTER SLOTS name a node.");
        moveLag = catalog.working(
                "cluster-slot-migration-handoff-max-lag-bytes",
                size(0),
                1L << 20,
                "How close the receiver of slots must be before their source pauses writes to hand them over.");
        movePauseTimeout = catalog.working(
                "cluster-slot-migration-write-pause-timeout",
                longInteger(0),
                10_000L,
                "Milliseconds after which that pause ends, and the move fails.");
        moveDrainTimeout = catalog.working(
                "cluster-slot-migration-sync-buffer-drain-timeout",
                longInteger(0),
                60_000L,
                "Milliseconds that the receiver has, after the snapshot, to come that close.",
                HIDDEN);
        movesRemembered = catalog.working(
                "cluster-slot-migration-max-archived-tasks",
                integer(1),
                32,
                "How many finished moves CLUSTER MIGRATION STATUS shows.",
                HIDDEN);
        slotStats = catalog.working(
                "cluster-slot-stats-enabled",
                Types.words("no, yes, or any of cpu, net and mem", ClusterSettings::statKinds),
                List.of("no"),
                "What CLUSTER SLOT-STATS shows beside key counts. With `cpu` or `net`, every command is timed.");
        catalog.meaningless("Commands are not sampled for whether they would work in a cluster.")
                .add("cluster-compatibility-sample-ratio", integer(0, 100), 0);
    }

    private static List<String> statKinds(List<String> words) {
        List<String> choices = List.of("no", "yes", "cpu", "net", "mem");
        List<String> kinds = words.stream().map(Types::lowerCase).distinct().toList();
        if (kinds.isEmpty() || !choices.containsAll(kinds)) {
            throw Types.noneOf(choices);
        }
        return kinds;
    }
}
