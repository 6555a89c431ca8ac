package dev.cinnabar.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * One loop's spare byte arrays, so that even large requests give the garbage collector no work. Their sizes rise in four
 * steps for each doubling, as a value of a megabyte comes with a few bytes more. The last one returned is lent first, while
 * it is still in the cache.
 */
public final class ArrayPool {
    private static final int SMALLEST_SHIFT = 13;
    private static final int STEP_SHIFT = 2;
    private static final int STEPS = 1 << STEP_SHIFT;
    private static final int SHARING_BYTES = 1 << 17;
    private static final int ROOMIEST_BYTES = 1 << 22;
    private static final int LARGEST_BYTES = 1 << 24;
    private static final long MOST_SPARE_BYTES = 128L * 1024 * 1024;
    private static final long MODEST_BYTES = 32L * 1024 * 1024;
    private static final int MOST_UNWANTED_TIMES = 600;

    private final List<Deque<byte[]>> spares = Stream.<Deque<byte[]>>generate(ArrayDeque::new)
            .limit(sizeOf(LARGEST_BYTES) + 1)
            .toList();

    private long spareBytes;

    /** A bit for each size that was borrowed since the last {@link #trim}. */
    private long wantedSizes;

    /** For each size, how many calls of {@link #trim} in a row have found it unwanted. */
    private final int[] unwantedTimes = new int[spares.size()];

    /** Returns an array of at least this length. */
    public byte[] borrow(int length) {
        if (length > LARGEST_BYTES) {
            return new byte[length];
        }
        // Long requests share a few long arrays, or the pool would go on growing until it had several of every size.
        return borrow(sizeOf(length), sizeOf(length) + (length > SHARING_BYTES ? 3 : 1) * STEPS);
    }

    /** For input that is pouring in: a larger array that is at hand spares it the copies of growing. */
    byte[] borrowRoomy(int length, int usefulLength) {
        for (int size = sizeOf(Math.min(usefulLength, ROOMIEST_BYTES)); size > sizeOf(length); size--) {
            if (!spares.get(size).isEmpty()) {
                return borrow(size, size);
            }
        }
        return borrow(length);
    }

    public void giveBack(byte[] array) {
        if (array.length > 0 && array.length <= LARGEST_BYTES && spareBytes < MOST_SPARE_BYTES) {
            spares.get(sizeOf(array.length)).addFirst(array);
            spareBytes += array.length;
        }
    }

    /**
     * Drops the sizes that nobody wants, at once only if there is much to gain. Called once a second. A dropped array stays in
     * the Java heap until a full collection, so large requests that come now and then should find theirs again.
     */
    public void trim() {
        for (int size = 0; size < spares.size(); size++) {
            unwantedTimes[size] = (wantedSizes & (1L << size)) == 0 ? unwantedTimes[size] + 1 : 0;
            if (unwantedTimes[size] > (spareBytes > MODEST_BYTES ? 0 : MOST_UNWANTED_TIMES)) {
                spareBytes -= (long) spares.get(size).size() * lengthOf(size);
                spares.get(size).clear();
            }
        }
        wantedSizes = 0;
    }

    private byte[] borrow(int leastSize, int mostSize) {
        for (int size = leastSize; size <= mostSize && size < spares.size(); size++) {
            byte[] spare = spares.get(size).pollFirst();
            if (spare != null) {
                wantedSizes |= 1L << size;
                spareBytes -= spare.length;
                return spare;
            }
        }
        wantedSizes |= 1L << leastSize;
        return new byte[lengthOf(leastSize)];
    }

    /** The number of the least size that holds so much. */
    private static int sizeOf(int length) {
        if (length <= 1 << SMALLEST_SHIFT) {
            return 0;
        }
        int shift = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(length - 1);
        return (shift - SMALLEST_SHIFT) * STEPS + ((length - 1) >>> (shift - STEP_SHIFT)) - STEPS + 1;
    }

    private static int lengthOf(int size) {
        return (STEPS + size % STEPS) << (SMALLEST_SHIFT - STEP_SHIFT + size / STEPS);
    }
}
