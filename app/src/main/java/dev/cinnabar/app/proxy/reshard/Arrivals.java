package dev.cinnabar.app.proxy.reshard;

import dev.cinnabar.bytes.Slice;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Names that are known to have left their old server, which is for good. It only saves asking again, so when it is full
 * it forgets them all. For any thread.
 */
final class Arrivals {
    private static final long MAX_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 80;

    private final Set<Slice> names = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytes = new AtomicLong();

    boolean contains(Slice name) {
        return names.contains(name);
    }

    void add(Slice name) {
        if (names.add(name) && bytes.addAndGet((long) ENTRY_BYTES + name.length()) > MAX_BYTES) {
            bytes.set(0);
            names.clear();
        }
    }
}
