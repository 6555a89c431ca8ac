package dev.cinnabar.structures.hash;

import static dev.cinnabar.structures.Table.NEVER;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.OwningTable;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Population;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;

/**
 * A large hash: an {@link OwningTable} whose elements are a {@link Prefixed} field and its {@link Values value}. The root
 * ends with the cursor of the sweep for due fields, so that one can go on in slices.
 */
public final class TableHash extends Hash implements Population.Direct {
    private static final int SWEEP_CURSOR = OwningTable.ROOT_BYTES;
    private static final int ROOT_BYTES = SWEEP_CURSOR + Long.BYTES;

    private final Table table;
    private final OwningTable elements;
    private final LoosePayload underConstruction;
    private final Item valueItem = new Item();
    private final LongList due = new LongList();
    private final LongUnaryOperator deadlineOf = this::deadline;
    private Payload root;

    public TableHash(Allocator allocator, Table table) {
        super(allocator.memory());
        this.table = table;
        elements = new OwningTable(allocator, table, this::end);
        underConstruction = new LoosePayload(allocator);
        root = underConstruction;
    }

    public TableHash open(Payload payload) {
        root = payload;
        return this;
    }

    /** Turns the packed hash that is open on {@code payload} into a table. */
    public TableHash convert(PackedHash packed, Payload payload) {
        create(underConstruction);
        open(underConstruction);
        try {
            packed.forEach(entry -> add(packed.field(entry), packed.value(entry), packed.deadline(entry)));
            underConstruction.moveTo(payload);
        } catch (OutOfSpaceException e) {
            release(Budget.unlimited());
            underConstruction.resize(0);
            throw e;
        }
        return open(payload);
    }

    @Override
    public long size() {
        return table.size(root.address());
    }

    @Override
    public long find(Slice field) {
        return table.find(root.address(), field);
    }

    @Override
    public Slice field(long entry) {
        return Prefixed.read(memory, entry, fieldScratch);
    }

    @Override
    public void sendField(long entry, StringSink sink) {
        Prefixed.send(memory, entry, sink);
    }

    @Override
    public long earliestDeadline() {
        return table.earliestDeadline(root.address());
    }

    @Override
    public long add(Slice field, Slice value, long deadline) {
        return add(field, valueItem.of(value), deadline);
    }

    /** The same, without printing a number. */
    public long add(Slice field, Item value, long deadline) {
        long entry = elements.add(root.address(), field, Values.size(value, deadline));
        Values.write(memory, afterField(entry), value, deadline);
        note(root, table.hash(field), deadline);
        return entry;
    }

    @Override
    public long setValue(long entry, Slice field, Slice value) {
        long deadline = deadline(entry);
        long size = afterField(entry) - entry + Values.size(valueItem.of(value), deadline);
        long resized = elements.resize(root.address(), field, entry, size);
        Values.write(memory, afterField(resized), valueItem, deadline);
        return resized;
    }

    /** A cleared deadline keeps its room until the value changes, so that a long value is moved at most once. */
    @Override
    public long setDeadline(long entry, Slice field, long deadline) {
        long timed = Values.hasDeadlineRoom(memory, afterField(entry)) ? entry : makeDeadlineRoom(entry, field);
        Values.putDeadline(memory, afterField(timed), deadline);
        note(root, table.hash(field), deadline);
        return timed;
    }

    @Override
    public void remove(long entry, Slice field) {
        elements.remove(root.address(), table.hash(field), entry);
    }

    @Override
    public void forEach(LongConsumer visitor) {
        table.forEach(root.address(), visitor);
    }

    @Override
    public long scan(long cursor, LongConsumer visitor) {
        return table.scan(root.address(), cursor, visitor);
    }

    @Override
    public long random(RandomGenerator random) {
        return table.random(root.address(), random);
    }

    @Override
    public void expire(long now, Budget budget, Consumer<Slice> expired) {
        long address = root.address();
        while (earliestDeadline() < now && !budget.isSpent()) {
            due.clear();
            long cursor = table.sweep(address, memory.getLong(address + SWEEP_CURSOR), now, deadlineOf, due, budget);
            memory.putLong(address + SWEEP_CURSOR, cursor);
            for (int i = 0; i < due.size(); i++) {
                Slice field = field(due.get(i));
                expired.accept(field);
                remove(due.get(i), field);
            }
            budget.spend(due.size());
        }
    }

    /** Makes {@code target} an equal, independent hash. */
    public void copyTo(Payload target) {
        create(target);
        elements.createCopy(target.address(), root.address());
    }

    /** Frees everything but the payload, within the budget. Returns true once that is done. */
    public boolean release(Budget budget) {
        return elements.release(root.address(), budget);
    }

    public long relocate(long cursor, Mover mover) {
        return elements.relocate(root.address(), cursor, mover);
    }

    /** Without the payload. */
    public long bytes() {
        return elements.bytes(root.address());
    }

    @Override
    long afterField(long entry) {
        return Prefixed.end(memory, entry);
    }

    private long end(long entry) {
        return Values.end(memory, afterField(entry));
    }

    private void create(Payload payload) {
        payload.resize(ROOT_BYTES);
        elements.create(payload.address());
        memory.putLong(payload.address() + SWEEP_CURSOR, 0);
    }

    private long makeDeadlineRoom(long entry, Slice field) {
        long size = end(entry) - entry;
        long grown = elements.resize(root.address(), field, entry, size + Values.DEADLINE_BYTES);
        long value = afterField(grown);
        memory.copy(value, value + Values.DEADLINE_BYTES, grown + size - value);
        return grown;
    }

    private void note(Payload hash, long fieldHash, long deadline) {
        if (deadline != NEVER) {
            table.noteDeadline(hash.address(), fieldHash, deadline);
        }
    }
}
