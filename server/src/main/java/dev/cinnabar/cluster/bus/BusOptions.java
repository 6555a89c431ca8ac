package dev.cinnabar.cluster.bus;

/**
 * The settings that the bus goes by.
 *
 * @param announced this node's ports, and its IP address if that is not to be learnt from other nodes
 * @param tls whether nodes talk TLS to each other
 * @param pingMillis how long after a member's last answer it is pinged again
 * @param oldestDataMillis a replica that lost its primary longer ago than this does not stand for election
 * @param migrationBarrier the number of working replicas that a primary keeps when one moves to another
 * @param linkLimitBytes a link with more than this unsent is closed; 0 for no limit
 */
public record BusOptions(
        Contact announced,
        String hostname,
        String humanName,
        boolean tls,
        long timeoutMillis,
        long pingMillis,
        long oldestDataMillis,
        boolean refusesFailover,
        boolean allowsReplicaMigration,
        long migrationBarrier,
        boolean requiresFullCoverage,
        long linkLimitBytes) {
    /** The bus listens this far above the clients' port, unless told otherwise. */
    public static final int BUS_PORT_OFFSET = 10_000;
}
