package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.WARNING;

/**
 * Finds out whether a quorum of sentinels sees a group's primary down, which makes it objectively down. While this sentinel
 * sees it down it asks the others, and the same question carries its requests for votes.
 */
final class Agreement {
    /** An answer counts for this many periods of asking. */
    private static final int PERIODS_OF_VALIDITY = 5;

    /** Time for a request for votes to be saved and to arrive, before the next sentinel in line makes its own. */
    private static final long TURN_MILLIS = 200;

    private final Group group;
    private final Sentinel sentinel;
    private final Clock clock;

    /** When the primary became objectively down, or 0. */
    long reachedAt;

    Agreement(Group group) {
        this.group = group;
        sentinel = group.sentinel;
        clock = sentinel.clock;
    }

    boolean isReached() {
        return reachedAt != 0;
    }

    void advance() {
        boolean down = group.primary().isDown();
        long period = sentinel.period(Option.ASK_PERIOD);
        int count = down ? 1 : 0;
        for (Peer peer : group.peers) {
            if (!down || clock.age(peer.answeredAt) > PERIODS_OF_VALIDITY * period) {
                peer.forgetOpinion();
            }
            // Until there is a quorum, the outage lasts for as long as it takes to hear of the next change of mind.
            boolean awaited = !isReached() && !peer.findsPrimaryDown && peer.answeredAt >= peer.askedAt;
            if (down && clock.since(peer.askedAt) >= (awaited ? Sentinel.TICK_MILLIS / 2 : period)) {
                ask(peer);
            }
            count += peer.findsPrimaryDown ? 1 : 0;
        }
        if (count >= group.quorum() && !isReached()) {
            reachedAt = clock.now();
            group.event(WARNING, "+odown", group.primary() + " #quorum " + count + "/" + group.quorum());
        } else if (count < group.quorum() && isReached()) {
            reachedAt = 0;
            group.primary().warn("-odown");
        }
    }

    /** Only a sentinel that sees the primary down asks about it. So if we are asked, someone has changed their mind. */
    void noticeQuestion() {
        if (group.primary().isDown() && !isReached()) {
            group.peers.stream()
                    .filter(peer -> !peer.findsPrimaryDown && peer.answeredAt >= peer.askedAt)
                    .forEach(this::ask);
        }
    }

    void askAll() {
        group.peers.forEach(this::ask);
    }

    /**
     * Sentinels that act at once learn of a quorum at the same moment, and would split the vote. So each leaves a turn to
     * every sentinel with a smaller id that may be about to stand.
     */
    boolean isOurTurn() {
        long ahead = group.peers.stream()
                .filter(peer -> peer.id.compareTo(sentinel.id) < 0 && peer.isReachable())
                .filter(peer -> peer.findsPrimaryDown || peer.answeredAt < peer.askedAt)
                .count();
        return isReached() && clock.since(reachedAt) >= ahead * TURN_MILLIS;
    }

    private void ask(Peer peer) {
        Member primary = group.primary();
        Failover failover = group.failover();
        Vote wanted = failover != null && failover.needsVotes()
                ? new Vote(sentinel.id, failover.epoch)
                : new Vote(Vote.NOBODY, sentinel.epoch());
        boolean sent = peer.link()
                .send(
                        reply -> answered(peer, reply),
                        "SENTINEL",
                        "is-master-down-by-addr",
                        sentinel.names.shown(primary.address),
                        Integer.toString(primary.address.port()),
                        Long.toString(wanted.epoch()),
                        wanted.leader());
        if (sent) {
            peer.askedAt = clock.now();
        }
    }

    private void answered(Peer peer, Reply reply) {
        if (reply.items().size() != 3 || !equals(group.agreement()) || group.isClosed()) {
            return;
        }
        peer.answeredAt = clock.now();
        peer.findsPrimaryDown = reply.items().get(0).text().equals("1");
        String leader = reply.items().get(1).text();
        if (!leader.equals(Vote.NOBODY)) {
            peer.vote = new Vote(leader, Option.numberOf(reply.items().get(2).text()));
        }
        group.advance();
    }
}
