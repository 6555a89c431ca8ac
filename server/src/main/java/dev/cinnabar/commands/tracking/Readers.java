package dev.cinnabar.commands.tracking;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.keyspace.Stripes;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One loop's tool for the record of which clients have read which keys. That lies off the heap, in one table for each
 * stripe, and as in Redis it knows no databases.
 *
 * <p>An element is the key behind its length, a 4-byte count, and that many 8-byte client ids in rising order.
 */
final class Readers {
    private static final long[] NOBODY = {};

    private final Workspace workspace;
    private final Tracking tracking;
    private final Stripes stripes;
    private final Guard guard;
    private final Allocator allocator;
    private final Memory memory;
    private final Table table;
    private final Scratch scratch = new Scratch();
    private int lastPickedStripe;

    Readers(Workspace workspace) {
        this.workspace = workspace;
        tracking = Tracking.of(workspace.server());
        stripes = workspace.server().store().stripes();
        guard = workspace.keys().guard();
        allocator = workspace.allocator();
        memory = workspace.memory();
        table = workspace.newTable();
    }

    void add(Slice key, long id) {
        guard.require(key);
        long root = openTable(stripes.of(key));
        long element = table.find(root, key);
        if (element == NULL) {
            element = allocator.allocate(Prefixed.size(key.length()) + (long) Integer.BYTES);
            memory.putInt(Prefixed.write(memory, element, key), 0);
            table.add(root, table.hash(key), element);
            tracking.keyCount.incrementAndGet();
        }
        int rank = rankOf(id, element);
        int count = count(element);
        if (rank < count && memory.getLong(idAt(element, rank)) == id) {
            return;
        }
        long grown = allocator.resize(element, bytes(element), bytes(element) + Long.BYTES);
        table.replace(root, table.hash(key), element, grown);
        if (rank < count) {
            memory.copy(idAt(grown, rank), idAt(grown, rank + 1), (long) (count - rank) * Long.BYTES);
        }
        memory.putLong(idAt(grown, rank), id);
        memory.putInt(Prefixed.end(memory, grown), count + 1);
        tracking.itemCount.incrementAndGet();
    }

    /** Forgets a key whose stripe is held, and returns the ids of its readers. */
    long[] remove(Slice key) {
        int stripe = stripes.of(key);
        long root = tracking.roots[stripe];
        long element = root == NULL ? NULL : table.find(root, key);
        if (element == NULL) {
            return NOBODY;
        }
        long[] ids = new long[count(element)];
        Arrays.setAll(ids, rank -> memory.getLong(idAt(element, rank)));
        table.remove(root, table.hash(key), element);
        allocator.free(element, bytes(element));
        if (table.size(root) == 0) {
            allocator.free(root, Table.ROOT_BYTES);
            tracking.roots[stripe] = NULL;
        }
        tracking.keyCount.decrementAndGet();
        tracking.itemCount.addAndGet(-ids.length);
        return ids;
    }

    /** A random key of the next stripe that has any and can be locked at once. It holds until the next call. */
    @Nullable
    Slice lockAnyKey() {
        for (int tried = 0; tried < stripes.count(); tried++) {
            int stripe = ++lastPickedStripe & (stripes.count() - 1);
            if (tracking.roots[stripe] != NULL && guard.tryLock(stripe) && tracking.roots[stripe] != NULL) {
                return Prefixed.read(memory, table.random(tracking.roots[stripe], workspace.random()), scratch);
            }
        }
        return null;
    }

    /** The caller holds every stripe. The memory is freed later, in slices. */
    void clear() {
        for (long root : tracking.roots) {
            if (root != NULL) {
                workspace.keys().garbage().add(budget -> {
                    boolean done = table.drain(root, budget, element -> allocator.free(element, bytes(element)));
                    if (done) {
                        allocator.free(root, Table.ROOT_BYTES);
                    }
                    return done;
                });
            }
        }
        Arrays.fill(tracking.roots, NULL);
        tracking.keyCount.set(0);
        tracking.itemCount.set(0);
    }

    private long openTable(int stripe) {
        if (tracking.roots[stripe] == NULL) {
            tracking.roots[stripe] = allocator.allocate(Table.ROOT_BYTES);
            table.create(tracking.roots[stripe]);
        }
        return tracking.roots[stripe];
    }

    /** The number of smaller ids. */
    private int rankOf(long id, long element) {
        int low = 0;
        for (int high = count(element); low < high; ) {
            int middle = (low + high) >>> 1;
            if (memory.getLong(idAt(element, middle)) < id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int count(long element) {
        return memory.getInt(Prefixed.end(memory, element));
    }

    private long idAt(long element, int rank) {
        return Prefixed.end(memory, element) + Integer.BYTES + (long) rank * Long.BYTES;
    }

    private long bytes(long element) {
        return idAt(element, count(element)) - element;
    }
}
