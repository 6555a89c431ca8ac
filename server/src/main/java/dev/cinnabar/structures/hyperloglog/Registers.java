package dev.cinnabar.structures.hyperloglog;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.memory.Memory;
import java.util.Arrays;

/**
 * One thread's working copy of all registers, in which counters are united.
 *
 * <p>They lie as in the dense form. One word operation, which the JIT vectorises, compares all the registers that are wholly
 * within the word. Those that straddle two words are taken by a second pass, half a word further on.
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
    private static final long GROUP_MASK = (1L << (PER_GROUP * BITS)) - 1;
    private static final int WORDS = DENSE_BYTES / Long.BYTES;

    /** For each word, the top bits of its whole registers. The word that starts halfway has the pattern of two further on. */
    private static final long[] TOP_BITS = new long[WORDS + 2];

    static {
        for (int end = BITS - 1; end < TOP_BITS.length * Long.SIZE; end += BITS) {
            TOP_BITS[end / Long.SIZE] |= end % Long.SIZE >= BITS - 1 ? 1L << end : 0;
        }
    }

    /** With room to read the last group as a word. */
    private final byte[] dense = new byte[DENSE_BYTES + Long.BYTES];

    private final byte[] incoming = new byte[DENSE_BYTES];

    /** How often each pair of ranks stands side by side. All zero between uses. */
    private final int[] pairs = new int[1 << (2 * BITS)];

    /** While this is so, the bytes are left from the last use, and count as zeros. */
    private boolean isClear = true;

    void clear() {
        isClear = true;
    }

    /** Comes before any use but the overwriting of all registers. */
    private void settle() {
        if (isClear) {
            Arrays.fill(dense, (byte) 0);
            isClear = false;
        }
    }

    int get(int index) {
        settle();
        return (int) (group(index / PER_GROUP) >>> (index % PER_GROUP * BITS)) & MASK;
    }

    void raise(int index, int rank) {
        int at = index / PER_GROUP * GROUP_BYTES;
        long increase = (long) Math.max(rank - get(index), 0) << (index % PER_GROUP * BITS);
        LittleEndian.putLong(dense, at, LittleEndian.getLong(dense, at) + increase);
    }

    /** The first register from {@code from} on that is not zero, or {@link #COUNT}. */
    int nextUsed(int from) {
        settle();
        int skippedBits = from % PER_GROUP * BITS;
        for (int i = from / PER_GROUP; i < GROUPS; i++, skippedBits = 0) {
            long rest = group(i) & (-1L << skippedBits);
            if (rest != 0) {
                return i * PER_GROUP + Long.numberOfTrailingZeros(rest) / BITS;
            }
        }
        return COUNT;
    }

    void absorbDense(Memory memory, long address) {
        memory.read(address, isClear ? dense : incoming, 0, DENSE_BYTES);
        if (!isClear) {
            absorbWords();
            absorbStraddlers();
        }
        isClear = false;
    }

    private void absorbWords() {
        for (int i = 0; i < WORDS; i++) {
            absorb(i * Long.BYTES, TOP_BITS[i]);
        }
    }

    private void absorbStraddlers() {
        for (int i = 0; i < WORDS - 1; i++) {
            absorb(i * Long.BYTES + Integer.BYTES, TOP_BITS[i + 2]);
        }
    }

    private void absorb(int at, long tops) {
        long ours = LittleEndian.getLong(dense, at);
        long theirs = LittleEndian.getLong(incoming, at);
        long lowAtLeast = (ours | tops) - (theirs & (tops - (tops >>> (BITS - 1))));
        long less = ((~ours & theirs) | ~((ours ^ theirs) | lowAtLeast)) & tops;
        long replaced = (less << 1) - (less >>> (BITS - 1));
        LittleEndian.putLong(dense, at, ours ^ ((ours ^ theirs) & replaced));
    }

    void writeDense(Memory memory, long address) {
        settle();
        memory.write(address, dense, 0, DENSE_BYTES);
    }

    /** Eight registers. */
    private long group(int index) {
        return LittleEndian.getLong(dense, index * GROUP_BYTES) & GROUP_MASK;
    }

    /** Counting pairs halves the increments, and they seldom wait for one another on the same counter. */
    void tally(Estimator estimator) {
        settle();
        int mask = pairs.length - 1; // The JIT then needs no range checks.
        long seen = 0;
        int used = 0;
        for (int i = 0; i < GROUPS; i++) {
            long group = group(i);
            if (group != 0) {
                pairs[(int) group & mask]++;
                pairs[(int) (group >>> (2 * BITS)) & mask]++;
                pairs[(int) (group >>> (4 * BITS)) & mask]++;
                pairs[(int) (group >>> (6 * BITS)) & mask]++;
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
