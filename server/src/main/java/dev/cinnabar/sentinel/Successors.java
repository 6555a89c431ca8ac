package dev.cinnabar.sentinel;

import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The choice of the replica to promote. */
final class Successors {
    private static final int PINGS_OF_VALIDITY = 5;
    private static final int REPORTS_OF_VALIDITY = 3;

    /** A replica that lost the primary this many times {@code down-after-milliseconds} before it failed is too stale. */
    private static final int MOST_STALENESS = 10;

    /** The offset of a server that acts as a primary may count writes of its own, so such a one comes after the others. */
    private static final Comparator<Report> BEST_FIRST = Comparator.comparingLong(Report::priority)
            .thenComparing(report -> !report.isReplica())
            .thenComparing(Report::offset, Comparator.reverseOrder())
            .thenComparing(Report::runId, String.CASE_INSENSITIVE_ORDER);

    private Successors() {}

    static @Nullable Member best(Group group) {
        return best(group.replicas.stream());
    }

    /** For SENTINEL FAILOVER. While the primary serves, only a replica that is linked to it can catch up. */
    static @Nullable Member forRequest(Group group) {
        Member primary = group.primary();
        return Handover.isPossible(primary)
                ? best(group.replicas.stream().filter(replica -> replica.follows(primary) && replica.report.linked()))
                : best(group);
    }

    private static @Nullable Member best(Stream<Member> replicas) {
        return replicas.filter(Successors::isFit)
                .min(Comparator.comparing(replica -> replica.report, BEST_FIRST))
                .orElse(null);
    }

    private static boolean isFit(Member replica) {
        Sentinel sentinel = replica.sentinel;
        Clock clock = sentinel.clock;
        Member primary = replica.group.primary();
        long pingValidity = PINGS_OF_VALIDITY * sentinel.period(Option.PING_PERIOD);
        long reportValidity =
                primary.isDown() ? pingValidity : REPORTS_OF_VALIDITY * sentinel.period(Option.INFO_PERIOD);
        return replica.isReachable()
                && replica.report.priority() != 0
                && clock.since(replica.pulse().answeredWellAt) <= pingValidity
                && clock.since(replica.reportedAt) <= reportValidity
                && replica.report.linkDownMillis() <= outage(primary) + MOST_STALENESS * replica.group.downAfter();
    }

    /** A primary that has turned replica stopped serving long before it counted as down. */
    private static long outage(Member primary) {
        long asReplica = primary.report.isReplica() ? primary.clock.since(primary.roleChangedAt) : 0;
        return Math.max(asReplica, primary.clock.age(primary.downSince));
    }
}
