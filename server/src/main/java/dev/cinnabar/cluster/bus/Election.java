package dev.cinnabar.cluster.bus;

import java.util.HashSet;
import java.util.Set;

/**
 * A replica's bid to replace its primary, which needs the votes of most voters in one epoch.
 *
 * <p>Candidates go in an order that they can all work out, so the first need not wait at all. Replicas of one primary go by
 * their offsets and then their IDs. Those of different primaries would split the votes of an epoch, and go by the primaries'
 * IDs. A lost round is followed by another, after a pause that doubles.
 */
final class Election {
    private static final long MILLIS_PER_BETTER_REPLICA = 1000;
    private static final long MILLIS_PER_EARLIER_SHARD = 50;
    private static final long FIRST_ROUND_MILLIS = 250;
    private static final long LEAST_LONGEST_ROUND_MILLIS = 2000;
    private static final long NO_ROUND = -1;

    private final Host host;
    private final Topology topology;
    private final Messenger messenger;
    private final Set<Member> votes = new HashSet<>();

    private boolean standing;
    private boolean forced;
    private long standingSince;
    private long epoch = NO_ROUND;
    private long roundMillis;
    private long nextRoundAt;

    Election(Host host, Topology topology, Messenger messenger) {
        this.host = host;
        this.topology = topology;
        this.messenger = messenger;
    }

    /** @param ordered whether a manual failover is ready to go ahead */
    void step(boolean ordered) {
        Member primary = topology.myself().primary;
        if (primary == null || primary.slots.isEmpty() || !(ordered || mayReplace(primary))) {
            standing = false;
            return;
        }
        long now = host.now();
        if (!standing || ordered != forced) {
            standing = true;
            forced = ordered;
            standingSince = now;
            epoch = NO_ROUND;
            roundMillis = FIRST_ROUND_MILLIS;
            messenger.announce(primary.replicas);
        }
        if (epoch != NO_ROUND ? now >= nextRoundAt : (ordered || now >= standingSince + delayMillis(primary))) {
            startRound(primary);
        }
    }

    void count(Member voter, long voteEpoch) {
        if (!standing || voteEpoch != epoch || !voter.isVoter()) {
            return;
        }
        votes.add(voter);
        if (votes.size() >= topology.quorum()) {
            host.log("Failover election won: I'm the new master.");
            takeOver(epoch);
        }
    }

    /** Takes the primary's slots under this epoch, and tells everyone. */
    void takeOver(long newEpoch) {
        Member me = topology.myself();
        SlotSet slots = me.primaryOrSelf().slots;
        standing = false;
        me.configEpoch = Math.max(me.configEpoch, newEpoch);
        topology.lastVoteEpoch = Math.max(topology.lastVoteEpoch, newEpoch); // That epoch has had its winner.
        topology.makePrimary(me);
        topology.assign(slots, me);
        messenger.announce(topology.members());
    }

    private boolean mayReplace(Member primary) {
        return primary.health == Member.Health.FAILED
                && !host.options().refusesFailover()
                && host.millisSincePrimarySpoke() <= host.options().oldestDataMillis();
    }

    private long delayMillis(Member primary) {
        Member me = topology.myself();
        long offset = host.replicationOffset();
        long betterReplicas = primary.replicas.stream()
                .filter(other -> !other.equals(me) && !other.refusesFailover && other.health == Member.Health.WELL)
                .filter(other -> other.replicationOffset > offset
                        || (other.replicationOffset == offset && other.id.compareTo(me.id) < 0))
                .count();
        long earlierShards = topology.unwell().stream()
                .filter(other -> other.isVoter() && !other.replicas.isEmpty())
                .filter(other -> other.id.compareTo(primary.id) < 0)
                .count();
        return betterReplicas * MILLIS_PER_BETTER_REPLICA + earlierShards * MILLIS_PER_EARLIER_SHARD;
    }

    private void startRound(Member primary) {
        topology.learnOfEpoch(topology.currentEpoch + 1);
        epoch = topology.currentEpoch;
        votes.clear();
        nextRoundAt = host.now() + roundMillis + host.random().nextLong(roundMillis);
        long longest = Math.max(2 * host.options().timeoutMillis(), LEAST_LONGEST_ROUND_MILLIS);
        roundMillis = Math.min(2 * roundMillis, longest);
        host.log("Starting a failover election for epoch " + epoch + ".");
        if (!forced && host.now() - primary.heardAt > host.options().timeoutMillis()) {
            messenger.declareFailed(primary); // It goes ahead on each link, so no voter can have missed it.
        }
        messenger.requestVotes(forced);
    }
}
