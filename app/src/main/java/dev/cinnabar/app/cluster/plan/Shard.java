package dev.cinnabar.app.cluster.plan;

import java.util.List;

/** A primary, with its slots, and its replicas. */
public record Shard(Member primary, List<Member> replicas) {
    /** Whether one host's failure could take the primary together with a replica. */
    public boolean sharesHost() {
        return replicas.stream().anyMatch(replica -> onSameHost(primary, replica));
    }

    static boolean onSameHost(Member one, Member other) {
        return one.address().host().equals(other.address().host());
    }
}
