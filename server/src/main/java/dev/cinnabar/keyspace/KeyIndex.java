package dev.cinnabar.keyspace;

import dev.cinnabar.bytes.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Heap state that belongs to keys, such as their waiters. The caller holds the lock of the key's stripe. */
public final class KeyIndex<T> {
    private final Stripes stripes;

    /** For each stripe, by key and then by database. */
    private final List<Map<Slice, Map<Integer, T>>> byStripe = new ArrayList<>();

    private final AtomicInteger size = new AtomicInteger();

    public KeyIndex(Stripes stripes) {
        this.stripes = stripes;
        for (int stripe = 0; stripe < stripes.count(); stripe++) {
            byStripe.add(new HashMap<>());
        }
    }

    /** Needs no lock. */
    public int size() {
        return size.get();
    }

    public @Nullable T get(int database, Slice key) {
        if (size() == 0) {
            return null;
        }
        Map<Slice, Map<Integer, T>> keys = keysBeside(key);
        Map<Integer, T> byDatabase = keys.isEmpty() ? null : keys.get(key);
        return byDatabase == null ? null : byDatabase.get(database);
    }

    public T getOrAdd(int database, Slice key, Supplier<T> fresh) {
        T value = get(database, key);
        if (value == null) {
            value = fresh.get();
            keysBeside(key)
                    .computeIfAbsent(key.copy(), _ -> HashMap.newHashMap(1))
                    .put(database, value);
            size.incrementAndGet();
        }
        return value;
    }

    public void remove(int database, Slice key) {
        Map<Integer, T> byDatabase = keysBeside(key).get(key);
        if (byDatabase != null && byDatabase.remove(database) != null) {
            size.decrementAndGet();
            if (byDatabase.isEmpty()) {
                keysBeside(key).remove(key);
            }
        }
    }

    /** The caller holds every stripe. */
    public List<Slice> keys(int database) {
        return byStripe.stream()
                .flatMap(keys -> keys.entrySet().stream())
                .filter(entry -> entry.getValue().containsKey(database))
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean isEmpty(int stripe) {
        return byStripe.get(stripe).isEmpty();
    }

    private Map<Slice, Map<Integer, T>> keysBeside(Slice key) {
        return byStripe.get(stripes.of(key));
    }
}
