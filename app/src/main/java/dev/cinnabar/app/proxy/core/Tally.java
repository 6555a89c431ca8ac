package dev.cinnabar.app.proxy.core;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** One number for each constant of an enum. Any thread may add and read. */
public final class Tally<K extends Enum<K>> {
    private final Map<K, LongAdder> counts;

    Tally(Class<K> kinds) {
        counts = new EnumMap<>(kinds);
        for (K kind : kinds.getEnumConstants()) {
            counts.put(kind, new LongAdder());
        }
    }

    public void add(K kind, long amount) {
        requireNonNull(counts.get(kind)).add(amount);
    }

    public long get(K kind) {
        return requireNonNull(counts.get(kind)).sum();
    }
}
