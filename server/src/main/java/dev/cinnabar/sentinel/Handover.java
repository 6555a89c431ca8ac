package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.WARNING;

/**
 * What makes a planned failover lose nothing: the old primary accepts no write from before its successor has all of them
 * until it is a replica itself.
 *
 * <pre>
 * PAUSING ──> CATCHING_UP ──> CAUGHT_UP ──(the promotion)──> DEMOTING ──> RESUMING ──> OVER
 *    └─────────────┴──> FAILED
 * </pre>
 *
 * A server has one pause, whoever asked for it. So a handover starts its own only while there is none, and ends no other.
 * The pause also ends by itself, so a sentinel that dies here does not stop the group for good.
 */
final class Handover {
    private static final long PAUSE_MILLIS = 15_000;
    private static final long MOST_CATCH_UP_MILLIS = 5000;
    private static final int REQUESTS_TO_PAUSE = 5;

    /** The rest of the pause is left for the demotion. */
    private static final long MOST_MILLIS_TO_PROMOTION = 10_000;

    private enum Stage {
        PAUSING,
        CATCHING_UP,
        CAUGHT_UP,
        DEMOTING,
        RESUMING,
        OVER,
        FAILED
    }

    private final Group group;
    private final Member primary;
    private final Member successor;
    private Stage stage = Stage.PAUSING;
    private long pausedAt;
    private boolean ownsPause;

    /** The connection on which the last order went out. After its loss the order may be lost, or the server restarted. */
    private long connection;

    private Report target;

    Handover(Member primary, Member successor) {
        this.primary = primary;
        this.successor = successor;
        group = primary.group;
        target = primary.report;
    }

    static boolean isPossible(Member primary) {
        return !primary.isDown() && !primary.report.isReplica();
    }

    /** Returns true once the successor may be promoted. A primary that goes down meanwhile is no longer waited for. */
    boolean prepare() {
        if (stage != Stage.FAILED && isOnNewConnection()) {
            pause();
        }
        // The other sentinels' requests are held by the pause too, and they must not come to see the primary as down.
        long limit = Math.min(MOST_CATCH_UP_MILLIS, group.downAfter() / 2);
        if (stage == Stage.CATCHING_UP && primary.clock.since(pausedAt) > limit) {
            fail("the replica did not catch up within " + limit + " ms");
        }
        return stage == Stage.CAUGHT_UP || (stage != Stage.FAILED && primary.isDown());
    }

    boolean hasFailed() {
        return stage == Stage.FAILED
                || (stage == Stage.CAUGHT_UP && primary.clock.since(pausedAt) > MOST_MILLIS_TO_PROMOTION);
    }

    /** Called after the promotion. Returns true once the old primary follows the new one, or is down. */
    boolean finish() {
        if (stage != Stage.RESUMING && stage != Stage.OVER && primary.follows(successor)) {
            stage = Stage.RESUMING;
            resume();
        } else if (stage == Stage.RESUMING && isOnNewConnection()) {
            resume();
        } else if (stage != Stage.RESUMING && stage != Stage.OVER) {
            demote();
        }
        return stage == Stage.OVER || primary.isDown();
    }

    /**
     * Ends this handover's pause, if the requests that are under way leave it with one, and then runs the task. It tries
     * once, as a second attempt could meet the next pause.
     *
     * @param replaced whether clients are sent to the successor, so that the primary must not take writes again
     */
    void leave(boolean replaced, Runnable then) {
        boolean mayBeDemoted = stage == Stage.DEMOTING || stage == Stage.RESUMING;
        stage = Stage.FAILED;
        Link link = primary.link();
        Runnable unpause = () -> {
            boolean safe = !replaced || (mayBeDemoted && !primary.refusedOrder);
            boolean wanted = safe && ownsPause && primary.clock.since(pausedAt) < PAUSE_MILLIS;
            ownsPause = false;
            if (!wanted || !link.send(_ -> then.run(), group.command("CLIENT"), "UNPAUSE")) {
                then.run();
            }
        };
        if (!link.afterAnswers(group.command("PING"), unpause)) {
            then.run();
        }
    }

    private void resume() {
        if (primary.link().send(_ -> enter(Stage.OVER), group.command("CLIENT"), "UNPAUSE")) {
            connection = primary.link().dialedAt();
        }
    }

    private boolean isOnNewConnection() {
        return connection != primary.link().dialedAt();
    }

    /** A pause holds back PUBLISH, so a transaction that has one runs only once any other pause is over. */
    private void pause() {
        stage = Stage.PAUSING;
        Link link = primary.link();
        if (link.canSend(REQUESTS_TO_PAUSE)) {
            connection = link.dialedAt();
            pausedAt = primary.clock.now();
            link.send(this::noteRefusal, group.command("MULTI"));
            if (!ownsPause) {
                link.send(this::noteRefusal, group.command("PUBLISH"), Hello.CHANNEL, "pause");
            }
            link.send(this::noteRefusal, group.command("CLIENT"), "PAUSE", Long.toString(PAUSE_MILLIS), "WRITE");
            link.send(this::paused, group.command("EXEC"));
            primary.refresh(this::measured);
        }
    }

    private void paused(Reply transaction) {
        Reply reply = transaction.items().isEmpty()
                ? transaction
                : transaction.items().getLast();
        ownsPause |= !reply.isError();
        noteRefusal(reply);
    }

    private void noteRefusal(Reply reply) {
        if (reply.isError() && stage == Stage.PAUSING) {
            fail("the primary refused CLIENT PAUSE: " + reply.text());
        }
    }

    private void measured() {
        if (stage == Stage.PAUSING && primary.report.isReplica()) {
            fail("the primary has been replaced meanwhile");
        } else if (stage == Stage.PAUSING) {
            stage = Stage.CATCHING_UP;
            target = primary.report;
            successor.refresh(this::compare);
        }
    }

    private void compare() {
        if (stage != Stage.CATCHING_UP) {
            return;
        }
        Report report = successor.report;
        if (report.isReplica() && report.history().equals(target.history()) && report.offset() >= target.offset()) {
            stage = Stage.CAUGHT_UP;
        } else {
            successor.refresh(this::compare);
        }
    }

    private void demote() {
        boolean refused = primary.refusedOrder && primary.clock.since(primary.repointedAt) >= Sentinel.TICK_MILLIS;
        if ((stage != Stage.DEMOTING || isOnNewConnection() || refused) && primary.follow(successor)) {
            stage = Stage.DEMOTING;
            connection = primary.link().dialedAt();
        }
    }

    private void enter(Stage next) {
        stage = next;
        group.advance();
    }

    private void fail(String reason) {
        stage = Stage.FAILED;
        primary.sentinel.environment.log(WARNING, "Giving up the failover of " + group.name + ", as " + reason);
    }
}
