package dev.cinnabar.structures;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.memory.Prefetcher;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;

/**
 * The hash table behind the keyspace and large hashes, sets and sorted sets, at about 9 bytes for each element.
 *
 * <p>An element is any block that starts with its {@link Prefixed} key; its owner allocates and frees it. A table is
 * {@value #ROOT_BYTES} bytes that its owner keeps wherever it likes, and may move. This object holds no table: it is one
 * thread's tool for working on any of them.
 *
 * <p>A {@link Directory} spreads the elements over {@link Segments} of at most 16 KB, which the {@link Resizer} changes
 * one at a time. So no operation moves more than two thousand elements. The directory uses a hash's low 32 bits and the
 * segments the next 16; the top 16 are free for choosing between tables.
 *
 * <p>A visitor may read any table, but must not change the one that it is visiting.
 */
public final class Table {
    public static final int ROOT_BYTES = 32;

    /** The deadline of an element that has none. */
    public static final long NEVER = Long.MAX_VALUE;

    // The root starts with the directory's word.
    private static final int SIZE = 8;
    private static final int EARLIEST = 16;
    private static final int EARLIEST_IN_SWEEP = 24;
    private static final int NEXT_TO_DRAIN = EARLIEST_IN_SWEEP;

    /** What a table is for, which decides how full its segments get and how much of an element a walk loads ahead. */
    public enum Tuning {
        /** About 10 bytes for each element, of which one in twenty is outside its home bucket. */
        KEYS(24, 4, 64, 12),
        /** The same tables, for walks that read little more than each key. */
        KEY_HEADERS(24, 4, 28, 12),
        /** About 8 bytes. Any fuller, and runs of full buckets grow quickly. */
        MEMBERS(29, 8, 24, 3);

        /** The share of its slots, in 32nds, at which a segment is full. */
        final int fullness;

        /** More of these keep the bytes for each element more level, and rebuild a growing segment more often. */
        final int sizesPerDoubling;

        final int bytesLoadedAhead;

        /** Fewer where the elements themselves may be large. */
        final int bucketsRelocatedAtOnce;

        Tuning(int fullness, int sizesPerDoubling, int bytesLoadedAhead, int bucketsRelocatedAtOnce) {
            this.bucketsRelocatedAtOnce = bucketsRelocatedAtOnce;
            this.fullness = fullness;
            this.sizesPerDoubling = sizesPerDoubling;
            this.bytesLoadedAhead = bytesLoadedAhead;
        }
    }

    // A scan's cursor: prefix | depth:5 | position:8.
    private static final int CURSOR_DEPTH_SHIFT = 8;
    private static final int CURSOR_PREFIX_SHIFT = 13;

    /** A sweep's cursor is a prefix, with this bit set to tell a return to the first segment from the end. */
    private static final long SWEEP_UNFINISHED = 1L << 62;

    private final Tuning tuning;
    private final Allocator allocator;
    private final Memory memory;
    private final KeyHasher hasher;
    private final Directory directory;
    private final Segments segments;
    private final DeadlineHints hints;
    private final Resizer resizer;
    private final Scratch key = new Scratch();
    private final LongList relocating = new LongList();

    public Table(Allocator allocator, KeyHasher hasher) {
        this(allocator, hasher, Tuning.MEMBERS);
    }

    public Table(Allocator allocator, KeyHasher hasher, Tuning tuning) {
        this.tuning = tuning;
        this.allocator = allocator;
        this.memory = allocator.memory();
        this.hasher = hasher;
        directory = new Directory(allocator);
        segments = new Segments(allocator, tuning);
        hints = new DeadlineHints(allocator, segments);
        resizer = new Resizer(directory, segments, hints, this::hashOf);
    }

    /** Sets up an empty table, which owns no memory. */
    public void create(long root) {
        memory.putLong(root, NULL);
        memory.putLong(root + SIZE, 0);
        memory.putLong(root + EARLIEST, NEVER);
        memory.putLong(root + EARLIEST_IN_SWEEP, NEVER);
    }

    /** Sets up a table like another, deadlines included, of the copies that {@code copyOf} makes. Nothing is hashed. */
    public void createCopy(long root, long source, LongUnaryOperator copyOf) {
        create(root);
        long[] prefix = {0};
        directory.forEachSegment(source, segment -> {
            long copy = segments.copy(segment, copyOf);
            hints.inherit(copy, segment);
            directory.install(root, prefix[0], copy);
            prefix[0] = Directory.nextPrefix(prefix[0], Segments.depth(segment));
        });
        memory.putLong(root + SIZE, size(source));
        memory.putLong(root + EARLIEST, earliestDeadline(source));
    }

    public long size(long root) {
        return memory.getLong(root + SIZE);
    }

    public long hash(Slice key) {
        return hasher.hash(key);
    }

    public long hashOf(long element) {
        return hasher.hash(Prefixed.read(memory, element, key));
    }

    /** Returns the element with this key, or NULL. */
    public long find(long root, Slice key) {
        long hash = hasher.hash(key);
        long segment = directory.segment(root, hash);
        return segment == NULL ? NULL : segments.find(segment, Segments.fingerprint(hash), key);
    }

    /** Notes the lines that adding an element will touch. */
    public void loadAheadToAdd(long root, long hash, Prefetcher lines) {
        long segment = Directory.guessSegment(memory, root, hash);
        long bucket = Segments.homeBucket(segment, Segments.fingerprint(hash));
        lines.add(Segments.address(segment));
        lines.add(bucket);
        lines.add(bucket + Memory.CACHE_LINE_BYTES);
    }

    /**
     * Gives a table that owns no memory the segments for so many elements, which spares it all growth on the way there. Until
     * they are added, or it is {@link #trim}med, it may be far too empty for {@link #random}, and own memory without having an element.
     */
    public void reserve(long root, long elements) {
        resizer.reserve(root, elements);
    }

    /** Gives back what was reserved and is not needed. */
    public void trim(long root) {
        long prefix = 0;
        for (long segment; (segment = directory.segment(root, prefix)) != NULL; ) {
            shrinkIfSparse(root, prefix, segment);
            prefix = Directory.nextPrefix(prefix, Segments.depth(directory.segment(root, prefix)));
            if (prefix == 0) {
                return;
            }
        }
    }

    /** Adds an element whose key is not in the table. */
    public void add(long root, long hash, long element) {
        long segment = directory.segment(root, hash);
        while (segment == NULL || segments.size(segment) >= segments.capacity(Segments.buckets(segment))) {
            resizer.grow(root, hash, segment);
            segment = directory.segment(root, hash);
        }
        segments.add(segment, Segments.fingerprint(hash), element);
        memory.putLong(root + SIZE, size(root) + 1);
    }

    /** Adds an element that nothing else refers to, and frees its block if the table cannot grow. */
    public void addOwned(long root, long hash, long element, long block, long blockBytes) {
        try {
            add(root, hash, element);
        } catch (OutOfSpaceException e) {
            allocator.free(block, blockBytes);
            throw e;
        }
    }

    /** Follows an element that has moved. Neither address is read, so the old block may be gone. */
    public void replace(long root, long hash, long element, long replacement) {
        segments.replace(directory.segment(root, hash), Segments.fingerprint(hash), element, replacement);
    }

    /** The element is not read, so its block may be gone. */
    public void remove(long root, long hash, long element) {
        long segment = directory.segment(root, hash);
        segments.remove(segment, Segments.fingerprint(hash), element);
        memory.putLong(root + SIZE, size(root) - 1);
        shrinkIfSparse(root, hash, segment);
    }

    /** Every element is equally likely. The table must not be empty. */
    public long random(long root, RandomGenerator random) {
        int depth = directory.depth(root);
        int slots =
                Segments.SLOTS * (depth == 0 ? Segments.buckets(directory.segment(root, 0)) : Segments.MOST_BUCKETS);
        while (true) {
            long prefix = random.nextLong() & Directory.mask(depth);
            long segment = directory.segment(root, prefix);
            // A shallow segment stands at several indexes. Only its first counts, so that all slots have one chance.
            if (prefix <= Directory.mask(Segments.depth(segment))) {
                long element = segments.elementAt(segment, random.nextInt(slots));
                if (element != NULL) {
                    return element;
                }
            }
        }
    }

    public void forEach(long root, LongConsumer visitor) {
        directory.forEachSegment(root, segment -> segments.visit(segment, 0, Segments.POSITIONS, visitor));
    }

    /**
     * Visits about one bucket's worth of elements and returns the next cursor. A walk from 0 back to 0 visits every
     * element that was there throughout, whatever happens between its steps. Any number is a safe cursor.
     */
    public long scan(long root, long cursor, LongConsumer visitor) {
        return scan(root, cursor, 1, visitor);
    }

    /** The same, with a step of about so many buckets. */
    public long scan(long root, long cursor, int buckets, LongConsumer visitor) {
        long prefix = cursor >>> CURSOR_PREFIX_SHIFT;
        long segment = directory.segment(root, prefix);
        if (segment == NULL) {
            return 0;
        }
        int from = position(cursor, segment);
        int to = Math.min(from + buckets * (Segments.POSITIONS / Segments.buckets(segment)), Segments.POSITIONS);
        segments.visit(segment, from, to, visitor);
        return cursorAt(prefix, segment, to);
    }

    /**
     * A {@link #scan} that passes over the stretches without deadlines. The visitor returns each element's deadline, by
     * which later walks learn where none is left.
     */
    public long scanTimed(long root, long cursor, LongUnaryOperator visitor) {
        long prefix = cursor >>> CURSOR_PREFIX_SHIFT;
        long segment = directory.segment(root, prefix);
        return segment == NULL
                ? 0
                : cursorAt(prefix, segment, hints.visitNextGroup(segment, position(cursor, segment), visitor));
    }

    /**
     * A {@link #scan} that shows the mover the table's own blocks. The visitor does so for an element, and returns its
     * address from then on. It must not use this tool to relocate another table.
     */
    public long relocate(long root, long cursor, Mover mover, LongUnaryOperator visitor) {
        if (cursor == 0) {
            directory.relocate(root, mover);
        }
        long prefix = cursor >>> CURSOR_PREFIX_SHIFT;
        long segment = directory.segment(root, prefix);
        if (segment != NULL && position(cursor, segment) == 0) {
            hints.relocate(segment, mover);
            directory.install(root, prefix, Segments.relocate(segment, mover));
        }
        relocating.clear();
        long next = scan(root, cursor, tuning.bucketsRelocatedAtOnce, relocating);
        for (int i = 0; i < relocating.size(); i++) {
            long moved = visitor.applyAsLong(relocating.get(i));
            if (moved != relocating.get(i)) {
                replace(root, hashOf(moved), relocating.get(i), moved);
            }
        }
        return next;
    }

    private static int position(long cursor, long segment) {
        boolean mergedSince =
                Segments.depth(segment) < ((cursor & Directory.mask(CURSOR_PREFIX_SHIFT)) >>> CURSOR_DEPTH_SHIFT);
        return mergedSince ? 0 : (int) cursor & (Segments.POSITIONS - 1);
    }

    private static long cursorAt(long prefix, long segment, int to) {
        int depth = Segments.depth(segment);
        return to == Segments.POSITIONS
                ? Directory.nextPrefix(prefix, depth) << CURSOR_PREFIX_SHIFT
                : ((prefix & Directory.mask(depth)) << CURSOR_PREFIX_SHIFT) | ((long) depth << CURSOR_DEPTH_SHIFT) | to;
    }

    /** Tells {@link #sweep} that the element with this hash has a new deadline. A later or cleared one need not be told. */
    public void noteDeadline(long root, long hash, long deadline) {
        hints.note(directory.segment(root, hash), Segments.fingerprint(hash), deadline);
        lower(root + EARLIEST, deadline);
        lower(root + EARLIEST_IN_SWEEP, deadline);
    }

    /** No element's deadline is earlier. */
    public long earliestDeadline(long root) {
        return memory.getLong(root + EARLIEST);
    }

    /**
     * One step of a walk, from cursor 0 back to 0, that reports the elements whose deadline is before {@code now}. Before
     * the next step the caller must remove them, or note their deadlines again. A walk may be abandoned for a new one,
     * but two must not interleave.
     */
    public long sweep(long root, long cursor, long now, LongUnaryOperator deadlineOf, LongConsumer due, Budget budget) {
        if (cursor == 0) {
            memory.putLong(root + EARLIEST_IN_SWEEP, NEVER);
        }
        long next = 0;
        long segment = directory.segment(root, cursor);
        if (segment != NULL) {
            budget.spend(1);
            hints.sweep(segment, now, deadlineOf, due, budget);
            if (hints.earliest(segment) < now) {
                return cursor | SWEEP_UNFINISHED;
            }
            lower(root + EARLIEST_IN_SWEEP, hints.earliest(segment));
            next = Directory.nextPrefix(cursor, Segments.depth(segment));
        }
        if (next == 0) {
            memory.putLong(root + EARLIEST, memory.getLong(root + EARLIEST_IN_SWEEP));
        }
        return next;
    }

    /**
     * Takes the table apart, handing each element to {@code disposal}, until the budget is spent. Returns true once it is
     * empty again; until then it is good for nothing else.
     */
    public boolean drain(long root, Budget budget, LongConsumer disposal) {
        // A negative size marks a table that is being drained.
        long prefix = size(root) < 0 ? memory.getLong(root + NEXT_TO_DRAIN) : 0;
        for (long segment; (segment = directory.segment(root, prefix)) != NULL; ) {
            if (budget.isSpent()) {
                memory.putLong(root + SIZE, -1);
                memory.putLong(root + NEXT_TO_DRAIN, prefix);
                return false;
            }
            budget.spend(1 + segments.size(segment));
            segments.visit(segment, 0, Segments.POSITIONS, disposal);
            resizer.free(segment);
            prefix = Directory.nextPrefix(prefix, Segments.depth(segment));
            if (prefix == 0) {
                directory.free(root);
            }
        }
        create(root);
        return true;
    }

    /** The memory that the table owns, without its root and its elements. */
    public long bytes(long root) {
        long[] total = {directory.bytes(root)};
        directory.forEachSegment(root, segment -> total[0] += Segments.bytes(segment) + hints.bytes(segment));
        return total[0];
    }

    private void shrinkIfSparse(long root, long hash, long segment) {
        if (segments.size(segment) <= segments.capacity(Segments.buckets(segment)) / 2
                && resizer.shrink(root, hash, segment)) {
            create(root);
        }
    }

    private void lower(long field, long deadline) {
        if (deadline < memory.getLong(field)) {
            memory.putLong(field, deadline);
        }
    }
}
