package dev.cinnabar.replication;

import dev.cinnabar.net.Address;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A replica's tie to its primary: one {@link Attempt} after another, until it is closed. */
final class Uplink {
    private static final long RETRY_MILLIS = 1000;
    private static final long NEVER = -1;

    private final Replicator replicator;
    private final Host host;
    private final Address primary;
    private @Nullable Attempt attempt;
    private boolean closed;
    private boolean hasPrimarysData;
    private long nextAttemptMillis;
    private long changedMillis = NEVER;
    private long downMillis;
    private long currentAttempts;
    private long totalAttempts;

    Uplink(Replicator replicator, Address primary) {
        this.replicator = replicator;
        this.primary = primary;
        host = replicator.host;
        nextAttemptMillis = host.nowMillis();
        host.execute(this::tick);
    }

    Address primary() {
        return primary;
    }

    /** Null between attempts. */
    @Nullable
    Attempt attempt() {
        return attempt;
    }

    boolean isUp() {
        return attempt != null && attempt.isUp();
    }

    /** How long it has been up or down, or -1 if it has never been up. */
    long secondsSinceChange() {
        return changedMillis == NEVER ? -1 : (host.nowMillis() - changedMillis) / 1000;
    }

    long totalDownSeconds() {
        return downMillis / 1000 + (isUp() ? 0 : Math.max(0, secondsSinceChange()));
    }

    long currentAttempts() {
        return currentAttempts;
    }

    long totalAttempts() {
        return totalAttempts;
    }

    void withAttempt(Consumer<Attempt> action) {
        if (attempt != null) {
            action.accept(attempt);
        }
    }

    void tick() {
        if (attempt != null) {
            attempt.tick();
        } else if (!closed && host.nowMillis() >= nextAttemptMillis && replicator.dataset.isReady()) {
            currentAttempts++;
            totalAttempts++;
            host.notice("Connecting to MASTER " + primary);
            attempt = new Attempt(replicator, this);
        }
    }

    void close() {
        closed = true;
        withAttempt(Attempt::abandon);
    }

    /** From a finished sync until the data is dropped for another. */
    boolean hasPrimarysData() {
        return hasPrimarysData;
    }

    void dataDropped() {
        hasPrimarysData = false;
    }

    void cameUp() {
        hasPrimarysData = true;
        downMillis += changedMillis == NEVER ? 0 : host.nowMillis() - changedMillis;
        changedMillis = host.nowMillis();
    }

    void wentDown() {
        changedMillis = host.nowMillis();
        currentAttempts = 0;
    }

    /** A link that worked for a while is tried again at once, while the primary's backlog still has what it missed. */
    void ended(long startedMillis) {
        attempt = null;
        nextAttemptMillis = startedMillis + (currentAttempts == 0 ? RETRY_MILLIS / 20 : RETRY_MILLIS);
        host.execute(this::tick);
    }
}
