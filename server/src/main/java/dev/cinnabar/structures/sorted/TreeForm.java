package dev.cinnabar.structures.sorted;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Guesses;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * A large sorted set: a block for each entry, found by member through a {@link Table} and by order through a {@link
 * RankTree}. One thread's view.
 *
 * <pre>
 * root  table | tree | bytes of all entries:8
 * </pre>
 */
final class TreeForm implements Form {
    private static final int TREE = Table.ROOT_BYTES;
    private static final int ENTRY_BYTES = TREE + RankTree.ROOT_BYTES;
    static final int ROOT_BYTES = ENTRY_BYTES + Long.BYTES;

    /** Entries whose cache misses are taken together when a range is removed. */
    private static final int BATCH = 32;

    private final Allocator allocator;
    private final Memory memory;
    private final Prefetcher lines;
    private final Table table;
    private final RankTree tree;
    private final Boundary place = new Boundary();
    private final LongConsumer disposal = this::free;
    private final long[] batch = new long[BATCH];
    private final double[] batchScores = new double[BATCH];
    private final Guesses lookups;
    private final Scratch movingMember = new Scratch();
    private long root;

    TreeForm(Allocator allocator, KeyHasher hasher) {
        this.allocator = allocator;
        memory = allocator.memory();
        lines = new Prefetcher(memory);
        lookups = new Guesses(memory, BATCH);
        table = new Table(allocator, hasher);
        tree = new RankTree(allocator);
    }

    void open(long root) {
        this.root = root;
    }

    void create(long root) {
        open(root);
        table.create(root);
        memory.putLong(root + ENTRY_BYTES, 0);
        tree.create(root + TREE);
    }

    /** For an empty set that is about to get so many members. */
    void reserve(long members) {
        table.reserve(root, members);
    }

    @Override
    public long size() {
        return table.size(root);
    }

    @Override
    public long find(Slice member) {
        return table.find(root, member);
    }

    @Override
    public long rank(long entry, Slice member) {
        return tree.rank(root + TREE, entry, after(entry, member));
    }

    @Override
    public long countBefore(Boundary boundary) {
        return tree.countBefore(root + TREE, boundary);
    }

    @Override
    public void read(long firstRank, int count, long[] entries, double[] scores) {
        tree.read(root + TREE, firstRank, count, entries, scores);
    }

    @Override
    public void add(Slice member, double score) {
        order(addUnordered(member, score), member, score);
    }

    @Override
    public void rescore(long entry, Slice member, double score) {
        tree.locate(root + TREE, entry, after(entry, member));
        if (tree.isPlaceFor(score)) {
            tree.replaceLocated(rescoreUnordered(entry, member, score), score);
        } else {
            tree.removeLocated(root + TREE);
            order(rescoreUnordered(entry, member, score), member, score);
        }
    }

    @Override
    public void remove(long entry, Slice member) {
        tree.locate(root + TREE, entry, after(entry, member));
        tree.removeLocated(root + TREE);
        table.remove(root, table.hash(member), entry);
        free(entry);
    }

    @Override
    public void removeRange(long firstRank, long count) {
        for (long left = count; left > 0; left -= BATCH) {
            int run = (int) Math.min(left, BATCH);
            read(firstRank, run, batch, batchScores);
            tree.removeRange(root + TREE, firstRank, run);
            hashBatch(run);
            for (int i = 0; i < run; i++) {
                table.remove(root, lookups.hash(i), batch[i]);
                free(batch[i]);
            }
        }
    }

    /** The member must be new, and belong after all others. */
    void append(Slice member, double score) {
        tree.append(root + TREE, addUnordered(member, score), score);
    }

    /** Returns the new entry, which the tree lacks until {@link #order} is called for it. */
    long addUnordered(Slice member, double score) {
        long entry = allocate(member, score);
        table.addOwned(root, table.hash(member), entry, entry, Entries.size(member, score));
        return entry;
    }

    /** For an entry that the tree lacks. Returns its address, which changes if the score's width does. */
    long rescoreUnordered(long entry, Slice member, double score) {
        if (Entries.size(member, score) == Entries.size(memory, entry)) {
            Entries.write(memory, entry, member, score);
            return entry;
        }
        long moved = allocate(member, score);
        table.replace(root, table.hash(member), entry, moved);
        free(entry);
        return moved;
    }

    void order(long entry, Slice member, double score) {
        tree.add(root + TREE, entry, place.atEntry(member, score, true));
    }

    void forEachUnordered(LongConsumer visitor) {
        table.forEach(root, visitor);
    }

    long scan(long cursor, LongConsumer visitor) {
        return table.scan(root, cursor, visitor);
    }

    long random(RandomGenerator random) {
        return table.random(root, random);
    }

    long bytes() {
        return table.bytes(root) + tree.bytes(root + TREE) + memory.getLong(root + ENTRY_BYTES);
    }

    boolean release(Budget budget) {
        return tree.release(root + TREE, budget) && table.drain(root, budget, disposal);
    }

    /** Walks the table and the entries, and then the tree, for which the cursor is the complement of a rank. */
    long relocate(long cursor, Mover mover) {
        if (cursor >= 0) {
            long next = table.relocate(root, cursor, mover, entry -> relocateEntry(entry, mover));
            return next == 0 ? ~(size() - 1) : next;
        }
        return ~(tree.relocatePath(root + TREE, Math.min(~cursor, size() - 1), mover) - 1);
    }

    private long relocateEntry(long entry, Mover mover) {
        int size = Entries.size(memory, entry);
        return mover.wants(entry, size)
                ? tree.moveEntry(
                        root + TREE, entry, size, after(entry, Prefixed.read(memory, entry, movingMember)), mover)
                : entry;
    }

    /** Also loads the entries and then their buckets, each in one wave of cache misses. */
    private void hashBatch(int count) {
        for (int i = 0; i < count; i++) {
            lines.add(batch[i]);
        }
        lines.load();
        lookups.clear();
        for (int i = 0; i < count; i++) {
            lookups.add(root, table.hashOf(batch[i]));
        }
        lookups.loadBuckets();
    }

    private Boundary after(long entry, Slice member) {
        return place.atEntry(member, Entries.score(memory, entry), true);
    }

    private long allocate(Slice member, double score) {
        int size = Entries.size(member, score);
        long entry = allocator.allocate(size);
        Entries.write(memory, entry, member, score);
        addToEntryBytes(Allocator.capacity(size));
        return entry;
    }

    private void free(long entry) {
        int size = Entries.size(memory, entry);
        allocator.free(entry, size);
        addToEntryBytes(-Allocator.capacity(size));
    }

    private void addToEntryBytes(long change) {
        memory.putLong(root + ENTRY_BYTES, memory.getLong(root + ENTRY_BYTES) + change);
    }
}
