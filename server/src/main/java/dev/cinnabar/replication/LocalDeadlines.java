package dev.cinnabar.replication;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The keys with deadlines that a writable replica's own clients have written. No primary will delete those, so the replica
 * goes round them itself.
 *
 * <p>They are named in one table off the heap, by database (4 bytes) and key. The monitor guards it, and is taken after a
 * stripe, never before.
 */
public final class LocalDeadlines {
    private static final int KEYS_PER_STEP = 256;

    private final Server server;
    private long root = NULL;
    private long cursor;
    private volatile long count;

    private LocalDeadlines(Server server) {
        this.server = server;
    }

    public static LocalDeadlines of(Server server) {
        return server.feature(LocalDeadlines.class, LocalDeadlines::new);
    }

    /** Called on a replica for each key that has changed, under its lock. */
    public void noteChange(Workspace workspace, int database, Slice key) {
        Entry entry = workspace.keys().isReplaying() ? null : workspace.keys().peek(database, key);
        if (entry != null && entry.deadline() != Entry.NO_DEADLINE) {
            ByteBuffer name = ByteBuffer.allocate(Integer.BYTES + key.length());
            add(
                    workspace,
                    Slice.of(name.putInt(database)
                            .put(key.array(), key.offset(), key.length())
                            .array()));
        }
    }

    long count() {
        return count;
    }

    void tick() {
        if (count > 0) {
            server.roam(this::sweep);
        }
    }

    /** The memory is freed later, in slices. */
    synchronized void clear(Workspace workspace) {
        long old = root;
        root = NULL;
        count = 0;
        if (old != NULL) {
            Allocator allocator = workspace.allocator();
            Table table = table(workspace);
            workspace.keys().garbage().add(budget -> {
                boolean done = table.drain(old, budget, element -> free(allocator, element));
                if (done) {
                    allocator.free(old, Table.ROOT_BYTES);
                }
                return done;
            });
        }
    }

    /** It goes on at once while many of the keys that it meets are due. */
    private void sweep(Workspace workspace) {
        if (server.store().isLoading() || server.pause().isActive()) {
            return;
        }
        Keyspace keys = workspace.keys();
        long before = count;
        for (Slice name : nextNames(workspace)) {
            Slice key = new Slice().wrap(name.array(), Integer.BYTES, name.length() - Integer.BYTES);
            keys.startCommand();
            keys.select(ByteBuffer.wrap(name.array()).getInt());
            keys.setReplaying(false);
            Entry entry = keys.findEvenIfDead(key);
            if (entry == null
                    || entry.deadline() == Entry.NO_DEADLINE
                    || (entry.isDead(keys.now()) && keys.write(key) == null)) {
                remove(workspace, name);
            }
        }
        if (before - count > KEYS_PER_STEP / 10) {
            tick();
        }
    }

    private synchronized List<Slice> nextNames(Workspace workspace) {
        LongList elements = new LongList();
        while (root != NULL && elements.size() < KEYS_PER_STEP) {
            cursor = table(workspace).scan(root, cursor, elements);
            if (cursor == 0) {
                break;
            }
        }
        List<Slice> names = new ArrayList<>();
        Scratch scratch = new Scratch();
        for (int i = 0; i < elements.size(); i++) {
            names.add(
                    Prefixed.read(workspace.memory(), elements.get(i), scratch).copy());
        }
        return names;
    }

    private synchronized void add(Workspace workspace, Slice name) {
        Table table = table(workspace);
        if (root == NULL) {
            root = workspace.allocator().allocate(Table.ROOT_BYTES);
            table.create(root);
        }
        if (table.find(root, name) == NULL) {
            long element = workspace.allocator().allocate(Prefixed.size(name.length()));
            Prefixed.write(workspace.memory(), element, name);
            table.add(root, table.hash(name), element);
            count = table.size(root);
        }
    }

    private synchronized void remove(Workspace workspace, Slice name) {
        Table table = table(workspace);
        long element = table.find(root, name);
        if (element != NULL) {
            table.remove(root, table.hash(name), element);
            free(workspace.allocator(), element);
            count = table.size(root);
        }
    }

    private static void free(Allocator allocator, long element) {
        allocator.free(element, Prefixed.end(allocator.memory(), element) - element);
    }

    private static Table table(Workspace workspace) {
        return workspace.tool(LoopTable.class, own -> new LoopTable(own.newTable())).table;
    }

    private record LoopTable(Table table) {}
}
