package dev.cinnabar.sentinel;

import org.jspecify.annotations.Nullable;

/**
 * One attempt by this sentinel to replace a group's primary. It moves on as soon as the reply that it waits for has come.
 *
 * <pre>
 * WAIT_START ──> SELECT_SLAVE ──> SEND_SLAVEOF_NOONE ──> WAIT_PROMOTION ──> RECONF_SLAVES
 * votes          fresh offsets    a planned one's        the new role       the other replicas
 *                                 handover
 * </pre>
 *
 * Until the promotion is seen it can be given up. From then on the new primary is announced, and there is no way back.
 */
final class Failover {
    /** How long the choice waits for the offset of a replica that seems reachable. */
    private static final long MOST_SELECTION_MILLIS = 1000;

    private static final long RESEND_MILLIS = 1000;

    /** Redis's names, which SENTINEL MASTER shows. */
    enum Stage {
        WAIT_START,
        SELECT_SLAVE,
        SEND_SLAVEOF_NOONE,
        WAIT_PROMOTION,
        RECONF_SLAVES
    }

    final long epoch;

    /** By SENTINEL FAILOVER, which needs no votes. */
    final boolean forced;

    private final Group group;
    private final Sentinel sentinel;
    private final Member primary;
    private Stage stage = Stage.WAIT_START;
    private long enteredAt;

    /** The primary itself, until a replica is chosen. */
    private Member successor;

    private @Nullable Handover handover;
    private @Nullable Reconfiguration reconfiguration;

    Failover(Group group, long epoch, boolean forced) {
        this.group = group;
        this.epoch = epoch;
        this.forced = forced;
        sentinel = group.sentinel;
        primary = group.primary();
        successor = primary;
        enteredAt = sentinel.clock.now();
    }

    Stage stage() {
        return stage;
    }

    Member successor() {
        return successor;
    }

    @Nullable
    Reconfiguration reconfiguration() {
        return reconfiguration;
    }

    boolean needsVotes() {
        return stage == Stage.WAIT_START && !forced;
    }

    boolean hasPausedPrimary() {
        return handover != null;
    }

    /** Asks again for the reports that it waits for. */
    void poll() {
        if (stage == Stage.WAIT_PROMOTION) {
            successor.refresh();
        } else if (reconfiguration != null) {
            reconfiguration.poll();
        }
    }

    void advance() {
        Stage before;
        do {
            before = stage;
            switch (stage) {
                case WAIT_START -> awaitVotes();
                case SELECT_SLAVE -> select();
                case SEND_SLAVEOF_NOONE -> promote();
                case WAIT_PROMOTION -> awaitPromotion();
                case RECONF_SLAVES -> reconfigure();
            }
        } while (stage != before);
    }

    /** The primary stays what it is. */
    void abandon() {
        leave(() -> {});
        group.endFailover();
    }

    /** Leaves the primary unpaused where that is safe. The task runs once the link to it is no longer needed. */
    void leave(Runnable then) {
        if (handover == null) {
            then.run();
        } else {
            handover.leave(reconfiguration != null, then);
        }
    }

    private void awaitVotes() {
        if (forced || group.ballot.hasWon(epoch)) {
            primary.warn("+elected-leader");
            if (!sentinel.crashesAt(Sentinel.CrashPoint.CRASH_AFTER_ELECTION)) {
                enter(Stage.SELECT_SLAVE);
                primary.warn("+failover-state-select-slave");
                group.replicas.forEach(Member::refresh);
            }
        } else if (hasTaken(Math.min(sentinel.period(Option.ELECTION_TIMEOUT), group.failoverTimeout()))) {
            abort("-failover-abort-not-elected");
        }
    }

    private void select() {
        if (!hasTaken(MOST_SELECTION_MILLIS)
                && group.replicas.stream()
                        .anyMatch(replica -> !replica.isDown() && replica.reportAskedAt < enteredAt)) {
            return;
        }
        Member best = forced ? Successors.forRequest(group) : Successors.best(group);
        if (best == null) {
            abort("-failover-abort-no-good-slave");
            return;
        }
        successor = best;
        handover = forced && Handover.isPossible(primary) ? new Handover(primary, best) : null;
        best.warn("+selected-slave");
        enter(Stage.SEND_SLAVEOF_NOONE);
        best.note("+failover-state-send-slaveof-noone");
    }

    private void promote() {
        boolean ready = handover == null || handover.prepare();
        if (isOutOfTime()) {
            abort("-failover-abort-slave-timeout");
        } else if (ready && successor.promote()) {
            enter(Stage.WAIT_PROMOTION);
            successor.note("+failover-state-wait-promotion");
        }
    }

    private void awaitPromotion() {
        if (isOutOfTime()) {
            abort("-failover-abort-slave-timeout");
        } else if (!successor.report.isReplica() && successor.reportAskedAt >= enteredAt) {
            announce();
        } else if (handover != null && successor.refusedOrder) {
            abort("-failover-abort-slave-timeout"); // Writes must not stay paused while it is asked again.
        } else if (successor.reportAskedAt - successor.repointedAt > RESEND_MILLIS) {
            successor.promote(); // The order may have been lost with its connection.
        }
    }

    private void announce() {
        reconfiguration = new Reconfiguration(successor);
        group.configEpoch = epoch;
        sentinel.save();
        successor.warn("+promoted-slave");
        if (!sentinel.crashesAt(Sentinel.CrashPoint.CRASH_AFTER_PROMOTION)) {
            enter(Stage.RECONF_SLAVES);
            primary.warn("+failover-state-reconf-slaves");
            group.reconfigureClients("leader", successor.address);
            group.greetAll();
        }
    }

    private void reconfigure() {
        boolean demoted = handover == null || handover.finish();
        // A new primary that fails can only be replaced once this attempt is over.
        if (reconfiguration != null && !(reconfiguration.advance() && demoted) && !successor.isDown()) {
            if (!hasTaken(group.failoverTimeout())) {
                return;
            }
            primary.warn("+failover-end-for-timeout");
            reconfiguration.hurry();
        }
        primary.warn("+failover-end");
        group.switchTo(successor.address);
    }

    private boolean isOutOfTime() {
        return hasTaken(group.failoverTimeout()) || (handover != null && handover.hasFailed());
    }

    private boolean hasTaken(long millis) {
        return sentinel.clock.since(enteredAt) > millis;
    }

    private void enter(Stage next) {
        stage = next;
        enteredAt = sentinel.clock.now();
    }

    private void abort(String event) {
        primary.warn(event);
        abandon();
    }
}
