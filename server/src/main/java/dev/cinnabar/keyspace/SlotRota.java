package dev.cinnabar.keyspace;

import java.math.BigInteger;
import java.util.function.IntToLongFunction;
import java.util.random.RandomGenerator;

/**
 * The order in which one loop visits the slots of a cluster to look for victims. Hash tags can make slots differ in size
 * and in use by any factor, so each gets turns in proportion to its size, and those of a large one are spread out.
 *
 * <p>The turns of all slots lie end to end on a circle. A stride near the golden section of it, and coprime to it, meets
 * each turn once in a lap, and evenly in any part of a lap.
 */
final class SlotRota {
    private static final double GOLDEN_SECTION = 0.618_033_988_75;

    /** A plan gets out of date, but making one reads every slot's size. */
    private static final long MOST_TURNS_PER_PLAN = 1 << 16;

    private final RandomGenerator random;

    /** For each slot, its turns and those of all before it. */
    private final long[] ends;

    private long turns;
    private long stride;
    private long position;
    private long turnsLeft;

    SlotRota(int slots, RandomGenerator random) {
        this.random = random;
        ends = new long[slots];
    }

    boolean needsPlan() {
        return turnsLeft <= 0;
    }

    /** In a lap. */
    long turns() {
        return turns;
    }

    void forget() {
        turnsLeft = 0;
    }

    /** Starts afresh, with so many turns for each slot. */
    void plan(IntToLongFunction turnsOfSlot) {
        turns = 0;
        for (int slot = 0; slot < ends.length; slot++) {
            turns += turnsOfSlot.applyAsLong(slot);
            ends[slot] = turns;
        }
        turnsLeft = Math.min(turns, MOST_TURNS_PER_PLAN);
        if (turns > 0) {
            position = random.nextLong(turns);
            stride = Math.round((double) turns * GOLDEN_SECTION);
            while (!BigInteger.valueOf(stride).gcd(BigInteger.valueOf(turns)).equals(BigInteger.ONE)) {
                stride++;
            }
        }
    }

    /** There must be a turn in the lap. */
    int next() {
        turnsLeft--;
        position = (position + stride) % turns;
        int low = 0;
        for (int high = ends.length - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (ends[middle] > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
