package dev.cinnabar.structures;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/**
 * Allocates, frees and accounts for the elements of a {@link Table} that nothing else points to. Its root is the table's,
 * followed by the memory that the elements take. Like a table, it is one thread's tool.
 */
public final class OwningTable {
    public static final int ROOT_BYTES = Table.ROOT_BYTES + Long.BYTES;

    private static final int ELEMENT_BYTES = Table.ROOT_BYTES;

    private final Allocator allocator;
    private final Memory memory;
    private final Table table;
    private final LongUnaryOperator endOf;
    private final LongConsumer disposal = this::free;

    /** {@code endOf} gives the address after an element. */
    public OwningTable(Allocator allocator, Table table, LongUnaryOperator endOf) {
        this.allocator = allocator;
        this.memory = allocator.memory();
        this.table = table;
        this.endOf = endOf;
    }

    public void create(long root) {
        table.create(root);
        memory.putLong(root + ELEMENT_BYTES, 0);
    }

    /** Adds an element with room for {@code extraBytes} after its key, which the caller must fill. */
    public long add(long root, Slice key, int extraBytes) {
        long size = (long) Prefixed.size(key.length()) + extraBytes;
        long element = allocator.allocate(size);
        Prefixed.write(memory, element, key);
        table.addOwned(root, table.hash(key), element, element, size);
        account(root, Allocator.capacity(size));
        return element;
    }

    /** Keeps the bytes that fit, and returns the element's new address. */
    public long resize(long root, Slice key, long element, long newSize) {
        long oldSize = size(element);
        long resized = allocator.resize(element, oldSize, newSize);
        if (resized != element) {
            table.replace(root, table.hash(key), element, resized);
            account(root, Allocator.capacity(newSize) - Allocator.capacity(oldSize));
        }
        return resized;
    }

    public void remove(long root, long hash, long element) {
        table.remove(root, hash, element);
        account(root, -Allocator.capacity(size(element)));
        free(element);
    }

    /** Sets up a deep copy of another table. */
    public void createCopy(long root, long source) {
        table.createCopy(root, source, element -> {
            long size = size(element);
            long copy = allocator.allocate(size);
            memory.copy(element, copy, size);
            return copy;
        });
        memory.putLong(root + ELEMENT_BYTES, memory.getLong(source + ELEMENT_BYTES));
    }

    /** Frees everything but the root, within the budget. Returns true once that is done. */
    public boolean release(long root, Budget budget) {
        return table.drain(root, budget, disposal);
    }

    /** One step of a {@link Relocation}. */
    public long relocate(long root, long cursor, Mover mover) {
        return table.relocate(root, cursor, mover, element -> mover.relocate(element, size(element)));
    }

    /** Without the root. */
    public long bytes(long root) {
        return table.bytes(root) + memory.getLong(root + ELEMENT_BYTES);
    }

    private void account(long root, long change) {
        memory.putLong(root + ELEMENT_BYTES, memory.getLong(root + ELEMENT_BYTES) + change);
    }

    private void free(long element) {
        allocator.free(element, size(element));
    }

    private long size(long element) {
        return endOf.applyAsLong(element) - element;
    }
}
