package dev.cinnabar.replication;

import static dev.cinnabar.resp.CommandException.require;

import dev.cinnabar.net.Address;
import org.jspecify.annotations.Nullable;

/**
 * FAILOVER: a primary holds its writes until a replica has them all, becomes that replica's replica, and asks it in PSYNC
 * to take over. So there is never a moment with two primaries, unless it is aborted after it has asked.
 */
final class Failover {
    static final long NO_TIMEOUT = Long.MAX_VALUE;

    /**
     * @param target null for the first replica that catches up
     * @param force whether to go ahead at the timeout, instead of giving up
     */
    record Request(@Nullable Address target, long timeoutMillis, boolean force) {}

    enum State {
        NO_FAILOVER,
        WAITING_FOR_SYNC,
        FAILOVER_IN_PROGRESS
    }

    private final Replicator replicator;
    private final Host host;
    private State state = State.NO_FAILOVER;
    private Request request = new Request(null, NO_TIMEOUT, false);
    private long startedMillis;

    Failover(Replicator replicator) {
        this.replicator = replicator;
        host = replicator.host;
    }

    State state() {
        return state;
    }

    boolean isUnderWay() {
        return state != State.NO_FAILOVER;
    }

    /** Exclusively. */
    void start(Request wanted) {
        require(!isUnderWay(), "ERR FAILOVER already in progress.");
        require(!replicator.isReplica(), "ERR FAILOVER is not valid when server is a replica.");
        require(!replicator.downlinks.all().isEmpty(), "ERR FAILOVER requires connected replicas.");
        require(
                !wanted.force || (wanted.target != null && wanted.timeoutMillis != NO_TIMEOUT),
                "ERR FAILOVER with force option requires both a timeout and target HOST and IP.");
        if (wanted.target != null) {
            require(
                    replicator.downlinks.all().stream().anyMatch(replica -> isTarget(replica, wanted)),
                    "ERR FAILOVER target HOST and PORT is not a replica.");
            require(
                    replicator.downlinks.countOnline(replica -> isTarget(replica, wanted)) > 0,
                    "ERR FAILOVER target replica is not online.");
        }
        request = wanted;
        startedMillis = host.nowMillis();
        state = State.WAITING_FOR_SYNC;
        replicator.dataset.holdWrites(true);
        host.notice("FAILOVER requested to " + describeTarget() + ".");
        check();
    }

    /** Exclusively. */
    void abort(String reason) {
        require(isUnderWay(), "ERR No failover in progress.");
        host.notice("FAILOVER to " + describeTarget() + " aborted: " + reason);
        if (state == State.FAILOVER_IN_PROGRESS) {
            replicator.promote();
        }
        state = State.NO_FAILOVER;
        replicator.dataset.holdWrites(false);
    }

    /** Called at each tick and acknowledgement. */
    void check() {
        if (state == State.WAITING_FOR_SYNC && (hasTimedOut() || successor() != null)) {
            host.exclusively(this::proceed);
        }
    }

    /** The target has answered PSYNC as a primary. */
    void accepted() {
        if (state == State.FAILOVER_IN_PROGRESS) {
            state = State.NO_FAILOVER;
            host.exclusively(() -> replicator.dataset.holdWrites(isUnderWay()));
        }
    }

    void refused() {
        if (state == State.FAILOVER_IN_PROGRESS) {
            host.exclusively(() -> {
                if (state == State.FAILOVER_IN_PROGRESS) {
                    abort("Failover target rejected psync request");
                }
            });
        }
    }

    private void proceed() {
        if (state != State.WAITING_FOR_SYNC) {
            return;
        }
        Address successor = successor();
        if (successor != null) {
            handOver(successor, "Failover target " + successor + " is synced, failing over.");
        } else if (hasTimedOut() && request.force && request.target != null) {
            handOver(request.target, "FAILOVER to " + request.target + " time out exceeded, failing over.");
        } else if (hasTimedOut()) {
            abort("Replica never caught up before timeout");
        }
    }

    private void handOver(Address successor, String message) {
        host.notice(message);
        state = State.FAILOVER_IN_PROGRESS;
        replicator.follow(successor);
    }

    private boolean hasTimedOut() {
        return host.nowMillis() - startedMillis >= request.timeoutMillis;
    }

    private @Nullable Address successor() {
        for (Downlink replica : replicator.downlinks.all()) {
            if (isTarget(replica, request)
                    && replica.state() == Downlink.State.ONLINE
                    && replica.acknowledged() == replicator.history.offset()) {
                return replica.address();
            }
        }
        return null;
    }

    private String describeTarget() {
        return request.target == null ? "any replica" : request.target.toString();
    }

    /** A tool that only listens to the stream has no port. */
    private static boolean isTarget(Downlink replica, Request request) {
        return request.target == null ? replica.traits.port != 0 : request.target.isSameAs(replica.address());
    }
}
