package dev.cinnabar.structures.list;

/**
 * Decides which block of a chain takes a new element, and when blocks split and merge.
 *
 * <p>Clients can see these choices: a shrinking list is packed again only once a single block is left. So the boundaries
 * between blocks fall where Redis has those between its nodes.
 */
final class Placement {
    /** Replacing elements with longer ones may swell a block past its limits, but only this far. */
    private static final int MOST_SWOLLEN_BYTES = 256 * 1024;

    private final Chain chain;
    private BlockLimits limits = new BlockLimits(0);

    Placement(Chain chain) {
        this.chain = chain;
    }

    /** Comes before each change. The chain's own setting takes the place of the present one. */
    Placement within(BlockLimits present) {
        limits = present.withSetting(chain.setting());
        return this;
    }

    void push(End end, Element element) {
        if (chain.count() == 0) {
            addAlone(0, element);
            return;
        }
        int index = chain.inwards(end, 0);
        Block block = chain.open(index);
        if (accepts(index, block, element)) {
            block.push(end, element);
            chain.settleEnd(end, 1);
        } else {
            addBeside(index, end, element);
        }
    }

    /** Inserts on one side of the element with this rank. */
    void insert(long rank, End side, Element element) {
        int index = chain.indexOf(rank);
        int before = (int) (rank - chain.firstRank(index)) + (side == End.RIGHT ? 1 : 0);
        Block block = chain.open(index);
        if (accepts(index, block, element)) {
            insertAt(index, block, block.seek(before), element);
        } else if (before > 0 && before < block.count()) {
            splitAndInsert(index, before, side, element);
        } else if (index == chain.inwards(side, 0) || !offer(index + side.step(), side.opposite(), element)) {
            addBeside(index, side, element);
        }
    }

    void replace(long rank, Element element) {
        int index = chain.indexOf(rank);
        Block block = chain.open(index);
        boolean wasOversized = chain.isOversized(index);
        if (!wasOversized && !limits.isOversized(element.length()) && block.entryBytes() < MOST_SWOLLEN_BYTES) {
            block.replace((int) (rank - chain.firstRank(index)), element);
            return;
        }
        insert(rank, End.RIGHT, element);
        index = chain.indexOf(rank);
        int before = (int) (rank - chain.firstRank(index));
        block = chain.open(index);
        block.remove(block.seek(before), block.seek(before + 1), 1);
        chain.settle(index, index, -1);
        if (!wasOversized) {
            mergeAround(chain.indexOf(rank));
        }
    }

    private boolean accepts(int index, Block block, Element element) {
        return limits.allowAdding(element, block) && !limits.isOversized(element.length()) && !chain.isOversized(index);
    }

    private boolean offer(int index, End edge, Element element) {
        Block block = chain.open(index);
        boolean taken = accepts(index, block, element);
        if (taken) {
            insertAt(index, block, block.edge(edge), element);
        }
        return taken;
    }

    private void addBeside(int index, End side, Element element) {
        chain.open(index).seal();
        addAlone(side == End.LEFT ? index : index + 1, element);
    }

    private void addAlone(int index, Element element) {
        Block block = chain.add(index, element.storedBytes());
        chain.setOversized(index, limits.isOversized(element.length()));
        insertAt(index, block, block.start(), element);
    }

    private void insertAt(int index, Block block, long at, Element element) {
        block.insert(at, element);
        chain.settle(index, index, 1);
    }

    /** The element joins the half that its neighbour, on whose {@code side} it goes, is not in. */
    private void splitAndInsert(int index, int before, End side, Element element) {
        Block whole = chain.open(index);
        int after = whole.count() - before;
        chain.addCopy(index + 1, whole.seek(before), whole.end(), after);
        chain.open(index).remove(End.RIGHT, after);
        chain.settle(index, index + 1, 0);
        if (limits.isOversized(element.length())) {
            addAlone(index + 1, element);
            return;
        }
        int taker = side == End.LEFT ? index : index + 1;
        Block half = chain.open(taker);
        insertAt(taker, half, half.edge(side.opposite()), element);
        mergeAround(taker - side.step());
    }

    /** Joins what fits among the two blocks on each side of this one, outer pairs first. */
    private void mergeAround(int index) {
        int centre = index;
        if (mergeWithNext(centre - 2)) {
            centre--;
        }
        mergeWithNext(centre + 1);
        if (mergeWithNext(centre - 1)) {
            centre--;
        }
        mergeWithNext(centre);
    }

    private boolean mergeWithNext(int index) {
        if (index < 0 || index + 1 >= chain.count() || chain.isOversized(index) || chain.isOversized(index + 1)) {
            return false;
        }
        Block next = chain.open(index + 1);
        long from = next.start();
        long to = next.end();
        int count = next.count();
        Block block = chain.open(index);
        if (!limits.allow((long) block.count() + count, block.entryBytes() + to - from)) {
            return false;
        }
        block.append(from, to, count);
        chain.open(index + 1).remove(from, to, count);
        chain.settle(index, index + 1, 0);
        return true;
    }
}
