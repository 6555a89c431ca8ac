package dev.cinnabar.commands.limits;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.limits.MemoryLimit.Standing;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.keyspace.Victims;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.structures.Budget;

/**
 * One loop's part in keeping to {@code maxmemory}. It evicts before a request takes its locks.
 *
 * <p>When a request cannot get below the limit in its time, the loop is behind, and goes on in the background. Reads and
 * deletes then run freely, and writes may use half of what each slice frees. So memory falls, however fast clients write.
 */
public final class Evictor {
    private static final int STEPS_PER_CHECK = 16;
    private static final int UNITS_FREED_PER_STEP = 64;

    /** What writes may save up of their share, and then spend at once. */
    private static final long MOST_SAVED_BYTES = 4 << 20;

    private static final int LINEAR_TENACITY = 10;
    private static final int ENDLESS_TENACITY = 100;
    private static final long NANOS_PER_TENACITY = 50_000;
    private static final double GROWTH_PER_TENACITY = 1.15;

    private final Workspace workspace;
    private final Server server;
    private final Config config;
    private final Keyspace keys;
    private final Allocator allocator;
    private final MemoryLimit limit;
    private final Compaction compaction;
    private final Victims victims;
    private final Budget budget = new Budget();

    private Standing standing = Standing.WITHIN;
    private boolean checkWanted;
    private boolean awaitsCompaction;

    // The limit, and the allocator's balance that reaches it, at the last look. Other loops' figures cost cache misses.
    private long limitBytes;
    private long balanceAtLimit;

    /** While the loop is behind, writes wait as long as the allocator's balance is above this. */
    private long balanceForWrites;

    private Evictor(Workspace workspace) {
        this.workspace = workspace;
        server = workspace.server();
        config = server.config();
        keys = workspace.keys();
        allocator = keys.allocator();
        limit = MemoryLimit.of(server);
        compaction = Compaction.of(server);
        victims = new Victims(keys, this::isForbidden);
    }

    public static Evictor of(Workspace workspace) {
        return workspace.tool(Evictor.class, Evictor::new);
    }

    public boolean isOn() {
        return limit.bytes() != 0;
    }

    /** Takes note of what other loops and the clients use. Called for each batch of requests. */
    public void look() {
        look(true);
    }

    private void look(boolean leavesRoom) {
        limitBytes = limit.bytes();
        if (limitBytes != 0) {
            // The loop frees its own garbage in place of keys. That of others is about to go anyway.
            Store store = server.store();
            long excused = Math.max(store.flushedBytes(), keys.garbage().isEmpty() ? store.mostGarbageBytes() : 0);
            long others = Math.max(0, limit.usedBytes() - excused) - allocator.balanceBytes();
            long room = leavesRoom ? compaction.roomBytes() : 0;
            balanceAtLimit = Math.min(limitBytes, Long.MAX_VALUE / 2) - room - others;
            awaitsCompaction = compaction.holdsWrites();
        }
    }

    /** Evicts as much as it should before this command. Returns false if the command must be tried again later. */
    public boolean makeRoomFor(Command command) {
        if (limitBytes != limit.bytes()) {
            look();
        }
        if (awaitsCompaction && mayGrow(command)) {
            return false;
        }
        if (isWithinLimit()) {
            setStanding(Standing.WITHIN);
        } else if (standing == Standing.BEHIND) {
            return !mayGrow(command) || allocator.balanceBytes() <= balanceForWrites;
        } else if (standing == Standing.WITHIN || mayGrow(command)) {
            evictBeforeRequest();
        }
        return true;
    }

    /** The limit may be lowered, or clients' buffers grow, with no request to follow. */
    public void requestCheck() {
        checkWanted = isOn();
    }

    public boolean isBusy() {
        return checkWanted || standing == Standing.BEHIND;
    }

    /** One step in the background. */
    public void catchUp() {
        checkWanted = false;
        look();
        long before = allocator.balanceBytes();
        long allowed = standing == Standing.BEHIND ? balanceForWrites : before;
        setStanding(evictSome());
        long freed = before - allocator.balanceBytes();
        balanceForWrites = Math.min(allowed - freed / 2, allocator.balanceBytes() + MOST_SAVED_BYTES);
    }

    private boolean isWithinLimit() {
        return limitBytes == 0 || allocator.balanceBytes() <= balanceAtLimit;
    }

    private void evictBeforeRequest() {
        Standing reached = evictSome();
        if (reached == Standing.BEHIND) { // Most requests need one victim, and never read the clock.
            long nanos = nanosFor(config.get(Settings.MAXMEMORY_EVICTION_TENACITY));
            long start = System.nanoTime();
            while (reached == Standing.BEHIND
                    && System.nanoTime() - start < nanos
                    && !server.lifetime().isOver()) {
                reached = evictSome();
            }
            server.latency().report("eviction-cycle", System.nanoTime() - start);
        }
        setStanding(reached);
        balanceForWrites = allocator.balanceBytes();
    }

    private Standing evictSome() {
        Standing shortOfLimit = Standing.BEHIND;
        for (int step = 0; step < STEPS_PER_CHECK && shortOfLimit == Standing.BEHIND; step++) {
            if (isWithinLimit() || isForbidden()) {
                return Standing.WITHIN;
            }
            shortOfLimit = freeSome() ? Standing.BEHIND : Standing.FULL;
        }
        if (shortOfLimit == Standing.FULL) {
            compaction.setWantsRoom(false);
        }
        look(shortOfLimit != Standing.FULL); // No write is refused for room, which may be wanted again by now.
        return isWithinLimit() ? Standing.WITHIN : shortOfLimit;
    }

    /** Returns false if there is nothing to free. */
    private boolean freeSome() {
        if (!keys.garbage().isEmpty()) {
            keys.garbage().collect(budget.refill(UNITS_FREED_PER_STEP));
            return true;
        }
        Victims.Outcome outcome =
                victims.evictOne(config.get(Settings.MAXMEMORY_POLICY), config.get(Settings.MAXMEMORY_SAMPLES));
        workspace.settle();
        keys.guard().releaseAll();
        return outcome != Victims.Outcome.NONE_LEFT;
    }

    /** As in Redis, nothing is refused at such times either. The limit ends under every stripe as a primary turns replica. */
    private boolean isForbidden() {
        return !isOn()
                || server.pause().isActive()
                || server.busyError() != null
                || server.store().isLoading();
    }

    private void setStanding(Standing now) {
        if (standing != now) { // Skips the write barrier.
            standing = now;
        }
        limit.report(now);
    }

    private static boolean mayGrow(Command command) {
        boolean isScript = command.has(CommandFlag.MAY_REPLICATE) && command.has(CommandFlag.NOSCRIPT);
        return command.has(CommandFlag.DENYOOM) || isScript || Transaction.isExec(command);
    }

    private static long nanosFor(int tenacity) {
        if (tenacity <= LINEAR_TENACITY) {
            return NANOS_PER_TENACITY * tenacity;
        }
        return tenacity == ENDLESS_TENACITY
                ? Long.MAX_VALUE
                : (long) (NANOS_PER_TENACITY
                        * LINEAR_TENACITY
                        * Math.pow(GROWTH_PER_TENACITY, tenacity - LINEAR_TENACITY));
    }
}
