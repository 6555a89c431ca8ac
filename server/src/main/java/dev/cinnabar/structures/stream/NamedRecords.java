package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;

/**
 * One thread's tool for {@link Table}s of records of one kind. A record is one block: its fields, of a fixed size, and
 * then its name, which is what the table points at.
 */
final class NamedRecords {
    private static final int FEW_RECORDS = 128;

    private final Allocator allocator;
    private final Memory memory;
    private final Table table;
    private final LongList doomed = new LongList();
    private final int fieldBytes;
    private final Scratch name = new Scratch();
    private final RandomGenerator random = new SplittableRandom(0);

    NamedRecords(Allocator allocator, Table table, int fieldBytes) {
        this.allocator = allocator;
        memory = allocator.memory();
        this.table = table;
        this.fieldBytes = fieldBytes;
    }

    void create(long root) {
        table.create(root);
    }

    long size(long root) {
        return table.size(root);
    }

    long find(long root, Slice wanted) {
        long element = table.find(root, wanted);
        return element == NULL ? NULL : element - fieldBytes;
    }

    /** Adds a record under a name that is not in use. Its fields are zero. */
    long add(long root, Slice newName) {
        long record = allocator.allocate((long) fieldBytes + Prefixed.size(newName.length()));
        memory.fill(record, fieldBytes, 0);
        Prefixed.write(memory, record + fieldBytes, newName);
        table.addOwned(root, table.hash(newName), record + fieldBytes, record, recordBytes(record));
        return record;
    }

    /** For an empty table that is about to get so many records. */
    void reserve(long root, long count) {
        table.reserve(root, count);
    }

    /** Frees records that own nothing until the budget is spent. Until none is left, the table is good for nothing else. */
    boolean freeAll(long root, Budget budget) {
        return table.drain(root, budget, element -> free(element - fieldBytes));
    }

    void remove(long root, long record) {
        detach(root, record);
        free(record);
    }

    /** Takes the record out of its table, and leaves it to the caller to {@link #free}. */
    void detach(long root, long record) {
        table.remove(root, table.hashOf(record + fieldBytes), record + fieldBytes);
    }

    void free(long record) {
        allocator.free(record, recordBytes(record));
    }

    /** Holds until the next call. */
    Slice name(long record) {
        return Prefixed.read(memory, record + fieldBytes, name);
    }

    void forEach(long root, LongConsumer visitor) {
        table.forEach(root, element -> visitor.accept(element - fieldBytes));
    }

    /** The records that pass the filter, in the order of their names. */
    long[] sorted(long root, LongPredicate filter) {
        if (size(root) == 0) {
            return new long[0];
        }
        record Named(Slice name, long address) {}
        List<Named> found = new ArrayList<>();
        forEach(root, record -> {
            if (filter.test(record)) {
                found.add(new Named(name(record).copy(), record));
            }
        });
        found.sort(Comparator.comparing(Named::name));
        long[] records = new long[found.size()];
        Arrays.setAll(records, i -> found.get(i).address());
        return records;
    }

    /**
     * Removes records until the budget is spent, and returns true once none is left. A record goes when {@code release},
     * which may take several tries, says that it owns nothing more.
     */
    boolean drain(long root, Budget budget, LongPredicate release) {
        while (size(root) > 0 && !budget.isSpent()) {
            // A walk of a large table from its start would pass over ever more emptied buckets, and a draw is slow.
            doomed.clear();
            if (size(root) <= FEW_RECORDS) {
                table.forEach(root, doomed);
            } else {
                doomed.accept(table.random(root, random));
            }
            for (int i = 0; i < doomed.size() && !budget.isSpent(); i++) {
                long record = doomed.get(i) - fieldBytes;
                if (release.test(record)) {
                    remove(root, record);
                }
                budget.spend(1);
            }
        }
        return size(root) == 0;
    }

    /** One step of {@link Table#relocate}. The visitor gets each record, and returns its address from then on. */
    long relocate(long root, long cursor, Mover mover, LongUnaryOperator visitor) {
        return table.relocate(root, cursor, mover, element -> visitor.applyAsLong(element - fieldBytes) + fieldBytes);
    }

    long relocate(long record, Mover mover) {
        return mover.relocate(record, recordBytes(record));
    }

    /** The table and its records, with what {@code owned} counts for each. */
    long bytes(long root, LongUnaryOperator owned) {
        long[] total = {table.bytes(root)};
        forEach(root, record -> total[0] += Allocator.capacity(recordBytes(record)) + owned.applyAsLong(record));
        return total[0];
    }

    long recordBytes(long record) {
        return Prefixed.end(memory, record + fieldBytes) - record;
    }
}
