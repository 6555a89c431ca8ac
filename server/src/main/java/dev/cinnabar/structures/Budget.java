package dev.cinnabar.structures;

/** Bounds one slice of background work. A unit is about one cache miss: an element freed, visited or moved. */
public final class Budget {
    private long units;

    public static Budget unlimited() {
        return new Budget().refill(Long.MAX_VALUE);
    }

    public Budget refill(long amount) {
        units = amount;
        return this;
    }

    public void spend(long amount) {
        units -= amount;
    }

    public long left() {
        return units;
    }

    public boolean isSpent() {
        return units <= 0;
    }
}
