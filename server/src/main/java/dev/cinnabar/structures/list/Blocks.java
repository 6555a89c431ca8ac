package dev.cinnabar.structures.list;

/** Either form of a list, as a numbered sequence of blocks. An element's rank is its distance from the left end. */
interface Blocks {
    /** The number of elements. */
    long size();

    /** The number of blocks. */
    int count();

    /** The view holds until the next call. */
    Block open(int index);

    int indexOf(long rank);

    long firstRank(int index);

    /** Must follow any change to the number of elements in the blocks from {@code first} to {@code last}. */
    void settle(int first, int last, long growth);

    /** The index of the block that is this many steps from one end. */
    default int inwards(End from, int steps) {
        return from == End.LEFT ? steps : count() - 1 - steps;
    }
}
