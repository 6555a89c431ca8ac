package dev.cinnabar.keyspace;

import dev.cinnabar.memory.Prefetcher;
import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.ADDRESS_MASK;
import static dev.cinnabar.memory.Memory.CACHE_LINE_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;
import org.jspecify.annotations.Nullable;

/**
 * Pulls into the cache what a batch of commands is about to read.
 *
 * <p>A lookup is a chain of cache misses: bucket, entry, value, and for a member of a large collection a bucket and an
 * element again. Taking one link for all keys before the next lets the processor wait for many at once. No lock is held: all that is read here is a guess,
 * and each command looks its key up again.
 */
public final class LoadAhead {
    public static final int CAPACITY = 128;

    /** The processor's own prefetcher takes over from there. */
    private static final int MOST_VALUE_BYTES = 4 * CACHE_LINE_BYTES;

    private static final long NO_MEMBER = 0;

    private final Store store;
    private final Stripes stripes;
    private final Memory memory;
    private final Table table;
    private final Prefetcher lines;

    /** For each lookup, the last link reached: a table's root, then a bucket, then an element. */
    private final long[] links = new long[CAPACITY];

    private final long[] hashes = new long[CAPACITY];
    private final long[] memberHashes = new long[CAPACITY];
    private final int[] keyBytes = new int[CAPACITY];
    private int count;


    public LoadAhead(Keyspace keys) {
        store = keys.store;
        stripes = store.stripes();
        memory = keys.allocator.memory();
        table = keys.table;
        lines = new Prefetcher(memory);
    }

    public int size() {
        return count;
    }

    /** Past the capacity, keys are ignored. */
    public void add(int database, Slice key, @Nullable Slice member) {
        if (count < CAPACITY) {
            long hash = table.hash(key);
            hashes[count] = hash;
            memberHashes[count] = member == null ? NO_MEMBER : table.hash(member);
            keyBytes[count] = Prefixed.size(key.length());
            links[count++] = store.shard(database, stripes.of(hash));
        }
    }

    public void run() {
        if (count > 1) { // A lone lookup has nothing to overlap with.
            loadElements(count);
            loadElements(loadValues());
        }
        count = 0;
    }

    private void loadElements(int lookups) {
        for (int i = 0; i < lookups; i++) {
            long bucket = table.guessBucket(links[i], hashes[i]);
            links[i] = bucket;
            lines.add(bucket);
            lines.add(bucket + CACHE_LINE_BYTES);
        }
        lines.load();
        for (int i = 0; i < lookups; i++) {
            long element = table.guessElement(links[i], hashes[i]);
            links[i] = element;
            lines.add(element);
            lines.add(element + CACHE_LINE_BYTES - 1);
        }
        lines.load();
    }

    /** Returns the number of member lookups, which it leaves at the front of the arrays. */
    private int loadValues() {
        int memberLookups = 0;
        for (int i = 0; i < count; i++) {
            if (links[i] == NULL) {
                continue;
            }
            long header = memory.peek(links[i] + keyBytes[i]);
            long payload = links[i] + keyBytes[i] + Entry.HEADER_BYTES;
            int length = (int) (header >>> Integer.SIZE) & 0xff;
            if (length == Entry.APART) {
                length = Math.min((int) memory.peek(payload + ADDRESS_BYTES), MOST_VALUE_BYTES);
                payload = memory.peek(payload) & ADDRESS_MASK;
                lines.add(payload);
            }
            if (payload + length - links[i] > CACHE_LINE_BYTES || payload < links[i]) {
                for (int offset = length; offset > 0; offset -= CACHE_LINE_BYTES) {
                    lines.add(payload + offset - 1);
                }
            }
            if (memberHashes[i] != NO_MEMBER && Kind.of((int) header & Entry.KIND_MASK).shape == Kind.Shape.TABLE) {
                hashes[memberLookups] = memberHashes[i];
                links[memberLookups++] = payload;
            }
        }
        lines.load();
        return memberLookups;
    }
}
