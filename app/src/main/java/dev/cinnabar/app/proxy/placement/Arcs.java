package dev.cinnabar.app.proxy.placement;

import java.util.Arrays;

/**
 * A circle of unsigned 32-bit numbers cut into arcs, each with an owner. Immutable.
 *
 * <p>An arc is one {@code long}, its last number above its owner, so that sorting puts arcs in order and gives a shared end to
 * the lower owner. A last arc closes the circle, and belongs to the first one's owner. {@code firstArc} has a place to start
 * for each value of a number's high bits, and is large enough that a search seldom takes a step: a binary one would
 * mispredict half of its branches.
 */
final class Arcs {
    private static final int OWNER_BITS = 31;
    private static final int MAX_INDEX_BITS = 16;
    private static final int SPARSENESS_BITS = 2;

    private final long[] arcs;
    private final int[] firstArc;
    private final int shift;

    /** Each comes from {@link #arc}. No number above {@code highest} will be looked up. */
    Arcs(long[] unsorted, long highest) {
        arcs = Arrays.copyOf(unsorted, unsorted.length + 1);
        Arrays.sort(arcs, 0, unsorted.length);
        arcs[unsorted.length] = arc(-1, owner(arcs[0]));
        int indexBits = Math.min(MAX_INDEX_BITS, bitLength(arcs.length) + SPARSENESS_BITS);
        shift = Math.max(0, bitLength(highest) - indexBits);
        firstArc = new int[(int) (highest >>> shift) + 1];
        for (int index = 1; index < firstArc.length; index++) {
            firstArc[index] = search(firstArc[index - 1], index << shift);
        }
    }

    static long arc(int last, int owner) {
        return (Integer.toUnsignedLong(last) << OWNER_BITS) | owner;
    }

    int ownerOf(int number) {
        return owner(arcs[search(firstArc[number >>> shift], number)]);
    }

    private int search(int from, int number) {
        long least = arc(number, 0);
        int index = from;
        while (arcs[index] < least) {
            index++;
        }
        return index;
    }

    private static int owner(long arc) {
        return (int) arc & Integer.MAX_VALUE;
    }

    private static int bitLength(long number) {
        return Long.SIZE - Long.numberOfLeadingZeros(number);
    }
}
