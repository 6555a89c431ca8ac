package dev.cinnabar.structures.geo;

import java.util.Arrays;

/**
 * The entries that a search found and their distances, on the Java heap for the length of one command.
 *
 * <p>Once sorted hits reach their limit they become a binary heap with the worst on top, so that only the best are kept.
 * Equal distances stay in the order in which they were found.
 */
public final class Hits {
    public enum Order {
        AS_FOUND,
        NEAREST_FIRST,
        FURTHEST_FIRST
    }

    private static final int KEPT_CAPACITY = 1024;

    private long[] entries = new long[KEPT_CAPACITY];
    private double[] distances = new double[KEPT_CAPACITY];
    private long[] arrivals = new long[KEPT_CAPACITY];
    private Order order = Order.AS_FOUND;
    private long limit;
    private long offered;
    private int size;

    public int size() {
        return size;
    }

    public long entry(int index) {
        return entries[index];
    }

    public double distanceMeters(int index) {
        return distances[index];
    }

    /** Lets go of the room that a large search took. */
    public void clear() {
        size = 0;
        offered = 0;
        if (entries.length > KEPT_CAPACITY) {
            setCapacity(KEPT_CAPACITY);
        }
    }

    void start(Order order, long limit) {
        clear();
        this.order = order;
        this.limit = limit;
    }

    boolean isFull() {
        return size == limit;
    }

    /** Unsorted hits must not be full. */
    void offer(long entry, double distance) {
        if (size == entries.length) {
            setCapacity(2 * size);
        }
        entries[size] = entry;
        distances[size] = distance;
        arrivals[size] = offered++;
        if (!isFull()) {
            size++;
            return;
        }
        if (offered == limit + 1) {
            heapify();
        }
        if (isWorse(0, size)) {
            swap(0, size);
            sink(0, size);
        }
    }

    void sort() {
        if (order != Order.AS_FOUND) {
            heapify();
            for (int end = size - 1; end > 0; end--) {
                swap(0, end);
                sink(0, end);
            }
        }
    }

    private void heapify() {
        for (int index = size / 2 - 1; index >= 0; index--) {
            sink(index, size);
        }
    }

    private void sink(int from, int end) {
        for (int parent = from, child; (child = 2 * parent + 1) < end; parent = child) {
            if (child + 1 < end && isWorse(child + 1, child)) {
                child++;
            }
            if (!isWorse(child, parent)) {
                return;
            }
            swap(parent, child);
        }
    }

    private boolean isWorse(int index, int other) {
        if (distances[index] == distances[other]) {
            return arrivals[index] > arrivals[other];
        }
        return (distances[index] > distances[other]) == (order == Order.NEAREST_FIRST);
    }

    private void swap(int index, int other) {
        long entry = entries[index];
        double distance = distances[index];
        long arrival = arrivals[index];
        entries[index] = entries[other];
        distances[index] = distances[other];
        arrivals[index] = arrivals[other];
        entries[other] = entry;
        distances[other] = distance;
        arrivals[other] = arrival;
    }

    private void setCapacity(int capacity) {
        entries = Arrays.copyOf(entries, capacity);
        distances = Arrays.copyOf(distances, capacity);
        arrivals = Arrays.copyOf(arrivals, capacity);
    }
}
