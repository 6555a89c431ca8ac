package dev.cinnabar.structures.list;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.ListpackTags;

/** Walks a list in one direction until the list changes. The caller counts its steps and stays within the list. */
public final class ListCursor {
    private static final int FEWEST_LOADED_AHEAD = 16;

    private final Memory memory;
    private final Prefetcher lines;
    private final Element sought;
    private Blocks blocks;
    private End towards = End.RIGHT;
    private int blockIndex;

    /** The boundary between the current entry and the next. */
    private long at;

    /** Where this block runs out. */
    private long edge;

    private long entry;

    ListCursor(Memory memory, Blocks blocks) {
        this.memory = memory;
        lines = new Prefetcher(memory);
        this.sought = new Element(memory);
        this.blocks = blocks;
    }

    ListCursor start(Blocks list, long rank, End direction) {
        int index = list.indexOf(rank);
        int before = (int) (rank - list.firstRank(index));
        at = enter(list, index, direction).seek(direction == End.RIGHT ? before : before + 1);
        return this;
    }

    ListCursor start(Blocks list, End from) {
        enter(list, list.inwards(from, 0), from.opposite());
        return this;
    }

    /** Moves to the next element; the first call, to the one that the cursor starts at. */
    public ListCursor next() {
        if (at == edge) {
            enterNextBlock();
        }
        if (towards == End.RIGHT) {
            entry = at;
            at = Entries.next(memory, at);
        } else {
            at = Entries.previous(memory, at);
            entry = at;
        }
        return this;
    }

    /** Sends the next elements, after which there is no current one. */
    public void send(long count, StringSink sink) {
        for (long left = count; left > 0; ) {
            if (at == edge) {
                enterNextBlock();
            }
            if (towards == End.LEFT) {
                Entries.send(memory, next().entry, sink);
                left--;
            } else {
                left -= sendWithinBlock(left, sink);
            }
        }
    }

    /** Moves to the next match within {@code most} steps, and returns how many it took, or 0 if there is none. */
    public long advanceTo(Slice element, long most) {
        sought.of(element);
        for (long steps = 1; steps <= most; steps++) {
            next();
            if (sought.isAt(entry)) {
                return steps;
            }
        }
        return 0;
    }

    /** Whether the element is not an {@link #integer}. */
    public boolean isText() {
        return ListpackTags.isText(tag());
    }

    public long integer() {
        return Entries.integer(memory, entry, tag());
    }

    public long textAddress() {
        return entry + ListpackTags.headBytes(tag());
    }

    public int textLength() {
        return Entries.textLength(memory, entry, tag());
    }

    public Slice read(Scratch scratch) {
        return isText() ? memory.read(textAddress(), textLength(), scratch) : scratch.text(integer());
    }

    /** Each entry's address waits for the one before, so the lines that they probably take are loaded together first. */
    private long sendWithinBlock(long most, StringSink sink) {
        long next = at;
        long end = edge;
        if (most >= FEWEST_LOADED_AHEAD) {
            long guess = Math.min(most, end - next) * (Entries.next(memory, next) - next);
            lines.load(next, Math.min(guess, end - next));
        }
        long sent = 0;
        for (; sent < most && next < end; sent++) {
            next = Entries.send(memory, next, sink);
        }
        at = next;
        return sent;
    }

    private int tag() {
        return memory.getByte(entry);
    }

    private void enterNextBlock() {
        enter(blocks, blockIndex + towards.step(), towards);
    }

    private Block enter(Blocks list, int index, End direction) {
        blocks = list;
        towards = direction;
        blockIndex = index;
        Block block = list.open(index);
        at = block.edge(direction.opposite());
        edge = block.edge(direction);
        return block;
    }
}
