package dev.cinnabar.structures.list;

/** The packed form: the key's payload is the one block. */
record SoleBlock(Block block) implements Blocks {
    @Override
    public long size() {
        return block.count();
    }

    @Override
    public int count() {
        return 1;
    }

    @Override
    public Block open(int index) {
        return block;
    }

    @Override
    public int indexOf(long rank) {
        return 0;
    }

    @Override
    public long firstRank(int index) {
        return 0;
    }

    @Override
    public void settle(int first, int last, long growth) {}
}
