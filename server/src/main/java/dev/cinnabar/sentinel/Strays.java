package dev.cinnabar.sentinel;

/** Brings back a replica that acts as a primary, as an old primary does on its return, or that follows another server. */
final class Strays {
    /** A newer view, in which the stray is right and we are wrong, is given this many periods of greeting to arrive. */
    private static final int PERIODS_FOR_NEWS = 4;

    private Strays() {}

    /** Called with a fresh report, and only while no failover of ours runs. */
    static void correct(Member replica) {
        Group group = replica.group;
        Member primary = group.primary();
        if (replica.follows(primary) || !isSound(primary)) {
            return;
        }
        if (!replica.report.isReplica()) {
            long patience = PERIODS_FOR_NEWS * group.sentinel.period(Option.PUBLISH_PERIOD);
            correct(replica, replica.roleChangedAt, patience, "+convert-to-slave");
        } else { // A leader may still be working through the replicas.
            correct(replica, replica.sourceChangedAt, group.failoverTimeout(), "+fix-slave-config");
        }
    }

    private static void correct(Member replica, long strayedAt, long patience, String event) {
        long steadySince = Math.max(strayedAt, Math.max(replica.judgementChangedAt, replica.repointedAt));
        if (!replica.isDown()
                && replica.clock.since(steadySince) > patience
                && replica.follow(replica.group.primary())) {
            replica.note(event);
        }
    }

    private static boolean isSound(Member primary) {
        return !primary.isDown()
                && !primary.report.isReplica()
                && primary.clock.since(primary.reportedAt) < 2 * primary.sentinel.period(Option.INFO_PERIOD);
    }
}
