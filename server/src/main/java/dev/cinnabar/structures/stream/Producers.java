package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Table;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A view of what a stream remembers of its idempotent producers: a receipt for each recent message, which gives the ID
 * that the message got.
 *
 * <pre>
 * root       producers by name | chain of all receipts | tracked | added | duplicates | duration | most per producer
 * producer   receipts by message | chain of its receipts | name
 * receipt    entry ID | deadline | producer | links in the stream | links in the producer | message
 * </pre>
 *
 * <p>Both chains are oldest first. A producer exists only while it has receipts.
 */
public final class Producers {
    public static final int LONGEST_DURATION_SECONDS = 86_400;
    public static final int LARGEST_MAX_SIZE = 10_000;

    private static final int TABLE = 0;
    private static final int RECEIPTS = TABLE + Table.ROOT_BYTES;
    private static final int TRACKED = RECEIPTS + Chain.BYTES;
    private static final int ADDED = TRACKED + Long.BYTES;
    private static final int DUPLICATES = ADDED + Long.BYTES;
    private static final int DURATION = DUPLICATES + Long.BYTES;
    private static final int MAX_SIZE = DURATION + Integer.BYTES;
    static final int ROOT_BYTES = MAX_SIZE + Integer.BYTES;

    private static final int ID = 0;
    private static final int DEADLINE = ID + StreamId.BYTES;
    private static final int PRODUCER = DEADLINE + Long.BYTES;
    private static final int STREAM_LINKS = PRODUCER + ADDRESS_BYTES;
    private static final int PRODUCER_LINKS = STREAM_LINKS + Chain.BYTES;

    /** A receipt's age is that of its ID. Like Redis, which looks once a second, we keep even a stale one that long. */
    private static final int LEAST_LIFE_MILLIS = 1000;

    private final Memory memory;
    private final NamedRecords producers;
    private final NamedRecords receipts;
    private final Chain ofStream;
    private final Chain ofProducer;
    private final StreamId found = new StreamId();
    private long root;

    Producers(Allocator allocator, Table table) {
        memory = allocator.memory();
        producers = new NamedRecords(allocator, table, RECEIPTS + Chain.BYTES);
        receipts = new NamedRecords(allocator, table, PRODUCER_LINKS + Chain.BYTES);
        ofStream = new Chain(memory, STREAM_LINKS);
        ofProducer = new Chain(memory, PRODUCER_LINKS);
    }

    Producers at(long root) {
        this.root = root;
        return this;
    }

    void create() {
        producers.create(root + TABLE);
    }

    /** A change forgets all receipts. */
    public void configure(int durationSeconds, int maxSize) {
        if (durationSeconds != durationSeconds() || maxSize != maxSize()) {
            release(Budget.unlimited());
        }
        memory.putInt(root + DURATION, durationSeconds);
        memory.putInt(root + MAX_SIZE, maxSize);
    }

    public int durationSeconds() {
        return memory.getInt(root + DURATION);
    }

    public int maxSize() {
        return memory.getInt(root + MAX_SIZE);
    }

    public long count() {
        return producers.size(root + TABLE);
    }

    public long tracked() {
        return memory.getLong(root + TRACKED);
    }

    public long added() {
        return memory.getLong(root + ADDED);
    }

    public long duplicates() {
        return memory.getLong(root + DUPLICATES);
    }

    public void countDuplicate() {
        adjust(DUPLICATES, 1);
    }

    /** The ID that this message got, if it is remembered. Holds until the next call. */
    public @Nullable StreamId find(Slice producerName, Slice message) {
        long producer = producers.find(root + TABLE, producerName);
        long receipt = producer == NULL ? NULL : receipts.find(producer + TABLE, message);
        return receipt == NULL ? null : found.load(memory, receipt + ID);
    }

    /** Remembers a new message, at the cost of its producer's oldest if that has too many. */
    public void record(Slice producerName, Slice message, StreamId id, long now) {
        add(producerName, message, id, Math.max(deadlineOf(id), now + LEAST_LIFE_MILLIS));
        adjust(ADDED, 1);
    }

    /** Takes a receipt from a snapshot, unless it is due to go. {@link #finishRestoring} follows the last. */
    public void restore(Slice producerName, Slice message, StreamId id, long now) {
        if (deadlineOf(id) >= now) {
            add(producerName, message, id, deadlineOf(id));
        }
    }

    public void finishRestoring(long added, long duplicates) {
        memory.putLong(root + ADDED, added);
        memory.putLong(root + DUPLICATES, duplicates);
        ofStream.sort(
                root + RECEIPTS,
                tracked(),
                (one, other) -> Long.compare(memory.getLong(one + DEADLINE), memory.getLong(other + DEADLINE)));
    }

    /** In the order of their names. */
    public long[] all() {
        return producers.sorted(root + TABLE, producer -> true);
    }

    /** Holds until the next call. */
    public Slice name(long producer) {
        return producers.name(producer);
    }

    public long receiptCount(long producer) {
        return receipts.size(producer + TABLE);
    }

    public long oldestReceipt(long producer) {
        return ofProducer.first(producer + RECEIPTS);
    }

    /** Of the same producer, or NULL. */
    public long nextReceipt(long receipt) {
        return ofProducer.next(receipt);
    }

    /** Holds until the next call. */
    public Slice message(long receipt) {
        return receipts.name(receipt);
    }

    /** Holds until the next call. */
    public StreamId id(long receipt) {
        return found.load(memory, receipt + ID);
    }

    private long deadlineOf(StreamId id) {
        long issued = id.millis() < 0 ? Long.MAX_VALUE : id.millis();
        return Math.min(issued, Long.MAX_VALUE / 2) + 1000L * durationSeconds();
    }

    private void add(Slice producerName, Slice message, StreamId id, long deadline) {
        add(findOrAdd(producerName), message, id, deadline);
    }

    private long findOrAdd(Slice name) {
        long producer = producers.find(root + TABLE, name);
        if (producer == NULL) {
            producer = producers.add(root + TABLE, name);
            receipts.create(producer + TABLE);
        }
        return producer;
    }

    private void add(long producer, Slice message, StreamId id, long deadline) {
        long receipt = receipts.add(producer + TABLE, message);
        id.store(memory, receipt + ID);
        memory.putLong(receipt + DEADLINE, deadline);
        memory.putAddress(receipt + PRODUCER, producer);
        ofStream.append(root + RECEIPTS, receipt);
        ofProducer.append(producer + RECEIPTS, receipt);
        adjust(TRACKED, 1);
        if (receipts.size(producer + TABLE) > maxSize()) {
            remove(ofProducer.first(producer + RECEIPTS));
        }
    }

    /** When the oldest receipt is due to go, or {@link Table#NEVER}. */
    public long nextDeadline() {
        long oldest = ofStream.first(root + RECEIPTS);
        return oldest == NULL ? Table.NEVER : memory.getLong(oldest + DEADLINE);
    }

    /** Forgets the receipts whose deadline is before {@code now}, as far as the budget goes. */
    public void expire(long now, Budget budget) {
        while (nextDeadline() < now && !budget.isSpent()) {
            remove(ofStream.first(root + RECEIPTS));
            budget.spend(1);
        }
    }

    private void remove(long receipt) {
        long producer = memory.getAddress(receipt + PRODUCER);
        ofStream.remove(root + RECEIPTS, receipt);
        ofProducer.remove(producer + RECEIPTS, receipt);
        receipts.remove(producer + TABLE, receipt);
        adjust(TRACKED, -1);
        if (receipts.size(producer + TABLE) == 0) {
            producers.remove(root + TABLE, producer);
        }
    }

    void copyFrom(Producers source) {
        memory.copy(source.root + ADDED, root + ADDED, ROOT_BYTES - ADDED);
        long original = NULL;
        long copy = NULL;
        for (long receipt = ofStream.first(source.root + RECEIPTS); receipt != NULL; receipt = ofStream.next(receipt)) {
            if (original != memory.getAddress(receipt + PRODUCER)) {
                original = memory.getAddress(receipt + PRODUCER);
                copy = findOrAdd(producers.name(original));
                if (receiptCount(copy) == 0) {
                    receipts.reserve(copy + TABLE, receiptCount(original));
                }
            }
            add(copy, receipts.name(receipt), found.load(memory, receipt + ID), memory.getLong(receipt + DEADLINE));
        }
    }

    /** One step over the producers' own records. {@code later} gets their names, for {@link #relocateReceipts}. */
    long relocate(long cursor, Mover mover, Consumer<Slice> later) {
        return producers.relocate(root + TABLE, cursor, mover, producer -> {
            later.accept(name(producer).copy());
            long moved = producers.relocate(producer, mover);
            if (moved != producer) {
                for (long receipt = oldestReceipt(moved); receipt != NULL; receipt = nextReceipt(receipt)) {
                    memory.putAddress(receipt + PRODUCER, moved);
                }
            }
            return moved;
        });
    }

    long relocateReceipts(Slice producerName, long cursor, Mover mover) {
        long producer = producers.find(root + TABLE, producerName);
        if (producer == NULL) {
            return 0;
        }
        return receipts.relocate(producer + TABLE, cursor, mover, receipt -> {
            long moved = receipts.relocate(receipt, mover);
            if (moved != receipt) {
                ofStream.follow(root + RECEIPTS, moved);
                ofProducer.follow(producer + RECEIPTS, moved);
            }
            return moved;
        });
    }

    boolean release(Budget budget) {
        memory.fill(root + RECEIPTS, ADDED - RECEIPTS, 0);
        return producers.drain(root + TABLE, budget, producer -> receipts.freeAll(producer + TABLE, budget));
    }

    long bytes() {
        return producers.bytes(root + TABLE, producer -> receipts.bytes(producer + TABLE, receipt -> 0));
    }

    private void adjust(int counter, int change) {
        memory.putLong(root + counter, memory.getLong(root + counter) + change);
    }
}
