package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.WARNING;

/**
 * This sentinel's vote in one group. It votes once in an epoch, for whoever asks first, and the vote is on disk before
 * anyone hears of it. A leader needs a majority, so an epoch has one at most.
 */
final class Ballot {
    /** Keeps sentinels that split a vote from standing at the same moment again. */
    private static final long MOST_JITTER_MILLIS = 1000;

    private final Group group;
    private final Sentinel sentinel;
    Vote vote = Vote.NONE;

    /** The last attempt at a failover that this sentinel made or supported. */
    private long attemptedAt;

    Ballot(Group group) {
        this.group = group;
        sentinel = group.sentinel;
    }

    /** Returns the vote that stands afterwards, which may be an older one, or one for somebody else. */
    Vote request(Vote wanted) {
        sentinel.raiseEpoch(wanted.epoch(), group);
        if (vote.epoch() < wanted.epoch() && sentinel.epoch() == wanted.epoch()) {
            Vote before = vote;
            vote = wanted;
            if (sentinel.save()) {
                group.event(WARNING, "+vote-for-leader", wanted.leader() + " " + wanted.epoch());
                noteAttempt();
            } else {
                vote = before;
            }
        }
        return vote;
    }

    void noteAttempt() {
        attemptedAt = sentinel.clock.now() + sentinel.environment.random().nextLong(MOST_JITTER_MILLIS);
    }

    /** An attempt is left twice its time limit to succeed. */
    boolean mayStand() {
        return attemptedAt == 0 || sentinel.clock.since(attemptedAt) >= 2 * group.failoverTimeout();
    }

    /** A new primary may be failed over at once. */
    void forgetAttempts() {
        attemptedAt = 0;
    }

    /** Whether this sentinel, which voted for itself in the epoch, has the quorum and a majority of all it ever knew. */
    boolean hasWon(long epoch) {
        Vote forUs = new Vote(sentinel.id, epoch);
        long votes =
                1 + group.peers.stream().filter(peer -> peer.vote.equals(forUs)).count();
        return votes >= Math.max(group.quorum(), majority());
    }

    int majority() {
        return (group.peers.size() + 1) / 2 + 1;
    }
}
