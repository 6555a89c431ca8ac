package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A view of a stream's entries: {@link Blocks} filed in an {@link IdTree} under their base IDs.
 *
 * <pre>
 * root   live entries | last block | bytes in blocks | tree        all zero when empty
 * </pre>
 *
 * <p>Only the last block takes new entries. It starts at the size that the one before reached, and is cut to size when
 * it is full. A block normally goes with its last live entry; as in Redis, trimming may leave one behind with none.
 */
final class Entries {
    private static final int LENGTH = 0;
    private static final int TAIL = LENGTH + Long.BYTES;
    private static final int BLOCK_BYTES = TAIL + Long.BYTES;
    private static final int TREE = BLOCK_BYTES + Long.BYTES;
    static final int ROOT_BYTES = TREE + IdTree.ROOT_BYTES;

    private static final int LARGEST_GUESS_BYTES = 8192;

    /** A trim that has freed this many blocks, and again at each doubling, tries to cut the rest off in one piece. */
    private static final long BLOCKS_BEFORE_CUTTING = 64;

    private final Allocator allocator;
    private final Memory memory;
    private final IdTree tree;
    private final Blocks blocks;
    private final StreamId id = new StreamId();
    private long root;

    Entries(Allocator allocator, IdTree tree) {
        this.allocator = allocator;
        memory = allocator.memory();
        this.tree = tree;
        blocks = new Blocks(allocator);
    }

    Entries at(long root) {
        this.root = root;
        return this;
    }

    EntryCursor newCursor() {
        return new EntryCursor(this, tree, blocks);
    }

    long treeRoot() {
        return root + TREE;
    }

    long length() {
        return memory.getLong(root + LENGTH);
    }

    long occupiedBlocks() {
        long count = 0;
        for (long position = tree.first(root + TREE); position != NULL; position = tree.next(position)) {
            count += blocks.live(tree.value(position)) > 0 ? 1 : 0;
        }
        return count;
    }

    long bytes() {
        return memory.getLong(root + BLOCK_BYTES) + tree.bytes(root + TREE);
    }

    /** The ID must be greater than that of every live entry. */
    void append(StreamId newId, Fields fields, BlockLimits limits) {
        long textBytes = fields.textBytes();
        long tail = memory.getLong(root + TAIL);
        if (tail == NULL || blocks.isFull(tail, textBytes, limits)) {
            tail = startBlock(newId, fields, tail == NULL ? 0 : closeTail(tail));
        } else {
            tail = withRoom(tail, Blocks.room(fields.count(), textBytes));
        }
        blocks.append(tail, newId, fields);
        adjust(LENGTH, 1);
    }

    /** See {@link Stream#appendInNewBlock}. */
    void appendInNewBlock(StreamId newId, Fields fields, int expectedBytes) {
        long tail = memory.getLong(root + TAIL);
        if (tail != NULL) {
            closeTail(tail);
        }
        long block = startBlock(newId, fields, expectedBytes);
        blocks.load(block);
        blocks.append(block, newId, fields);
        adjust(LENGTH, 1);
    }

    /** See {@link Stream#tryAppendAlike}. */
    boolean tryAppendAlike(StreamId newId, ItemList values, int from, int to) {
        long tail = memory.getLong(root + TAIL);
        if (blocks.hasOwnNames(tail, blocks.count(tail) - 1) || blocks.usedBytes(tail) >= Blocks.MAX_BYTES) {
            return false;
        }
        long textBytes = 0;
        for (int i = from; i < to; i++) {
            textBytes += values.isNumber(i) ? Long.BYTES : values.textLength(i);
        }
        blocks.appendAlike(withRoom(tail, Blocks.room(to - from, textBytes)), newId, values, from, to);
        adjust(LENGTH, 1);
        return true;
    }

    private long withRoom(long tail, long room) {
        long needed = blocks.usedBytes(tail) + room;
        return needed <= blocks.capacity(tail)
                ? tail
                : resizeTail(tail, Math.max(needed, blocks.capacity(tail) * 3 / 2));
    }

    /**
     * Makes way for entries from just past {@code lastId}. After XSETID has lowered it, deleted entries may lie beyond,
     * where they would spoil the order.
     */
    void forgetAfter(StreamId lastId) {
        for (long tail; (tail = memory.getLong(root + TAIL)) != NULL; ) {
            if (lastId.isBefore(blocks.base(tail, id))) {
                removeBlock(tail);
            } else {
                blocks.truncate(tail, blocks.floorIndex(tail, lastId) + 1);
                return;
            }
        }
    }

    /** Returns the size that the next block will probably need. */
    private long closeTail(long tail) {
        long used = blocks.usedBytes(tail);
        if (blocks.capacity(tail) - used > used / 8) {
            resizeTail(tail, used);
        }
        return Math.min(used + used / 32, LARGEST_GUESS_BYTES);
    }

    private long startBlock(StreamId base, Fields fields, long wantedBytes) {
        long block = blocks.create(base, fields, wantedBytes);
        addBlock(block);
        return block;
    }

    private void addBlock(long block) {
        tree.addOwned(root + TREE, blocks.base(block, id), block, blocks.capacity(block));
        memory.putLong(root + TAIL, block);
        adjust(BLOCK_BYTES, blocks.capacity(block));
    }

    private long resizeTail(long tail, long wantedBytes) {
        long resized = blocks.copy(tail, wantedBytes);
        adjust(BLOCK_BYTES, blocks.capacity(resized) - blocks.capacity(tail));
        blocks.free(tail);
        tree.setValue(tree.last(root + TREE), resized);
        memory.putLong(root + TAIL, resized);
        return resized;
    }

    void delete(long block, int index) {
        blocks.delete(block, index);
        adjust(LENGTH, -1);
        if (blocks.live(block) == 0) {
            removeBlock(block);
        }
    }

    /**
     * Returns how many entries went. Without a {@code gate} whole blocks go unread; with one, each entry goes only if the
     * gate lets it.
     */
    long trim(Trim trim, @Nullable Predicate<StreamId> gate, Consumer<Predicate<Budget>> disposal) {
        long before = length();
        long visited = 0;
        for (long position = tree.first(root + TREE); position != NULL && !trim.allowsLength(length()); ) {
            long block = tree.value(position);
            if (before - length() + blocks.live(block) > trim.limit()) {
                break;
            }
            if (gate == null
                    && ++visited >= BLOCKS_BEFORE_CUTTING
                    && Long.bitCount(visited) == 1
                    && cutHead(trim, before - trim.limit(), visited, disposal)) {
                position = tree.first(root + TREE);
                continue;
            }
            boolean whollyDue = isWhollyDue(block, length() - blocks.live(block), trim);
            if (gate != null || !(whollyDue || trim.isApproximate())) {
                trimWithin(block, trim, gate);
            }
            if (!whollyDue) {
                break;
            }
            if (gate == null || blocks.live(block) == 0) {
                position = tree.ceiling(root + TREE, removeBlock(block));
            } else {
                position = tree.next(position);
            }
        }
        return before - length();
    }

    /**
     * Looks from the end for the last block that is due. If few follow it, it is quicker to move those to a new tree than
     * to take the others out of this one.
     */
    private boolean cutHead(Trim trim, long leastKept, long mostKeptBlocks, Consumer<Predicate<Budget>> disposal) {
        long kept = 0;
        long position = tree.last(root + TREE);
        for (long keptBlocks = 0; position != NULL && keptBlocks <= mostKeptBlocks; keptBlocks++) {
            long block = tree.value(position);
            if (kept >= leastKept && isWhollyDue(block, kept, trim) && !trim.allowsLength(kept + blocks.live(block))) {
                disposal.accept(keepFrom(tree.next(position)));
                return true;
            }
            kept += blocks.live(block);
            position = tree.previous(position);
        }
        return false;
    }

    /** Returns the job that frees the blocks before this position, or all if it is NULL. */
    private Predicate<Budget> keepFrom(long firstKept) {
        long old = allocator.allocate(IdTree.ROOT_BYTES);
        memory.copy(root + TREE, old, IdTree.ROOT_BYTES);
        memory.fill(root, ROOT_BYTES, 0);
        for (long position = firstKept; position != NULL; position = tree.next(position)) {
            addBlock(tree.value(position));
            adjust(LENGTH, blocks.live(tree.value(position)));
            tree.setValue(position, old); // Any address that is no block's marks those that stay.
        }
        return budget -> {
            boolean done = tree.drain(old, budget, block -> {
                if (block != old) {
                    blocks.free(block);
                }
            });
            if (done) {
                allocator.free(old, IdTree.ROOT_BYTES);
            }
            return done;
        };
    }

    private boolean isWhollyDue(long block, long entriesAfter, Trim trim) {
        return trim.isById()
                ? !trim.allowsId(blocks.id(block, blocks.count(block) - 1, id))
                : !trim.allowsLength(entriesAfter + 1);
    }

    private void trimWithin(long block, Trim trim, @Nullable Predicate<StreamId> gate) {
        for (int index = blocks.firstLive(block); index < blocks.count(block); index++) {
            if (trim.allowsLength(length()) || trim.allowsId(blocks.id(block, index, id))) {
                return;
            }
            if (blocks.isLive(block, index) && (gate == null || gate.test(id))) {

                blocks.delete(block, index);
                adjust(LENGTH, -1);
            }
        }
    }

    /** Returns the block's base ID. */
    private StreamId removeBlock(long block) {
        tree.remove(root + TREE, blocks.base(block, id));
        if (block == memory.getLong(root + TAIL)) {
            long last = tree.last(root + TREE);
            memory.putLong(root + TAIL, last == NULL ? NULL : tree.value(last));
        }
        adjust(LENGTH, -blocks.live(block));
        adjust(BLOCK_BYTES, -blocks.capacity(block));
        blocks.free(block);
        return id;
    }

    void copyFrom(Entries source) {
        for (long position = tree.first(source.treeRoot()); position != NULL; position = tree.next(position)) {
            long block = tree.value(position);
            addBlock(blocks.copy(block, blocks.usedBytes(block)));
            adjust(LENGTH, blocks.live(block));
        }
    }

    /** See {@link IdTree#relocateLeaf}. */
    boolean relocate(StreamId from, Mover mover) {
        return tree.relocateLeaf(root + TREE, from, mover, block -> {
            long moved = mover.relocate(block, blocks.capacity(block));
            if (block == memory.getLong(root + TAIL)) {
                memory.putLong(root + TAIL, moved);
            }
            return moved;
        });
    }

    boolean release(Budget budget) {
        return tree.drain(root + TREE, budget, blocks::free);
    }

    private void adjust(int counter, long change) {
        memory.putLong(root + counter, memory.getLong(root + counter) + change);
    }
}
