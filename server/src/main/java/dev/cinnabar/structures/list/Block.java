package dev.cinnabar.structures.list;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.structures.Payload;

/**
 * A view of a run of {@link Entries} with slack on both sides, so that a push or pop at either end moves nothing.
 *
 * <pre>
 * start:4 end:4 count:4 | slack | entries, from offset start to offset end | slack
 * </pre>
 *
 * When one side runs out, the entries are laid out again with an eighth of their size to spare, which makes the cost of
 * a push constant on average. A block that falls below half full is cut down. Any change may move the entries.
 */
final class Block {
    private static final int START = 0;
    private static final int END = 4;
    private static final int COUNT = 8;
    static final int HEADER_BYTES = 12;

    private static final int MOST_SLACK_BYTES = 32 * 1024;
    private static final int NEVER_CUT_BYTES = 128;

    private final Memory memory;
    private Payload bytes;
    private long base;

    Block(Memory memory, Payload bytes) {
        this.memory = memory;
        this.bytes = bytes;
    }

    static void guessEnds(Memory memory, long base, Prefetcher lines) {
        long start = base + (int) memory.peek(base + START);
        long end = base + (int) memory.peek(base + END);
        lines.add(start - Memory.CACHE_LINE_BYTES / 2);
        lines.add(start + Memory.CACHE_LINE_BYTES / 2);
        lines.add(end - Memory.CACHE_LINE_BYTES);
        lines.add(end);
    }

    Block open(Payload payload) {
        bytes = payload;
        base = bytes.address();
        return this;
    }

    /** Opens undefined bytes, at least a header's worth, as an empty block. */
    Block format(Payload payload) {
        open(payload);
        memory.putInt(base + START, HEADER_BYTES);
        memory.putInt(base + END, HEADER_BYTES);
        memory.putInt(base + COUNT, 0);
        return this;
    }

    int count() {
        return memory.getInt(base + COUNT);
    }

    int entryBytes() {
        return (int) (end() - start());
    }

    long start() {
        return base + memory.getInt(base + START);
    }

    long end() {
        return base + memory.getInt(base + END);
    }

    long edge(End side) {
        return side == End.LEFT ? start() : end();
    }

    /** The address that has {@code index} entries before it. */
    long seek(int index) {
        int after = count() - index;
        long at;
        if (index <= after) {
            at = start();
            for (int i = 0; i < index; i++) {
                at = Entries.next(memory, at);
            }
        } else {
            at = end();
            for (int i = 0; i < after; i++) {
                at = Entries.previous(memory, at);
            }
        }
        return at;
    }

    void push(End side, Element element) {
        int size = element.storedBytes();
        if (slack(side) < size) {
            makeRoom(side, size);
        }
        element.write(side == End.LEFT ? start() - size : end());
        add(side == End.LEFT ? START : END, side.step() * size);
        add(COUNT, 1);
    }

    void insert(long at, Element element) {
        element.write(openGap(at, element.storedBytes()));
        add(COUNT, 1);
    }

    /** Adds a copy of entries from another block. */
    void append(long from, long to, int count) {
        memory.copy(from, openGap(end(), (int) (to - from)), to - from);
        add(COUNT, count);
    }

    void append(Slice entries, int count) {
        memory.write(openGap(end(), entries.length()), entries);
        add(COUNT, count);
    }

    void replace(int index, Element element) {
        long at = seek(index);
        int growth = element.storedBytes() - (int) (Entries.next(memory, at) - at);
        if (growth != 0) {
            at = growth > 0 ? openGap(at, growth) : closeGap(at, at - growth);
        }
        element.write(at);
        cutIfSparse();
    }

    void remove(long from, long to, int count) {
        closeGap(from, to);
        add(COUNT, -count);
        cutIfSparse();
    }

    void remove(End side, int count) {
        int boundary = (int) (seek(side == End.LEFT ? count : count() - count) - base);
        memory.putInt(base + (side == End.LEFT ? START : END), boundary);
        add(COUNT, -count);
        cutIfSparse();
    }

    /** Removes up to {@code most} matches, those nearest to one side, in a single pass. Returns how many. */
    int removeMatches(Element element, End side, long most) {
        long end = end();
        long at = side == End.LEFT ? start() : startOfLastMatches(element, most);
        long gapStart = at;
        long gapEnd = at;
        int removed = 0;
        while (at < end && removed < most) {
            long next = Entries.next(memory, at);
            if (element.isAt(at)) {
                if (removed++ > 0) {
                    memory.copy(gapEnd, gapStart, at - gapEnd);
                }
                gapStart += at - gapEnd;
                gapEnd = next;
            }
            at = next;
        }
        if (removed > 0) {
            remove(gapStart, gapEnd, removed);
        }
        return removed;
    }

    /** Gives back the slack of a block that is not expected to grow. */
    void seal() {
        cutTo(HEADER_BYTES + entryBytes());
    }

    private long startOfLastMatches(Element element, long most) {
        long start = start();
        long leftmost = end();
        long found = 0;
        for (long at = leftmost; at > start && found < most; ) {
            at = Entries.previous(memory, at);
            if (element.isAt(at)) {
                leftmost = at;
                found++;
            }
        }
        return leftmost;
    }

    /** Moves the shorter part aside, and returns where the gap is. */
    private long openGap(long at, int size) {
        long before = at - start();
        long after = end() - at;
        End side = before < after ? End.LEFT : End.RIGHT;
        if (slack(side) < size) {
            makeRoom(side, size);
        }
        if (side == End.LEFT) {
            move(start(), -size, before);
            add(START, -size);
        } else {
            move(end() - after, size, after);
            add(END, size);
        }
        return start() + before;
    }

    /** Moves the shorter part over the gap, and returns where the two parts meet. */
    private long closeGap(long from, long to) {
        int size = (int) (to - from);
        long before = from - start();
        long after = end() - to;
        if (before < after) {
            move(start(), size, before);
            add(START, size);
            return to;
        }
        move(to, -size, after);
        add(END, -size);
        return from;
    }

    private void makeRoom(End side, int size) {
        int used = entryBytes();
        int needed = Math.addExact(HEADER_BYTES + used, size);
        int otherSlack = slack(side.opposite());
        if (bytes.length() - needed < slackFor(used) / 2) {
            resize((int) Math.min(Allocator.capacity((long) needed + slackFor(used)), Integer.MAX_VALUE));
        }
        // The other side keeps a share, or pushes that alternate between the ends would each move everything.
        int kept = Math.min(otherSlack, (bytes.length() - needed) / 4);
        moveEntriesTo(side == End.LEFT ? bytes.length() - kept - used : HEADER_BYTES + kept);
    }

    private void cutIfSparse() {
        int used = entryBytes();
        int length = bytes.length();
        if (used < length / 2 && length > NEVER_CUT_BYTES && used > 0) {
            cutTo(HEADER_BYTES + used + slackFor(used));
        }
    }

    private void cutTo(int length) {
        long capacity = Allocator.capacity(length);
        if (capacity < bytes.length()) {
            moveEntriesTo(HEADER_BYTES);
            resize((int) capacity);
        }
    }

    private void moveEntriesTo(int offset) {
        int distance = (int) (base + offset - start());
        if (distance != 0) {
            move(start(), distance, entryBytes());
            add(START, distance);
            add(END, distance);
        }
    }

    private void move(long from, int distance, long length) {
        if (length > 0) {
            memory.copy(from, from + distance, length);
        }
    }

    private void resize(int length) {
        bytes.resize(length);
        base = bytes.address();
    }

    private int slack(End side) {
        return (int) (side == End.LEFT ? start() - base - HEADER_BYTES : base + bytes.length() - end());
    }

    private static int slackFor(int entryBytes) {
        return Math.min(entryBytes / 8, MOST_SLACK_BYTES);
    }

    private void add(int field, int amount) {
        memory.putInt(base + field, memory.getInt(base + field) + amount);
    }
}
