package dev.cinnabar.scripting;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The scripts that EVAL and SCRIPT LOAD have accepted, found by SHA-1 or by source, so that EVAL need not compute the
 * SHA-1 again. Loaded scripts stay until SCRIPT FLUSH; of the others, the most recently used do. The roaming token
 * guards it, but anyone may read its sizes or {@link #peek}.
 */
final class ScriptCache {
    private static final int MOST_UNLOADED = 500;

    /** Of their sources together. The newest stays even if it is longer. */
    private static final long MOST_UNLOADED_BYTES = 32L * 1024 * 1024;

    static final class Entry {
        /** Null until a second use: most texts that come once never come again, and code is many times their size. */
        @Nullable
        Program program;

        private final Text sha;
        private final Text source;
        private boolean kept;

        private Entry(Text sha, Text source) {
            this.sha = sha;
            this.source = source;
        }

        Slice source() {
            return source.bytes;
        }
    }

    /** Bytes with a hash that is quick to compute and that clients cannot predict. */
    private record Text(Slice bytes, int hash) {
        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Text text && bytes.equals(text.bytes);
        }
    }

    private final KeyHasher hasher;
    private final Map<Text, Entry> bySha = new ConcurrentHashMap<>();
    private final Map<Text, Entry> bySource = new HashMap<>();
    /** The least recently used is first. */
    private final SequencedSet<Entry> evictable = new LinkedHashSet<>();

    private long evictableBytes;
    private volatile int size;
    private volatile long sourceBytes;

    ScriptCache(KeyHasher hasher) {
        this.hasher = hasher;
    }

    int size() {
        return size;
    }

    long sourceBytes() {
        return sourceBytes;
    }

    @Nullable
    Entry withSource(Slice source) {
        return used(bySource.get(text(source)));
    }

    @Nullable
    Entry withSha(Slice sha) {
        return used(peek(sha));
    }

    /** Finds a SHA-1 in any letter case, without counting that as a use. */
    @Nullable
    Entry peek(Slice sha) {
        Entry entry = bySha.get(text(sha));
        return entry != null ? entry : bySha.get(text(Slice.of(sha.toString().toLowerCase(Locale.ROOT))));
    }

    Entry add(String sha, Slice source) {
        Entry entry = new Entry(text(Slice.of(sha)), text(source.copy()));
        bySha.put(entry.sha, entry);
        bySource.put(entry.source, entry);
        evictable.add(entry);
        evictableBytes += source.length();
        account(source.length());
        return entry;
    }

    void keep(Entry entry) {
        entry.kept = true;
        if (evictable.remove(entry)) {
            evictableBytes -= entry.source().length();
        }
    }

    /** Returns whether there was too much. */
    boolean evictOldest() {
        if (evictable.size() <= (evictableBytes > MOST_UNLOADED_BYTES ? 1 : MOST_UNLOADED)) {
            return false;
        }
        Entry oldest = evictable.removeFirst();
        evictableBytes -= oldest.source().length();
        bySha.remove(oldest.sha);
        bySource.remove(oldest.source);
        account(-oldest.source.bytes.length());
        return true;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer at a time.
    private void account(int bytes) {
        size = bySha.size();
        sourceBytes += bytes;
    }

    private @Nullable Entry used(@Nullable Entry entry) {
        if (entry != null && !entry.kept) {
            evictable.addLast(entry);
        }
        return entry;
    }

    private Text text(Slice bytes) {
        return new Text(bytes, (int) hasher.hash(bytes));
    }
}
