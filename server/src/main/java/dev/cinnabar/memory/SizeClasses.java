package dev.cinnabar.memory;

/** Rounds block sizes. The index of a class is its size up to 64, and counts 16 for each doubling from there. */
final class SizeClasses {
    private static final int SMALLEST = 8;
    private static final int EXACT_SHIFT = 6;
    private static final int EXACT_UP_TO = 1 << EXACT_SHIFT;
    private static final int STEP_BITS = 4;
    private static final int STEPS = 1 << STEP_BITS;

    /** Above this every capacity is a whole number of pages, and a block gets pages of its own. */
    static final int LARGEST = STEPS * Pages.PAGE_BYTES;

    static final int COUNT = indexOf(LARGEST) + 1;

    private SizeClasses() {}

    static long capacity(long size) {
        return size <= EXACT_UP_TO ? Math.max(size, SMALLEST) : ((size - 1) | ((1L << stepShift(size)) - 1)) + 1;
    }

    static int indexOf(long size) {
        if (size <= EXACT_UP_TO) {
            return (int) Math.max(size, SMALLEST);
        }
        int shift = stepShift(size);
        int doublings = shift + STEP_BITS - EXACT_SHIFT;
        return EXACT_UP_TO + 1 + (doublings - 1) * STEPS + (int) ((size - 1) >>> shift);
    }

    static int sizeOf(int index) {
        if (index <= EXACT_UP_TO) {
            return Math.max(index, SMALLEST);
        }
        int step = index - EXACT_UP_TO - 1;
        return (STEPS + 1 + step % STEPS) << (step / STEPS + EXACT_SHIFT - STEP_BITS);
    }

    private static int stepShift(long size) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(size - 1) - STEP_BITS;
    }
}
