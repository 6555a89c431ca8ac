package dev.cinnabar.cluster.bus;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Both sides of CLUSTER FAILOVER. The replica asks its primary to pause, waits until it has all that the primary had
 * written by then, and only then stands for election. So nothing is lost.
 */
final class ManualFailover {
    private static final long LIMIT_MILLIS = 5000;
    /** The primary stays paused so much longer, to hear of an election that was won at the last moment. */
    private static final long GRACE_MILLIS = 1000;

    private static final long POLL_MILLIS = 2;

    private enum State {
        IDLE,
        AWAITING_OFFSET,
        CATCHING_UP,
        READY,
        /** On the primary. */
        PAUSING
    }

    private final Host host;
    private final Topology topology;
    private final Messenger messenger;
    private final Runnable nudge;
    private State state = State.IDLE;
    private long endsAt;
    private long finalOffset;
    private long attempt;

    /** This node's primary when it began, which is null on the primary itself. */
    private @Nullable Member primary;

    /** @param nudge has {@link #step} called */
    ManualFailover(Host host, Topology topology, Messenger messenger, Runnable nudge) {
        this.host = host;
        this.topology = topology;
        this.messenger = messenger;
        this.nudge = nudge;
    }

    boolean isReady() {
        return state == State.READY;
    }

    /** On a replica. A forced failover does not ask the primary, which may be down. */
    void start(Member replaced, boolean forced) {
        begin(forced ? State.READY : State.AWAITING_OFFSET);
        if (!forced) {
            messenger.tell(replaced, PacketType.PAUSE_REQUEST);
        }
    }

    void pauseFor(Member replica) {
        if (!topology.isMe(replica.primary)) {
            return;
        }
        host.log("Manual failover requested by replica " + replica + ".");
        begin(State.PAUSING);
        long asked = attempt;
        host.pauseWrites(() -> {
            if (attempt == asked) {
                messenger.paused = true;
                messenger.ping(replica);
            }
        });
    }

    void hear(Member sender, Packet.Sender claim) {
        if (state == State.AWAITING_OFFSET && claim.paused() && sender.equals(primary)) {
            state = State.CATCHING_UP;
            finalOffset = claim.replicationOffset();
            poll(attempt);
        }
    }

    void step() {
        if (state == State.IDLE) {
            return;
        }
        if (!Objects.equals(primary, topology.myself().primary)) {
            end();
        } else if (host.now() > endsAt) {
            host.log("Manual failover timed out.");
            end();
        } else if (state == State.CATCHING_UP && hasCaughtUp()) {
            state = State.READY;
        }
    }

    void end() {
        if (state == State.PAUSING) {
            messenger.paused = false;
            host.resumeWrites();
        }
        state = State.IDLE;
        attempt++;
    }

    /** Until its first sync with this primary, a replica's offset counts the writes of some other history. */
    private boolean hasCaughtUp() {
        return host.millisSincePrimarySpoke() != Long.MAX_VALUE && host.replicationOffset() >= finalOffset;
    }

    private void begin(State first) {
        if (state != State.PAUSING) {
            end();
        }
        state = first;
        primary = topology.myself().primary;
        endsAt = host.now() + LIMIT_MILLIS + (first == State.PAUSING ? GRACE_MILLIS : 0);
    }

    /** The primary's clients are waiting, so this does not wait for the tick. */
    private void poll(long polled) {
        if (attempt == polled && state == State.CATCHING_UP) {
            host.after(POLL_MILLIS, () -> {
                nudge.run();
                poll(polled);
            });
        }
    }
}
