package dev.cinnabar.replication;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.config.OutputLimits;
import dev.cinnabar.config.Settings;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The stream of writes that led to the data: its name, its length, and the backlog of its latest bytes.
 *
 * <p>An id and an offset stand for one state of the data on every server. So whoever may write something that others with
 * the same id do not have takes a new id first. The old one stays valid up to the offset of that moment.
 *
 * <p>On a replica the backlog also holds what has arrived and has not been applied yet. That lies beyond the offset.
 */
final class History {
    static final String NO_ID = "0".repeat(40);

    /** A replica that lags by less than this is served from memory. */
    private static final long MOST_LAG_IN_MEMORY = 32 << 20;

    private final Host host;
    private String id;
    private String previousId = NO_ID;
    private long previousEnd = -1;
    private int database;

    /** Marks the oldest byte that a partial resync may ask for. */
    private volatile Spool.@Nullable Cursor keeper;

    private volatile @Nullable Inflow inflow;
    private volatile long offset;

    History(Host host) {
        this.host = host;
        id = host.newId();
    }

    String id() {
        return id;
    }

    String previousId() {
        return previousId;
    }

    /** Where the previous id ends, or -1. */
    long previousEnd() {
        return previousEnd;
    }

    /** How many bytes of the stream the data holds. Any thread may ask. */
    long offset() {
        Inflow applying = inflow;
        return applying == null ? offset : applying.applied();
    }

    /** The database that a primary's stream has selected. Ask after {@link #offset}, as a SELECT may be replayed. */
    int database() {
        Inflow applying = inflow;
        return applying == null ? database : applying.database();
    }

    boolean hasBacklog() {
        return keeper != null;
    }

    Spool backlog() {
        return requireNonNull(keeper).spool();
    }

    /** The position of the oldest byte in the backlog. */
    long start() {
        return requireNonNull(keeper).position();
    }

    /** Why a replica that has this much of that stream cannot go on from there, or null if it can. */
    @Nullable
    String obstacleTo(String itsId, long itsOffset) {
        if (!itsId.equalsIgnoreCase(id) && !(itsId.equalsIgnoreCase(previousId) && itsOffset <= previousEnd)) {
            return "its history is not ours";
        }
        return hasBacklog() && itsOffset >= start() && itsOffset <= offset() ? null : "the backlog lacks its offset";
    }

    /** The data is now that of another server's stream, up to the cursor. */
    void adopt(String newId, Spool.Cursor start, int selectedDatabase) {
        forget();
        id = newId;
        offset = start.position();
        database = selectedDatabase;
        keeper = start;
        trim();
    }

    /** Writes were not counted so far, so the stream starts under a new id. */
    void begin() {
        adopt(host.newId(), host.newSpool(offset).open(offset, () -> {}), 0);
    }

    /** Nobody can continue from here any more. */
    void forget() {
        Spool.Cursor old = keeper;
        keeper = null;
        if (old != null) {
            old.close();
        }
        disown();
    }

    void disown() {
        id = host.newId();
        previousId = NO_ID;
        previousEnd = -1;
    }

    /** The stream goes on under another id. */
    void branch(String newId) {
        previousId = id;
        previousEnd = offset();
        id = newId;
    }

    /** Adds a primary's own writes. The one thread at a time that does so needs no turn with the {@link Host}. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    void record(ByteBuffer writes) {
        int length = writes.remaining();
        backlog().append(writes);
        offset += length;
    }

    /** From now on the offset is as far as the inflow has been applied. */
    void follow(Inflow applying) {
        inflow = applying;
    }

    /** Drops what has not been applied. */
    void unfollow() {
        offset = offset();
        database = database();
        inflow = null;
        backlog().truncate(offset);
    }

    /** Lets go of what is older than {@code repl-backlog-size}, unless a replica has yet to read it. */
    void trim() {
        Spool.Cursor oldest = keeper;
        if (oldest != null) {
            oldest.skipTo(offset() - size());
            applyLimits(oldest.spool());
        }
    }

    long size() {
        return host.config().get(Settings.REPLICATION.backlogSize);
    }

    OutputLimits.Limit outputLimit() {
        return host.config().get(Settings.CLIENT_OUTPUT_BUFFER_LIMIT).replica();
    }

    /** Spilling starts well before a replica would reach its output limit. */
    void applyLimits(Spool spool) {
        OutputLimits.Limit limit = outputLimit();
        long lag = MOST_LAG_IN_MEMORY;
        lag = limit.hardBytes() == 0 ? lag : Math.min(lag, limit.hardBytes() / 2);
        lag = limit.softBytes() == 0 ? lag : Math.min(lag, limit.softBytes() / 2);
        spool.setLimits(Math.max(size(), lag), host.config().get(Settings.REPLICATION.spillLimit));
    }
}
