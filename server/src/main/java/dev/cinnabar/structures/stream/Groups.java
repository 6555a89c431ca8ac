package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Table;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A view of a stream's consumer groups, by name. It hands out one {@link Group} view, which each lookup moves. */
public final class Groups {
    /** After the table: whether some group may have something to {@link Group#tidy}. */
    private static final int IS_UNTIDY = Table.ROOT_BYTES;

    static final int ROOT_BYTES = IS_UNTIDY + 1;

    private final Memory memory;
    private final Table table;
    private final NamedRecords records;
    private final Group group;
    private final Group other;
    private final LongList names = new LongList();
    private long root;
    private boolean listed;

    Groups(Allocator allocator, Table table, IdTree tree) {
        memory = allocator.memory();
        this.table = table;
        records = new NamedRecords(allocator, table, Group.FIELD_BYTES);
        group = new Group(allocator, table, tree, records);
        other = new Group(allocator, table, tree, records);
    }

    Groups at(long root) {
        this.root = root;
        listed = false;
        return this;
    }

    void create() {
        records.create(root);
    }

    public long count() {
        return records.size(root);
    }

    public @Nullable Group find(Slice name) {
        long record = records.find(root, name);
        return record == NULL ? null : group.at(record);
    }

    /** The name must be new. */
    public Group add(Slice name) {
        listed = false;
        group.at(records.add(root, name)).consumers().create();
        return group;
    }

    /** Returns the job that frees the group in slices on this thread, and is true when done. It needs no stream. */
    public Predicate<Budget> remove(Group removed) {
        listed = false;
        long record = removed.record();
        records.detach(root, record);
        return budget -> {
            boolean done = other.at(record).release(budget);
            if (done) {
                records.free(record);
            }
            return done;
        };
    }

    /** Its pending entries go with it at once. Those that the budget cannot free are left for {@link #tidy}. */
    public void removeConsumer(Group from, long consumer, Budget budget) {
        from.removeConsumer(consumer);
        if (!from.tidy(budget)) {
            memory.putByte(root + IS_UNTIDY, 1);
        }
    }

    public boolean isUntidy() {
        return memory.getByte(root + IS_UNTIDY) != 0;
    }

    public void tidy(Budget budget) {
        if (isUntidy()) {
            for (int i = list() - 1; i >= 0; i--) {
                if (!listed(i).tidy(budget)) {
                    return;
                }
            }
            memory.putByte(root + IS_UNTIDY, 0);
        }
    }

    /** In the order of their names. */
    public void forEach(Consumer<Group> visitor) {
        for (long record : records.sorted(root, any -> true)) {
            visitor.accept(group.at(record));
        }
    }

    /** Whether some group has yet to read this ID, or to acknowledge it. */
    boolean need(StreamId id) {
        for (int i = list() - 1; i >= 0; i--) {
            if (listed(i).lastId().isBefore(id) || other.pending().find(id) != NULL) {
                return true;
            }
        }
        return false;
    }

    /** Takes the ID off every pending list. */
    void forget(StreamId id) {
        for (int i = list() - 1; i >= 0; i--) {
            listed(i).pending().remove(id);
        }
    }

    /** Lists the groups once for a command that asks about many IDs. Returns their number. */
    private int list() {
        if (!listed) {
            names.clear();
            table.forEach(root, names);
            listed = true;
        }
        return names.size();
    }

    private Group listed(int index) {
        return other.at(names.get(index) - Group.FIELD_BYTES);
    }

    void copyFrom(Groups source) {
        records.forEach(source.root, record -> add(other.at(record).name()).copyFrom(other));
    }

    /** One step over the groups' own records. {@code later} gets their names, to see to what they own. */
    long relocate(long cursor, Mover mover, Consumer<Slice> later) {
        listed = false;
        return records.relocate(root, cursor, mover, record -> {
            later.accept(records.name(record).copy());
            return records.relocate(record, mover);
        });
    }

    boolean release(Budget budget) {
        return records.drain(root, budget, record -> other.at(record).release(budget));
    }

    long bytes() {
        return records.bytes(root, record -> other.at(record).bytes());
    }
}
