package dev.cinnabar.structures.hyperloglog;

import dev.cinnabar.memory.Memory;
import java.util.Arrays;

/**
 * One thread's working copy of all registers, in which counters are united.
 *
 * <p>Each long holds eight six-bit registers in its low 48 bits, just as six bytes of the dense form do. That lets one
 * word operation, which the JIT vectorises, compare eight registers.
 */
final class Registers {
    static final int INDEX_BITS = 14;
    static final int COUNT = 1 << INDEX_BITS;
    static final int BITS = 6;
    static final int MASK = (1 << BITS) - 1;
    static final int DENSE_BYTES = COUNT * BITS / Byte.SIZE;

    private static final int PER_GROUP = 8;
    private static final int GROUPS = COUNT / PER_GROUP;
    private static final int GROUP_BYTES = 6;
    private static final int PAIR_MASK = (1 << (2 * BITS)) - 1;
    private static final long TOP_BITS = 0x8208_2082_0820L;
    private static final long LOW_BITS = 0xFFFF_FFFF_FFFFL & ~TOP_BITS;

    /** The last group is reached through the last whole word, so that no access passes the end. */
    private static final int LAST_WORD = DENSE_BYTES - Long.BYTES;

    private final long[] groups = new long[GROUPS];
    private final long[] incoming = new long[GROUPS];

    /** How often each pair of ranks stands side by side. All zero between uses. */
    private final int[] pairs = new int[PAIR_MASK + 1];

    private boolean isClear = true;

    void clear() {
        Arrays.fill(groups, 0);
        isClear = true;
    }

    int get(int index) {
        return (int) (groups[index / PER_GROUP] >>> (index % PER_GROUP * BITS)) & MASK;
    }

    void raise(int index, int rank) {
        isClear = false;
        groups[index / PER_GROUP] += (long) Math.max(rank - get(index), 0) << (index % PER_GROUP * BITS);
    }

    /** The first register from {@code from} on that is not zero, or {@link #COUNT}. */
    int nextUsed(int from) {
        int skippedBits = from % PER_GROUP * BITS;
        for (int i = from / PER_GROUP; i < GROUPS; i++, skippedBits = 0) {
            long rest = groups[i] & (-1L << skippedBits);
            if (rest != 0) {
                return i * PER_GROUP + Long.numberOfTrailingZeros(rest) / BITS;
            }
        }
        return COUNT;
    }

    void absorbDense(Memory memory, long address) {
        readDense(memory, address, isClear ? groups : incoming);
        if (!isClear) {
            absorbIncoming();
        }
        isClear = false;
    }

    private static void readDense(Memory memory, long address, long[] target) {
        for (int i = 0; i < GROUPS - 1; i++) {
            target[i] = memory.getLong(address + (long) i * GROUP_BYTES) & (TOP_BITS | LOW_BITS);
        }
        target[GROUPS - 1] = memory.getLong(address + LAST_WORD) >>> Short.SIZE;
    }

    private void absorbIncoming() {
        for (int i = 0; i < GROUPS; i++) {
            long ours = groups[i];
            long theirs = incoming[i];
            long lowAtLeast = (ours | TOP_BITS) - (theirs & LOW_BITS);
            long less = ((~ours & theirs) | ~((ours ^ theirs) | lowAtLeast)) & TOP_BITS;
            long replaced = (less << 1) - (less >>> (BITS - 1));
            groups[i] = ours ^ ((ours ^ theirs) & replaced);
        }
    }

    void writeDense(Memory memory, long address) {
        memory.putLong(address + LAST_WORD, groups[GROUPS - 1] << Short.SIZE);
        for (int i = 0; i < GROUPS - 2; i++) {
            memory.putLong(address + (long) i * GROUP_BYTES, groups[i]);
        }
        memory.putSigned(address + DENSE_BYTES - 2 * GROUP_BYTES, GROUP_BYTES, groups[GROUPS - 2]);
    }

    /** Counting pairs halves the increments, and they seldom wait for one another on the same counter. */
    void tally(Estimator estimator) {
        long seen = 0;
        int used = 0;
        for (long group : groups) {
            if (group != 0) {
                pairs[(int) group & PAIR_MASK]++;
                pairs[(int) (group >>> (2 * BITS)) & PAIR_MASK]++;
                pairs[(int) (group >>> (4 * BITS)) & PAIR_MASK]++;
                pairs[(int) (group >>> (6 * BITS)) & PAIR_MASK]++;
                seen |= group;
                used++;
            }
        }
        estimator.add(0, COUNT - used * PER_GROUP);
        int highest = 0;
        for (; seen != 0; seen >>>= BITS) {
            highest |= (int) seen & MASK;
        }
        for (int left = 0; left <= highest; left++) {
            int row = 0;
            for (int right = 0; right <= highest; right++) {
                int count = pairs[(left << BITS) + right];
                pairs[(left << BITS) + right] = 0;
                estimator.add(right, count);
                row += count;
            }
            estimator.add(left, row);
        }
    }
}
