package dev.cinnabar.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.bytes.Slice;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One byte stream of effects, in Redis's format. A position counts its bytes.
 *
 * <p>Loops append while they hold their command's locks, which fixes the order. Before they send replies they drain the
 * feed, one at a time, into its sink. So it never holds more than the writes of one turn of each loop.
 *
 * <p>It is opened, closed and switched only by a task that holds every stripe, and so between commands.
 */
public final class Feed {
    /** Called by one thread at a time, which may hold any locks. It must not throw, nor wait for a loop. */
    public interface Sink {
        /** The next bytes, which are the sink's to read only until it returns. */
        void accept(byte[] bytes, int length);

        /** All bytes up to this position have been given. It lies between two units. */
        void caughtUp(long position);
    }

    public static final int NO_DATABASE = -1;

    private static final byte[] MULTI = "*1\r\n$5\r\nMULTI\r\n".getBytes(US_ASCII);
    private static final byte[] EXEC = "*1\r\n$4\r\nEXEC\r\n".getBytes(US_ASCII);

    private final Log log;

    /** Guards {@link #pending}, {@link #database} and writes to {@link #position}. The monitor guards draining. */
    private final SpinLock appending = new SpinLock();

    private final AtomicLong position = new AtomicLong();
    private Tape pending;
    private Tape draining;
    private int database = NO_DATABASE;
    private volatile long drained;
    private volatile @Nullable Sink sink;
    private volatile boolean takesEffects;

    Feed(Log log) {
        this.log = log;
        pending = new Tape(log);
        draining = new Tape(log);
    }

    /** Drains into the old sink, if any. The new one's bytes go on from this position and start with a SELECT. */
    public synchronized void open(Sink next, long start) {
        drain();
        sink = next;
        drained = start;
        position.set(start);
        forgetDatabase();
        setTakesEffects(true);
    }

    public synchronized void close() {
        setTakesEffects(false);
        if (!log.isTorn()) {
            drain();
        }
        sink = null;
    }

    public boolean takesEffects() {
        return takesEffects;
    }

    /** A feed that takes none carries only what is appended raw, as when a replica forwards its primary's stream. */
    public void setTakesEffects(boolean takes) {
        takesEffects = takes;
        log.feedSwitched();
    }

    /** Where the next byte will go. */
    public long position() {
        return position.get();
    }

    /** The one that the stream has selected, or {@link #NO_DATABASE}. For a task that holds every stripe. */
    public int database() {
        return database;
    }

    /** Makes the next effect start with a SELECT, for a reader that joins here. */
    public void forgetDatabase() {
        appending.lock();
        database = NO_DATABASE;
        appending.unlock();
    }

    /** Empties the unit into the feed, and returns the position after it. */
    public long append(Unit unit) {
        appending.lock();
        try {
            long before = pending.length();
            if (unit.needsTransaction()) {
                pending.writer().raw(MULTI);
            }
            if (database != unit.firstDatabase) {
                Unit.writeSelect(pending.writer(), unit.firstDatabase);
            }
            database = unit.lastDatabase;
            pending.append(unit.tape);
            if (unit.needsTransaction()) {
                pending.writer().raw(EXEC);
            }
            return advance(pending.length() - before);
        } catch (OutOfMemoryError noRoom) {
            log.tear();
            throw noRoom;
        } finally {
            appending.unlock();
            unit.clear();
        }
    }

    /** Appends encoded commands, from any thread, to a feed that is open. Returns the position after them. */
    public long appendRaw(Slice bytes) {
        appending.lock();
        try {
            pending.writer().raw(bytes.array(), bytes.offset(), bytes.length());
            return advance(bytes.length());
        } catch (OutOfMemoryError noRoom) {
            log.tear();
            throw noRoom;
        } finally {
            appending.unlock();
        }
    }

    /** On return, the sink has had all that was appended before the call. */
    public void drain() {
        long wanted = position();
        if (drained != wanted) {
            drainUpTo(wanted);
        }
    }

    private synchronized void drainUpTo(long wanted) {
        if (drained >= wanted) {
            return; // Another loop took it along.
        }
        appending.lock();
        Tape taken = pending;
        pending = draining;
        long end = position();
        appending.unlock();
        draining = taken;
        if (log.isTorn()) {
            throw new IllegalStateException("the log has lost part of a write");
        }
        try {
            Sink receiver = sink;
            if (receiver != null) {
                taken.sendTo(receiver);
                receiver.caughtUp(end);
            }
            taken.clear();
        } catch (OutOfMemoryError noRoom) {
            log.tear();
            throw noRoom;
        }
        drained = end;
    }

    private long advance(long bytes) {
        long end = position.getPlain() + bytes;
        position.setRelease(end);
        return end;
    }
}
