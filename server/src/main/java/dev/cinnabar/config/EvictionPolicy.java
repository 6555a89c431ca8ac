package dev.cinnabar.config;

/** The values of {@code maxmemory-policy}: which keys may be evicted, and which of them go first. */
public enum EvictionPolicy {
    VOLATILE_LRU(Order.LAST_USE),
    VOLATILE_LFU(Order.FREQUENCY),
    VOLATILE_RANDOM(Order.RANDOM),
    VOLATILE_TTL(Order.DEADLINE),
    VOLATILE_LRM(Order.LAST_CHANGE),
    ALLKEYS_LRU(Order.LAST_USE),
    ALLKEYS_LFU(Order.FREQUENCY),
    ALLKEYS_RANDOM(Order.RANDOM),
    ALLKEYS_LRM(Order.LAST_CHANGE),
    NOEVICTION(Order.NONE);

    /** What keys are compared by. The lowest goes first. */
    public enum Order {
        LAST_USE,
        LAST_CHANGE,
        FREQUENCY,
        DEADLINE,
        RANDOM,
        NONE
    }

    private final Order order;
    private final boolean needsDeadline = name().startsWith("VOLATILE");

    EvictionPolicy(Order order) {
        this.order = order;
    }

    public Order order() {
        return order;
    }

    /** Whether it spares the keys that never expire. */
    public boolean needsDeadline() {
        return needsDeadline;
    }

    /** As the setting is written. */
    public String word() {
        return Types.wordFor(this);
    }
}
