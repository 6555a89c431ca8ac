package dev.cinnabar.commands.limits;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.memory.Heap;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to run a {@link Round}, and how fast. The first loop does the work, and only it may call the methods that do
 * not say otherwise. <i>Waste</i> is the free space in chunks that are not empty.
 *
 * <p>A leisurely round starts when much is wasted and deletions have stopped, and takes a share of the loop's time. An
 * urgent one starts when waste has carried the heap past {@code maxmemory}. It runs flat out, and writes may add only a part
 * of what it is going to free, in step with its progress.
 *
 * <p>A round walks all keys, and can free only the holes that there are. So while urgent ones follow one another, eviction
 * is asked to leave some {@link #roomBytes room} below the limit, which makes them several times rarer.
 *
 * <p>Some waste cannot be removed, as beside huge blocks. What a round fails to remove is tolerated for a while.
 */
public final class Compaction {
    private static final long LEISURELY_BYTES = 8 << 20;
    private static final int LEISURELY_SHARE = 8;
    private static final int MOST_SECONDS_TO_SETTLE = 10;
    private static final int SHARE_OF_BUSY_TIME = 4;

    private static final long URGENT_BYTES = 20 << 20;
    private static final int URGENT_SHARE = 50;
    private static final double SHARE_FOR_WRITES = 0.75;

    /** Moved blocks take room twice until their round ends. */
    private static final int MOVED_SHARE = 24;

    private static final int SECONDS_TO_FORGET = 128;

    private static final int ROOM_SHARE = 16;
    private static final int CALM_SECONDS = 5;

    private final Server server;
    private final Store store;
    private final Heap heap;
    private final MemoryLimit limit;
    private final Spells running = new Spells();

    private volatile boolean requested;
    private volatile boolean urgent;
    private volatile long ceilingForWrites;
    private volatile long toleratedAtLimitBytes;
    private volatile boolean wantsRoom;

    private @Nullable Round round;
    private boolean roundIsUrgent;
    private long occupiedAtStart;
    private long nanosLeft;
    private long toleratedBytes;
    private long lastWasteBytes;
    private int wastefulSeconds;
    private int secondsUntilCalm;

    private Compaction(Server server) {
        this.server = server;
        store = server.store();
        heap = store.heap();
        limit = MemoryLimit.of(server);
    }

    public static Compaction of(Server server) {
        return server.feature(Compaction.class, Compaction::new);
    }

    /** Asks for a leisurely round, however little is wasted. Any thread may call it. */
    public void request() {
        requested = true;
        wakeWorker();
    }

    /** Whether writes should wait for now. Any loop may call it, and it starts an urgent round if one is needed. */
    boolean holdsWrites() {
        long occupied = heap.occupiedBytes();
        if (urgent) {
            return occupied > ceilingForWrites;
        }
        if (isUrgentAt(occupied, limit.bytes()) && mayCompact()) {
            ceilingForWrites = occupied; // The first loop may be slow to start the round.
            urgent = true;
            wakeWorker();
        }
        return false;
    }

    /** How far below the limit eviction should go. */
    long roomBytes() {
        return wantsRoom ? limit.bytes() / ROOM_SHARE : 0;
    }

    /** Any loop may call it. */
    void setWantsRoom(boolean on) {
        wantsRoom = on;
    }

    Spells running() {
        return running;
    }

    public boolean isUrgent() {
        return urgent;
    }

    public boolean isBusy() {
        return urgent || ((round != null || requested) && nanosLeft > 0);
    }

    /** Allots the time until the next tick. */
    public void tick(long nanos, boolean serverIsQuiet) {
        nanosLeft = serverIsQuiet ? nanos : nanos / SHARE_OF_BUSY_TIME;
    }

    /** Called once a second. */
    public void review() {
        if (!urgent && secondsUntilCalm > 0 && --secondsUntilCalm == 0) {
            wantsRoom = false;
        }
        long waste = wasteBytes();
        toleratedBytes = Math.min(waste, toleratedBytes - toleratedBytes / SECONDS_TO_FORGET);
        toleratedAtLimitBytes = Math.min(waste, toleratedAtLimitBytes - toleratedAtLimitBytes / SECONDS_TO_FORGET);
        long share = heap.lacksReserve() ? 0 : heap.usedBytes() / LEISURELY_SHARE;
        boolean wasteful = round == null && waste - toleratedBytes > Math.max(LEISURELY_BYTES, share) && mayCompact();
        wastefulSeconds = wasteful ? wastefulSeconds + 1 : 0;
        if (wasteful && (waste - lastWasteBytes < LEISURELY_BYTES || wastefulSeconds > MOST_SECONDS_TO_SETTLE)) {
            requested = true;
        }
        lastWasteBytes = waste;
    }

    public void step() {
        long start = System.nanoTime();
        if (round != null && urgent && !roundIsUrgent) {
            endRound(round); // A leisurely round has aimed too low.
        }
        if (round == null) {
            round = startRound();
        }
        if (round.step()) {
            endRound(round);
            judgeRound();
        } else if (roundIsUrgent) {
            long share = Math.min(round.targetBytes(), urgentBytes(limit.bytes()));
            ceilingForWrites = occupiedAtStart + (long) ((double) share * SHARE_FOR_WRITES * round.progress());
        }
        long nanos = System.nanoTime() - start;
        nanosLeft -= nanos;
        server.latency().report("active-defrag-cycle", nanos);
    }

    /** While eviction is far behind, most of what a round would move is about to go. */
    private boolean isUrgentAt(long occupied, long limitBytes) {
        long allowed = urgentBytes(limitBytes) + toleratedAtLimitBytes;
        return limitBytes != 0
                && occupied - limitBytes > (wantsRoom ? toleratedAtLimitBytes : allowed)
                && wasteBytes() > allowed
                && heap.usedBytes() - (limitBytes - roomBytes()) < allowed;
    }

    private Round startRound() {
        requested = false;
        running.set(true);
        occupiedAtStart = heap.occupiedBytes();
        roundIsUrgent = urgent;
        return new Round(worker(), Math.max(URGENT_BYTES, occupiedAtStart / MOVED_SHARE));
    }

    private void endRound(Round ended) {
        ended.end();
        round = null;
        running.set(false);
    }

    private void judgeRound() {
        long stubborn = heap.occupiedBytes() < occupiedAtStart ? 0 : wasteBytes();
        if (!roundIsUrgent) {
            toleratedBytes = stubborn;
        } else {
            toleratedAtLimitBytes = stubborn;
            wantsRoom = secondsUntilCalm > 0 && stubborn == 0;
            secondsUntilCalm = CALM_SECONDS;
            urgent = false;
        }
    }

    /** Garbage cannot be moved, and leaves more holes when it goes. */
    private boolean mayCompact() {
        return store.pendingGarbage() == 0 && !store.isLoading();
    }

    private long wasteBytes() {
        return heap.occupiedBytes() - heap.usedBytes();
    }

    private void wakeWorker() {
        worker().loop().execute(() -> {});
    }

    private Workspace worker() {
        return server.workspaces().getFirst();
    }

    private static long urgentBytes(long limitBytes) {
        return Math.max(URGENT_BYTES, limitBytes / URGENT_SHARE);
    }
}
