package dev.cinnabar.cluster.bus;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Moves a spare replica to a primary that has lost all its own. Of the best-provided primaries' replicas, the least ID goes. */
final class ReplicaMigration {
    /** A failover looks the same for a moment. */
    private static final long PATIENCE_MILLIS = 5000;

    private final Host host;
    private final Topology topology;
    private final Claims claims;

    ReplicaMigration(Host host, Topology topology, Claims claims) {
        this.host = host;
        this.topology = topology;
        this.claims = claims;
    }

    /** Only while the cluster is up. */
    void tick() {
        Member primary = topology.myself().primary;
        BusOptions options = host.options();
        if (primary == null
                || !options.allowsReplicaMigration()
                || primary.workingReplicaCount() <= Math.max(1, options.migrationBarrier())) {
            return;
        }
        Member orphan = longOrphaned();
        if (orphan != null && isChosen(primary.workingReplicaCount())) {
            host.log("Migrating to orphaned master " + orphan);
            claims.follow(orphan);
        }
    }

    private @Nullable Member longOrphaned() {
        long now = host.now();
        Member found = null;
        for (Member member : topology.members()) {
            boolean orphaned = member.isVoter()
                    && member.deservesReplica
                    && member.health != Member.Health.FAILED
                    && member.workingReplicaCount() == 0;
            member.orphanedAt = !orphaned ? 0 : member.orphanedAt == 0 ? now : member.orphanedAt;
            if (found == null && orphaned && now - member.orphanedAt > PATIENCE_MILLIS) {
                found = member;
            }
        }
        return found;
    }

    private boolean isChosen(int siblings) {
        return topology.members().stream().allMatch(member -> member.workingReplicaCount() <= siblings)
                && topology.members().stream()
                        .filter(member -> member.workingReplicaCount() == siblings)
                        .flatMap(member -> member.replicas.stream())
                        .filter(replica -> replica.health == Member.Health.WELL)
                        .min(Comparator.comparing(Member::id))
                        .filter(topology::isMe)
                        .isPresent();
    }
}
