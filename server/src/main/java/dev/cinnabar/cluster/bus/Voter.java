package dev.cinnabar.cluster.bus;

import java.util.HashMap;
import java.util.Map;

/** A primary's part in elections. It votes once in an epoch, and its vote is on disk before it is sent. */
final class Voter {
    /** For so many timeouts after a vote, no other replica of the same primary gets one. */
    private static final int TIMEOUTS_OF_LOYALTY = 2;

    private record Vote(Member candidate, long castAt) {}

    private final Host host;
    private final Topology topology;
    private final Messenger messenger;
    private final Claims claims;
    private final Map<Member, Vote> byPrimary = new HashMap<>();

    Voter(Host host, Topology topology, Messenger messenger, Claims claims) {
        this.host = host;
        this.topology = topology;
        this.messenger = messenger;
        this.claims = claims;
    }

    void consider(Member candidate, Packet.Sender request, Link link) {
        Member primary = candidate.primary;
        boolean open =
                request.currentEpoch() == topology.currentEpoch && topology.lastVoteEpoch < topology.currentEpoch;
        if (!topology.myself().isVoter() || !open || primary == null || !primary.id.equals(request.primaryId())) {
            return;
        }
        long now = host.now();
        byPrimary
                .values()
                .removeIf(vote -> now - vote.castAt
                        >= TIMEOUTS_OF_LOYALTY * host.options().timeoutMillis());
        Vote recent = byPrimary.get(primary);
        if (primary.health != Member.Health.FAILED && !request.forced()) {
            host.log("Failover auth denied to " + candidate + ": its primary is up");
        } else if (recent != null && !recent.candidate.equals(candidate) && !request.forced()) {
            host.log("Failover auth denied to " + candidate + ": I have just voted for " + recent.candidate);
        } else if (claims.correct(link, request)) {
            host.log("Failover auth denied to " + candidate + ": it claims slots that have a later owner");
        } else {
            byPrimary.putIfAbsent(primary, new Vote(candidate, now));
            primary.challengedAt = now;
            topology.lastVoteEpoch = topology.currentEpoch;
            messenger.tell(candidate, PacketType.VOTE);
            host.log("Failover auth granted to " + candidate + " for epoch " + topology.currentEpoch);
        }
    }
}
