package dev.cinnabar.cluster.bus;

/**
 * Whether this node may serve keys: all slots must be served, and it must reach most voters. A primary that has just started,
 * or rejoined the majority, also waits a little, in case it has been replaced.
 */
final class Availability {
    private static final long START_DELAY_MILLIS = 2000;
    private static final long LEAST_REJOIN_MILLIS = 500;
    private static final long MOST_REJOIN_MILLIS = 5000;

    private final Host host;
    private final Topology topology;
    private long primaryWaitsUntil;
    private boolean up;
    private boolean reachesMost;
    private boolean covered;
    private boolean inMinority;
    private long judgedVersion = -1;

    Availability(Host host, Topology topology) {
        this.host = host;
        this.topology = topology;
        primaryWaitsUntil = topology.members().size() > 1 ? host.now() + START_DELAY_MILLIS : 0;
    }

    boolean isUp() {
        return up;
    }

    /** Returns whether the answer has changed. */
    boolean update() {
        if (judgedVersion != topology.version()) {
            judge();
        }
        long now = host.now();
        if (inMinority) {
            long delay = Math.clamp(host.options().timeoutMillis(), LEAST_REJOIN_MILLIS, MOST_REJOIN_MILLIS);
            primaryWaitsUntil = Math.max(primaryWaitsUntil, now + delay);
        }
        boolean was = up;
        boolean sound = reachesMost && (covered || !host.options().requiresFullCoverage());
        up = sound && (was || topology.myself().isReplica || now >= primaryWaitsUntil);
        if (up != was) {
            host.log("Cluster state changed: " + (up ? "ok" : "fail"));
        }
        return up != was;
    }

    private void judge() {
        judgedVersion = topology.version();
        int reachable = topology.voterCount();
        covered = topology.assignedSlots() == SlotSet.SLOTS;
        for (Member member : topology.unwell()) {
            if (member.isVoter()) {
                reachable--;
                covered &= member.health != Member.Health.FAILED;
            }
        }
        reachesMost = reachable >= topology.quorum();
        inMinority = topology.voterCount() > 0 && !reachesMost;
    }
}
