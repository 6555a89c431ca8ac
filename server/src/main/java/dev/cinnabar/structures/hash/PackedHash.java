package dev.cinnabar.structures.hash;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.Table.NEVER;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Items;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.PackedRun;
import dev.cinnabar.structures.Payload;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * A small hash: a {@link PackedRun} whose entries are a field, as one of the {@link Items}, and its {@link Values value}.
 *
 * <p>The order is the one that Redis shows. Fields with a deadline come first, earliest first and on a tie the one set
 * last; the others follow as they were added or lost their deadline.
 */
public final class PackedHash extends Hash {
    private final Item fieldItem = new Item();
    private final Item valueItem = new Item();
    private Payload run;

    public PackedHash(Allocator allocator) {
        super(allocator.memory());
        run = new LoosePayload(allocator);
    }

    public PackedHash create(Payload payload) {
        PackedRun.create(memory, payload);
        return open(payload);
    }

    /** Makes the payload a hash of these fields, which all differ, each followed by its value. */
    public void create(Payload payload, ItemList pairs) {
        PackedRun.create(memory, payload, pairs.size() / 2, pairs);
        open(payload);
    }

    public PackedHash open(Payload payload) {
        run = payload;
        return this;
    }

    @Override
    public long size() {
        return PackedRun.count(memory, run);
    }

    @Override
    public long find(Slice field) {
        int head = Items.head(fieldItem.of(field));
        int size = Items.size(fieldItem);
        for (long entry = PackedRun.start(run), end = PackedRun.end(run); entry < end; ) {
            if (Items.equals(memory, entry, head, fieldItem)) {
                return entry;
            }
            entry = Values.end(memory, Items.endExpecting(memory, entry, head, size));
        }
        return NULL;
    }

    @Override
    public Slice field(long entry) {
        return Items.read(memory, entry, fieldScratch);
    }

    @Override
    public void sendField(long entry, StringSink sink) {
        Items.send(memory, entry, sink);
    }

    /** Sends each field and its value, and if asked its deadline, or 0 for none. */
    public void sendAll(StringSink sink, boolean withDeadlines) {
        for (long at = PackedRun.start(run), end = PackedRun.end(run); at < end; ) {
            long value = Items.send(memory, at, sink);
            at = Items.send(memory, Values.item(memory, value), sink);
            if (withDeadlines) {
                long deadline = Values.deadline(memory, value);
                sink.bulk(deadline == NEVER ? 0 : deadline);
            }
        }
    }

    @Override
    public long earliestDeadline() {
        return size() == 0 ? NEVER : deadline(PackedRun.start(run));
    }

    @Override
    public long add(Slice field, Slice value, long deadline) {
        return insert(
                deadline == NEVER ? PackedRun.end(run) : firstNotBefore(deadline),
                fieldItem.of(field),
                valueItem.of(value),
                deadline);
    }

    /** For rebuilding a hash in the order that it had: the field follows those with the same deadline. */
    public void addAfterTies(Item field, Item value, long deadline) {
        insert(deadline == NEVER ? PackedRun.end(run) : firstNotBefore(deadline + 1), field, value, deadline);
    }

    private long insert(long place, Item field, Item value, long deadline) {
        int fieldSize = Items.size(field);
        long entry = PackedRun.splice(memory, run, place, place, fieldSize + Values.size(value, deadline));
        Items.write(memory, entry, field);
        Values.write(memory, entry + fieldSize, value, deadline);
        PackedRun.addToCount(memory, run, 1);
        return entry;
    }

    @Override
    public long setValue(long entry, Slice field, Slice value) {
        long old = valueItem(entry);
        long item = PackedRun.splice(memory, run, old, Items.end(memory, old), Items.size(valueItem.of(value)));
        Items.write(memory, item, valueItem);
        return item - (old - entry);
    }

    @Override
    public long setDeadline(long entry, Slice field, long deadline) {
        // The new entry goes in before the old one leaves, so that running out of memory loses nothing.
        long oldOffset = entry - run.address();
        long oldSize = next(entry) - entry;
        long added = add(field, value(entry), deadline);
        long offset = added - run.address();
        boolean movedAhead = offset <= oldOffset;
        remove(run.address() + oldOffset + (movedAhead ? next(added) - added : 0), field);
        return run.address() + (movedAhead ? offset : offset - oldSize);
    }

    @Override
    public void remove(long entry, Slice field) {
        PackedRun.splice(memory, run, entry, next(entry), 0);
        PackedRun.addToCount(memory, run, -1);
    }

    @Override
    public void forEach(LongConsumer visitor) {
        long end = PackedRun.end(run);
        for (long entry = PackedRun.start(run); entry < end; entry = next(entry)) {
            visitor.accept(entry);
        }
    }

    @Override
    public long random(RandomGenerator random) {
        long entry = PackedRun.start(run);
        for (int steps = random.nextInt((int) size()); steps > 0; steps--) {
            entry = next(entry);
        }
        return entry;
    }

    @Override
    public long scan(long cursor, LongConsumer visitor) {
        forEach(visitor);
        return 0;
    }

    @Override
    public void expire(long now, Budget budget, Consumer<Slice> expired) {
        long firstLive = firstNotBefore(now);
        int count = 0;
        for (long entry = PackedRun.start(run); entry < firstLive; entry = next(entry)) {
            expired.accept(field(entry));
            count++;
        }
        PackedRun.splice(memory, run, PackedRun.start(run), firstLive, 0);
        PackedRun.addToCount(memory, run, -count);
        budget.spend(1 + count);
    }

    @Override
    long afterField(long entry) {
        return Items.end(memory, entry);
    }

    private long next(long entry) {
        return Values.end(memory, afterField(entry));
    }

    private long firstNotBefore(long time) {
        long end = PackedRun.end(run);
        long entry = PackedRun.start(run);
        while (entry < end && deadline(entry) < time) {
            entry = next(entry);
        }
        return entry;
    }
}
