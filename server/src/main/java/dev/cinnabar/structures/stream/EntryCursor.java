package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.StringSink;
import org.jspecify.annotations.Nullable;

/**
 * Walks the live entries of the stream that its {@link Stream} has open. Each move tells whether it found an entry. A
 * change to the entries ends the walk.
 */
public final class EntryCursor {
    private final Entries entries;
    private final IdTree tree;
    private final Blocks blocks;
    private final StreamId id = new StreamId();
    private final StreamId probe = new StreamId();
    private final StreamId greatest = new StreamId().set(StreamId.MAX, StreamId.MAX);
    private long position;
    private long block;
    private int index;
    private long fields;
    private boolean ownNames;

    EntryCursor(Entries entries, IdTree tree, Blocks blocks) {
        this.entries = entries;
        this.tree = tree;
        this.blocks = blocks;
    }

    public boolean first() {
        return enter(tree.first(entries.treeRoot())) && forwardFrom(0);
    }

    public boolean last() {
        return enter(tree.last(entries.treeRoot())) && backwardFrom(blocks.count(block) - 1);
    }

    public boolean seek(StreamId wanted) {
        return locate(wanted) && arrive() && id.equals(wanted);
    }

    public boolean atLeast(StreamId bound) {
        if (!locate(bound)) {
            return first();
        }
        return forwardFrom(blocks.id(block, index, id).equals(bound) ? index : index + 1);
    }

    public boolean after(StreamId bound) {
        return locate(bound) ? next() : first();
    }

    public boolean atMost(StreamId bound) {
        return locate(bound) && backwardFrom(index);
    }

    public boolean next() {
        return forwardFrom(index + 1);
    }

    public boolean previous() {
        return backwardFrom(index - 1);
    }

    /** How many entries lie from this one up to {@code end}, or {@code limit} if that is less. It is no move. */
    public long countUpTo(StreamId end, long limit) {
        long count = 0;
        int from = index;
        for (long at = position; at != NULL && count < limit; at = tree.next(at)) {
            long counted = tree.value(at);
            int last = blocks.count(counted) - 1;
            if (!end.isMax() && end.isBefore(blocks.id(counted, last, probe))) {
                if (!end.isBefore(blocks.base(counted, probe))) {
                    count += blocks.liveBetween(counted, from, blocks.floorIndex(counted, end));
                }
                break;
            }
            count += blocks.liveBetween(counted, from, last);
            from = 0;
        }
        return Math.min(count, limit);
    }

    /** How many entries lie from this one to the end of its block. */
    public int countInBlock() {
        return blocks.liveBetween(block, index, blocks.count(block) - 1);
    }

    /** For a caller that will read the whole block. */
    public void loadBlock() {
        blocks.load(block);
    }

    public long countToEnd(long limit) {
        return countUpTo(greatest, limit);
    }

    /** Holds until the next move, and must not be passed to one. */
    public StreamId id() {
        return id;
    }

    /** Two entries of one block for which this holds have the same names. */
    public boolean hasNamesOfBlock() {
        return !ownNames;
    }

    public int fieldCount() {
        return blocks.fieldCount(block, fields, ownNames);
    }

    /** Sends each name and then its value. Those without a sink are passed over. */
    public void sendFields(@Nullable StringSink names, @Nullable StringSink values) {
        blocks.sendFields(block, fields, ownNames, names, values);
    }

    void delete() {
        entries.delete(block, index);
    }

    /** Stops at the last entry, deleted or not, whose ID is at most {@code bound}. */
    private boolean locate(StreamId bound) {
        if (!enter(tree.floor(entries.treeRoot(), bound))) {
            return false;
        }
        index = blocks.floorIndex(block, bound);
        return true;
    }

    private boolean forwardFrom(int start) {
        int from = start;
        do {
            for (index = Math.max(from, blocks.firstLive(block)); index < blocks.count(block); index++) {
                if (arrive()) {
                    return true;
                }
            }
            from = 0;
        } while (enter(tree.next(position)));
        return false;
    }

    private boolean backwardFrom(int start) {
        int from = start;
        do {
            for (index = Math.min(from, blocks.count(block) - 1); index >= blocks.firstLive(block); index--) {
                if (arrive()) {
                    return true;
                }
            }
            from = Integer.MAX_VALUE;
        } while (enter(tree.previous(position)));
        return false;
    }

    private boolean arrive() {
        if (!blocks.isLive(block, index)) {
            return false;
        }
        blocks.id(block, index, id);
        fields = blocks.pastId();
        ownNames = blocks.hasOwnNames(block, index);
        return true;
    }

    private boolean enter(long blockPosition) {
        position = blockPosition;
        block = position == NULL ? NULL : tree.value(position);
        return block != NULL;
    }
}
