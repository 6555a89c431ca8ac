package dev.cinnabar.structures.set;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.OwningTable;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Population;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/** A large set: an {@link OwningTable} whose elements are nothing but their {@link Prefixed} keys. */
final class TableForm extends Form implements Population.Direct {
    private final Table table;
    private final OwningTable elements;

    TableForm(Allocator allocator, Table table, Payload payload) {
        super(allocator.memory(), payload);
        this.table = table;
        elements = new OwningTable(allocator, table, element -> Prefixed.end(memory, element));
    }

    @Override
    void create() {
        payload.resize(OwningTable.ROOT_BYTES);
        elements.create(payload.address());
    }

    @Override
    public long size() {
        return table.size(payload.address());
    }

    @Override
    Item member(long handle, Item into) {
        return into.of(Prefixed.read(memory, handle, into.scratch()));
    }

    @Override
    void send(long handle, StringSink sink) {
        Prefixed.send(memory, handle, sink);
    }

    @Override
    long find(Item member) {
        return table.find(payload.address(), member.text());
    }

    @Override
    void add(Item member) {
        elements.add(payload.address(), member.text(), 0);
    }

    @Override
    void remove(long handle, Item member) {
        elements.remove(payload.address(), table.hash(member.text()), handle);
    }

    @Override
    public void forEach(LongConsumer visitor) {
        table.forEach(payload.address(), visitor);
    }

    @Override
    public long random(RandomGenerator random) {
        return table.random(payload.address(), random);
    }

    @Override
    long scan(long cursor, LongConsumer visitor) {
        return table.scan(payload.address(), cursor, visitor);
    }

    @Override
    void copyTo(Payload target) {
        target.resize(OwningTable.ROOT_BYTES);
        elements.createCopy(target.address(), payload.address());
    }

    @Override
    boolean release(Budget budget) {
        return elements.release(payload.address(), budget);
    }

    @Override
    long relocate(long cursor, Mover mover) {
        return elements.relocate(payload.address(), cursor, mover);
    }

    @Override
    long bytes() {
        return elements.bytes(payload.address());
    }
}
