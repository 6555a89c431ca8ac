package dev.cinnabar.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * One loop's spare byte arrays, in powers of two, so that even large requests give the garbage collector no work. The
 * last one returned is lent first, while it is still in the cache.
 */
public final class ArrayPool {
    private static final int SMALLEST_SHIFT = 13;
    private static final int ROOMIEST_SHIFT = 22;
    private static final int LARGEST_SHIFT = 24;
    private static final long MOST_SPARE_BYTES = 128L * 1024 * 1024;

    private final List<Deque<byte[]>> spares = Stream.<Deque<byte[]>>generate(ArrayDeque::new)
            .limit(LARGEST_SHIFT - SMALLEST_SHIFT + 1)
            .toList();

    private long spareBytes;

    /** A bit for each size that was borrowed since the last {@link #trim}. */
    private int wantedSizes;

    /** Returns an array of at least this length. */
    public byte[] borrow(int length) {
        int shift = Math.max(Integer.SIZE - Integer.numberOfLeadingZeros(length - 1), SMALLEST_SHIFT);
        if (shift > LARGEST_SHIFT) {
            return new byte[length];
        }
        wantedSizes |= 1 << shift;
        byte[] spare = spares.get(shift - SMALLEST_SHIFT).pollFirst();
        if (spare == null) {
            return new byte[1 << shift];
        }
        spareBytes -= spare.length;
        return spare;
    }

    /** For input that is pouring in: a larger array that is at hand spares it the copies of growing. */
    byte[] borrowRoomy(int length) {
        for (int shift = ROOMIEST_SHIFT; 1 << shift > length && shift >= SMALLEST_SHIFT; shift--) {
            if (!spares.get(shift - SMALLEST_SHIFT).isEmpty()) {
                return borrow(1 << shift);
            }
        }
        return borrow(length);
    }

    public void giveBack(byte[] array) {
        if (array.length > 0 && array.length <= 1 << LARGEST_SHIFT && spareBytes < MOST_SPARE_BYTES) {
            spares.get(Integer.numberOfTrailingZeros(array.length) - SMALLEST_SHIFT)
                    .addFirst(array);
            spareBytes += array.length;
        }
    }

    /** Drops the sizes that nobody has wanted since the last call. */
    public void trim() {
        for (int shift = SMALLEST_SHIFT; shift <= LARGEST_SHIFT; shift++) {
            if ((wantedSizes & (1 << shift)) == 0) {
                spareBytes -= (long) spares.get(shift - SMALLEST_SHIFT).size() << shift;
                spares.get(shift - SMALLEST_SHIFT).clear();
            }
        }
        wantedSizes = 0;
    }
}
