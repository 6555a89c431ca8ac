package dev.cinnabar.structures.sort;

/**
 * The three-way quicksort of Bentley and McIlroy ("Engineering a Sort Function", 1993), skipping the parts outside a
 * window. It is not stable. Redis uses that algorithm under BY with LIMIT, and clients see where it leaves equal weights.
 */
final class WindowSort {
    interface Items {
        int compare(long first, long second);

        void swap(long first, long second);

        /** Sorts a range whose pivots keep turning out bad, in any way that is quick. */
        void sortOtherwise(long start, long end);
    }

    private static final int FEWEST_PARTITIONED = 7;
    private static final int MOST_FOR_THREE_SAMPLES = 40;

    private final Items items;
    private final long from;
    private final long to;

    WindowSort(Items items, long from, long to) {
        this.items = items;
        this.from = from;
        this.to = to;
    }

    void sort(long count) {
        sort(0, count, 3 * (Long.SIZE - Long.numberOfLeadingZeros(count)));
    }

    private void sort(long start, long end, int levelsLeft) {
        if (start >= to || end <= from) {
            return;
        }
        if (end - start < FEWEST_PARTITIONED) {
            insertEach(start, end);
        } else if (levelsLeft == 0) {
            items.sortOtherwise(start, end);
        } else {
            items.swap(start, pivot(start, end));
            partition(start, end, levelsLeft - 1);
        }
    }

    private void insertEach(long start, long end) {
        for (long next = start + 1; next < end; next++) {
            for (long at = next; at > start && items.compare(at - 1, at) > 0; at--) {
                items.swap(at - 1, at);
            }
        }
    }

    /** The pivot is first. Its equals gather at both ends, and then trade places with the items in the middle. */
    private void partition(long start, long end, int levelsLeft) {
        long lessFrom = start + 1;
        long greaterTo = end;
        long left = lessFrom;
        long right = greaterTo;
        while (left < right) {
            for (int order; left < right && (order = items.compare(left, start)) <= 0; left++) {
                if (order == 0) {
                    items.swap(lessFrom++, left);
                }
            }
            for (int order; left < right && (order = items.compare(right - 1, start)) >= 0; right--) {
                if (order == 0) {
                    items.swap(--greaterTo, right - 1);
                }
            }
            if (left < right) {
                items.swap(left++, --right);
            }
        }
        exchange(start, lessFrom, left);
        exchange(left, greaterTo, end);
        sort(start, start + (left - lessFrom), levelsLeft);
        sort(end - (greaterTo - left), end, levelsLeft);
    }

    /** Has two neighbouring runs change sides, moving as few items as possible. */
    private void exchange(long start, long boundary, long end) {
        long count = Math.min(boundary - start, end - boundary);
        for (long i = 0; i < count; i++) {
            items.swap(start + i, end - count + i);
        }
    }

    private long pivot(long start, long end) {
        long count = end - start;
        long middle = start + count / 2;
        long last = end - 1;
        if (count <= MOST_FOR_THREE_SAMPLES) {
            return count == FEWEST_PARTITIONED ? middle : median(start, middle, last);
        }
        long step = count / 8;
        return median(medianAround(start + step, step), medianAround(middle, step), medianAround(last - step, step));
    }

    private long medianAround(long centre, long step) {
        return median(centre - step, centre, centre + step);
    }

    private long median(long first, long second, long third) {
        boolean rises = items.compare(first, second) < 0;
        int onwards = items.compare(second, third);
        if (rises ? onwards < 0 : onwards > 0) {
            return second;
        }
        return (items.compare(first, third) < 0) == rises ? third : first;
    }
}
