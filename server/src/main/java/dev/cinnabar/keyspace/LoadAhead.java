package dev.cinnabar.keyspace;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.ADDRESS_MASK;
import static dev.cinnabar.memory.Memory.CACHE_LINE_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.structures.Guesses;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.list.ListView;
import java.lang.invoke.VarHandle;

/**
 * Pulls into the cache what a batch of commands is about to read.
 *
 * <p>A lookup is a chain of cache misses: bucket, entry, value, and for a member of a large collection a bucket and an
 * element again. Taking one link for all keys before the next lets the processor wait for many at once.
 *
 * <p>No lock is held, so all that is read here is a guess. But a shard's stamp changes after every change to its table:
 * if a command finds the stamp as it was before the guess, the guess is a live entry, and saves it the search.
 * The loop's {@link OwnChanges} spoil only the guesses that they may have touched.
 */
public final class LoadAhead {
    public static final int CAPACITY = 256;

    /** The processor's own prefetcher takes over from there. */
    private static final int MOST_VALUE_BYTES = 4 * CACHE_LINE_BYTES;

    private static final long NO_PLACE = 0;

    /** While entries are short, only one batch in this many looks at their lengths. */
    private static final int BATCHES_PER_SURVEY = 16;

    private final Store store;
    private final Stripes stripes;
    private final Memory memory;
    private final KeyHasher hasher;
    private final OwnChanges ownChanges;
    private final Prefetcher lines;

    private final Guesses keys;
    private final int[] databases = new int[CAPACITY];
    private final long[] hashes = new long[CAPACITY];
    private final long[] shards = new long[CAPACITY];
    private final long[] stamps = new long[CAPACITY];
    /** For each key, the hash of a member or an offset in a string. */
    private final long[] places = new long[CAPACITY];

    private final int[] keyBytes = new int[CAPACITY];
    private final Guesses members;
    private final LongList packedLists = new LongList();

    private int size;

    /** The key that the running command should look up next. */
    private int expected;

    private int guessed;
    private boolean hasPlaces;
    private int batches;

    /** The longest entry of the last batch that was looked at. The next batch's are probably alike. */
    private int longestEntryBytes = CACHE_LINE_BYTES;

    LoadAhead(Store store, OwnChanges ownChanges) {
        this.ownChanges = ownChanges;
        this.store = store;
        hasher = store.hasher();
        stripes = store.stripes();
        memory = store.heap().memory();
        lines = new Prefetcher(memory);
        keys = new Guesses(memory, CAPACITY);
        members = new Guesses(memory, CAPACITY);
    }

    public int size() {
        return size;
    }

    /** Past the capacity, keys are ignored. */
    public void add(int database, Slice key) {
        int index = size;
        if (index < CAPACITY) {
            size++;
            databases[index] = database;
            hashes[index] = hasher.hashAfresh(key);
            places[index] = NO_PLACE;
            keyBytes[index] = Prefixed.size(key.length());
        }
    }

    /** The command is after this member of the last key's collection. */
    public void addMember(Slice member) {
        addOffset(hasher.hashAfresh(member));
    }

    /** The command is after this byte of the last key's string. Any number is safe. */
    public void addOffset(long offset) {
        places[size - 1] = offset;
        hasPlaces = true;
    }

    /** Only once between two calls of {@link #clear}. */
    public void run() {
        if (size > 1) { // A lone lookup has nothing to overlap with.
            findBuckets();
            keys.run(Math.min(longestEntryBytes, CACHE_LINE_BYTES));
            VarHandle.loadLoadFence();
            if (hasPlaces || longestEntryBytes > CACHE_LINE_BYTES || ++batches % BATCHES_PER_SURVEY == 0) {
                loadValues();
                members.run(CACHE_LINE_BYTES);
            }
            guessed = size;
            ownChanges.clear();
        }
    }

    /** Tells which command runs next, by what {@link #size} was before its keys were added. */
    public void expect(int index) {
        expected = index;
    }

    public void clear() {
        size = 0;
        keys.clear();
        members.clear();
        hasPlaces = false;
        guessed = 0;
    }

    /** An entry that is surely in the shard, which the caller has locked, and probably has this hash; or NULL. */
    long recall(long shard, long hash) {
        int index = expected;
        if (index >= guessed || hashes[index] != hash) {
            return NULL;
        }
        expected = index + 1;
        long steps = memory.getLong(shard + Store.STAMP) - stamps[index];
        return shards[index] == shard && (steps == 0 || ownChanges.spare(shard, hash, steps))
                ? keys.element(index)
                : NULL;
    }

    private void findBuckets() {
        for (int i = 0; i < size; i++) {
            shards[i] = store.shard(databases[i], stripes.of(hashes[i]));
            stamps[i] = memory.getLong(shards[i] + Store.STAMP);
        }
        VarHandle.loadLoadFence();
        for (int i = 0; i < size; i++) {
            keys.add(shards[i], hashes[i]);
        }
    }

    private void loadValues() {
        int longest = 1;
        for (int i = 0; i < keys.size(); i++) {
            long entry = keys.element(i);
            long header = memory.peek(entry + keyBytes[i]);
            int length = (int) (header >>> Integer.SIZE) & 0xff;
            int deadlineBytes = (header & Entry.TIMED) == 0 ? 0 : Long.BYTES;
            int entryBytes = entry == NULL ? 0 : keyBytes[i] + Entry.HEADER_BYTES + length + deadlineBytes;
            longest = Math.max(longest, entryBytes);
            if (entryBytes > CACHE_LINE_BYTES || (entry != NULL && places[i] != NO_PLACE)) {
                loadValue(entry + keyBytes[i] + Entry.HEADER_BYTES, length, (int) header, places[i]);
            }
        }
        longestEntryBytes = longest;
        lines.load();
        for (int i = 0; i < packedLists.size(); i++) {
            ListView.guessEnds(memory, packedLists.get(i), lines);
        }
        packedLists.clear();
        lines.load();
    }

    private void loadValue(long inline, int inlineLength, int header, long place) {
        long payload = inline;
        int length = inlineLength;
        if (length == Entry.APART) {
            length = (int) memory.peek(inline + ADDRESS_BYTES);
            payload = memory.peek(inline) & ADDRESS_MASK;
            lines.add(payload);
            if (place > 0 && place < length) {
                lines.add(payload + place);
                return;
            }
            if (Kind.of(header & Entry.KIND_MASK) == Kind.LIST_PACKED) {
                packedLists.accept(payload);
                return;
            }
            length = Math.min(length, MOST_VALUE_BYTES);
        }
        for (int offset = length; offset > 0; offset -= CACHE_LINE_BYTES) {
            lines.add(payload + offset - 1);
        }
        if (place != NO_PLACE && Kind.of(header & Entry.KIND_MASK).shape == Kind.Shape.TABLE) {
            members.add(payload, place);
        }
    }
}
