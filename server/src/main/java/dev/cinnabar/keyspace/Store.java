package dev.cinnabar.keyspace;

import static dev.cinnabar.memory.Memory.CACHE_LINE_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.config.EvictionPolicy.Order;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Heap;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Table;
import java.lang.invoke.VarHandle;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * The data that all loops share. They work on it through a {@link Keyspace} each.
 *
 * <p>A database gets its block when it is first used. The block has one cache line for each stripe, called a shard: a
 * table's root, then the number of keys with a deadline, the sum of those deadlines, a stamp for {@link LoadAhead}, and
 * the hand of {@link Victims}.
 */
public final class Store implements AutoCloseable {
    /** A cache line holds nine slots, and tables run about four fifths full. */
    public static final long TABLE_BYTES_PER_KEY = 9;

    static final int SHARD_BYTES = CACHE_LINE_BYTES;
    static final int DEADLINE_COUNT = Table.ROOT_BYTES;
    static final int DEADLINE_SUM = DEADLINE_COUNT + Long.BYTES;
    static final int STAMP = DEADLINE_SUM + Long.BYTES;
    static final int EVICTION_HAND = STAMP + Long.BYTES;

    /** One database's figures. They are read without locks, so they are exact only while nothing writes. */
    public record Census(long keys, long keysWithDeadline, long averageTtlMillis) {}

    private final Heap heap;
    private final Memory memory;
    private final Allocator allocator;
    private final Table table;
    private final KeyHasher hasher;
    private final Stripes stripes;
    private final InstantSource clock;
    private final AtomicLongArray databases;
    final AtomicLong pendingGarbage = new AtomicLong();
    private volatile long usedBytesAtFirstGarbage;
    private volatile long flushedBytes;
    private volatile Usage.Rules usageRules = new Usage.Rules(Order.NONE, 0, 0);

    /** The epoch bit of an entry that no capture waits for. It changes under every stripe's lock. */
    int epoch;

    volatile @Nullable Capture capture;

    /** The slots that are being imported. It is replaced under every stripe's lock. */
    BitSet hidden = new BitSet();

    final AtomicLong emptyings = new AtomicLong();

    private volatile boolean loading;
    private volatile boolean sweeping = true;
    private volatile boolean replica;
    private volatile boolean expiryPaused;

    public Store(Heap heap, int databaseCount, int loops, KeyHasher hasher, InstantSource clock) {
        this.heap = heap;
        this.clock = clock;
        memory = heap.memory();
        allocator = heap.newAllocator();
        this.hasher = hasher;
        table = new Table(allocator, hasher);
        stripes = new Stripes(loops, hasher);
        databases = new AtomicLongArray(databaseCount);
    }

    public Heap heap() {
        return heap;
    }

    public KeyHasher hasher() {
        return hasher;
    }

    public Stripes stripes() {
        return stripes;
    }

    public InstantSource clock() {
        return clock;
    }

    public int databaseCount() {
        return databases.length();
    }

    /** How many deleted values and tables wait to be freed. All that a capture keeps counts as one. */
    public long pendingGarbage() {
        return (flushedBytes == 0 ? 0 : 1) + pendingGarbage.get();
    }

    /** Nobody knows the size of what the loops are freeing. This is all the memory that was in use when they began. */
    public long mostGarbageBytes() {
        return pendingGarbage.get() == 0 ? 0 : usedBytesAtFirstGarbage;
    }

    /** The size of the flushed tables that a capture keeps, if their keys were of average size. */
    public long flushedBytes() {
        return flushedBytes;
    }

    public void setUsageRules(Usage.Rules rules) {
        usageRules = rules;
    }

    /** Whether a snapshot's {@link Capture} is under way. */
    public boolean isCapturing() {
        return capture != null;
    }

    /** How often a database has been emptied. */
    public long emptyings() {
        return emptyings.get();
    }

    /** While the data is being loaded, nothing sweeps it. */
    public void setLoading(boolean on) {
        loading = on;
    }

    public boolean isLoading() {
        return loading;
    }

    /** With sweeping off, a dead key goes only when a command meets it. */
    public void setSweeping(boolean on) {
        sweeping = on;
    }

    /** While it is, dead keys are hidden from readers but not deleted. */
    public void setExpiryPaused(boolean on) {
        expiryPaused = on;
    }

    /** A replica hides dead keys too, and leaves deleting them to its primary. It is set under every stripe. */
    public void setReplica(boolean on) {
        replica = on;
    }

    public boolean isReplica() {
        return replica;
    }

    public boolean isExpiryPaused() {
        return replica || expiryPaused;
    }

    public Census census(int database) {
        long keys = 0;
        long timed = 0;
        double deadlineSum = 0;
        for (int stripe = 0; isUsed(database) && stripe < stripes.count(); stripe++) {
            long shard = shard(database, stripe);
            keys += table.size(shard);
            timed += memory.getLong(shard + DEADLINE_COUNT);
            deadlineSum += memory.getDouble(shard + DEADLINE_SUM);
        }
        return new Census(
                keys,
                timed,
                timed == 0 ? 0 : (long) Math.max(0, deadlineSum / (double) timed - (double) clock.millis()));
    }

    /** Frees the databases' own blocks, and the heap with whatever is left in it. */
    @Override
    public void close() {
        for (int database = 0; database < databases.length(); database++) {
            if (isUsed(database)) {
                allocator.free(databases.getAndSet(database, NULL), (long) stripes.count() * SHARD_BYTES);
            }
        }
        heap.close();
    }

    void countGarbage() {
        if (pendingGarbage.get() == 0) {
            usedBytesAtFirstGarbage = heap.usedBytes();
        }
        pendingGarbage.incrementAndGet();
    }

    /** The caller holds every stripe. */
    void setFlushedBytes(long bytes) {
        flushedBytes = bytes;
    }

    /** The {@link #census} of all databases. */
    public long keyCount() {
        long keys = 0;
        for (int database = 0; database < databases.length(); database++) {
            keys += census(database).keys();
        }
        return keys;
    }

    long averageKeyBytes() {
        return Math.max(1, Math.ceilDiv(heap.usedBytes() - flushedBytes, Math.max(1, keyCount())));
    }

    Usage.Rules usageRules() {
        return usageRules;
    }

    boolean isSweeping() {
        return sweeping && !loading;
    }

    boolean isUsed(int database) {
        return databases.get(database) != NULL;
    }

    long shard(int database, int stripe) {
        long block = databases.get(database);
        return (block == NULL ? open(database) : block) + (long) stripe * SHARD_BYTES;
    }

    void clear(long shard) {
        table.create(shard);
        memory.putLong(shard + DEADLINE_COUNT, 0);
        memory.putDouble(shard + DEADLINE_SUM, 0);
        memory.putLong(shard + EVICTION_HAND, 0);
        restamp(memory, shard);
    }

    /** Must follow every change to the shard's table. The stamp may start at any value. */
    static void restamp(Memory memory, long shard) {
        VarHandle.storeStoreFence();
        memory.putLong(shard + STAMP, memory.getLong(shard + STAMP) + 1);
    }

    /** The caller holds every stripe. */
    synchronized void swap(int first, int second) {
        long firstBlock = shard(first, 0);
        databases.set(first, shard(second, 0));
        databases.set(second, firstBlock);
    }

    private synchronized long open(int database) {
        if (!isUsed(database)) {
            long block = allocator.allocate((long) stripes.count() * SHARD_BYTES);
            for (int stripe = 0; stripe < stripes.count(); stripe++) {
                clear(block + (long) stripe * SHARD_BYTES);
            }
            databases.set(database, block);
        }
        return databases.get(database);
    }
}
