package dev.cinnabar.lua;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A Lua table, without metamethods (see {@link Indexing} for those).
 *
 * <p>Keys 1 to {@code elements.length} live in an array; all others in {@link HashPart}. Scripts can see this layout,
 * in the order of {@code pairs} and in the border that {@code #} picks, so both parts are sized by Lua 5.1's rule: only
 * when the hash part is full, giving the array the largest power of two that would be more than half used.
 *
 * <p>A <em>position</em> counts through the array and then the hash part's nodes.
 */
public final class LuaTable {
    /** The position before the first entry and after the last. */
    public static final int NO_POSITION = -1;

    private static final int MAX_ARRAY_BITS = 26;

    private @Nullable Object[] elements;
    private HashPart hash;
    private @Nullable LuaTable metatable;
    private boolean readOnly;

    public LuaTable() {
        this(Values.none());
    }

    public LuaTable(int arraySize, int hashSize) {
        elements = arraySize == 0 ? Values.none() : new Object[arraySize];
        hash = HashPart.withRoomFor(hashSize);
    }

    /** A sequence, which takes the array over. */
    public LuaTable(@Nullable Object[] elements) {
        this.elements = elements;
        hash = HashPart.withRoomFor(0);
    }

    public @Nullable LuaTable metatable() {
        return metatable;
    }

    public void setMetatable(@Nullable LuaTable metatable) {
        checkWritable(Site.NATIVE);
        this.metatable = metatable;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
    }

    public @Nullable Object get(@Nullable Object key) {
        if (key instanceof Double number) {
            return get(number.doubleValue());
        }
        return key == null ? null : hash.get(key);
    }

    public @Nullable Object get(double key) {
        int index = elementIndex(key);
        return index >= 0 ? elements[index] : hash.get(key);
    }

    private int elementIndex(double key) {
        int whole = (int) key;
        return whole == key && whole > 0 && whole <= elements.length ? whole - 1 : -1;
    }

    /** Stores into the array part, if nothing stands in the way. */
    boolean trySetElement(double key, @Nullable Object value) {
        int index = elementIndex(key);
        if (index < 0 || readOnly || metatable != null) {
            return false;
        }
        elements[index] = value;
        return true;
    }

    public void define(String name, Object value) {
        put(LuaString.of(name), value);
    }

    public void defineFunction(String name, NativeFunction.Body body) {
        define(name, new NativeFunction(body));
    }

    public void put(double key, @Nullable Object value) {
        if (!trySetElement(key, value)) {
            put((Object) key, value);
        }
    }

    public void put(@Nullable Object key, @Nullable Object value) {
        store(checkStore(Site.NATIVE, key), value);
    }

    Object checkStore(Site site, @Nullable Object key) {
        checkWritable(site);
        if (key == null) {
            throw refusal(site, "table index is nil");
        } else if (key instanceof Double number && number.isNaN()) {
            throw refusal(site, "table index is NaN");
        }
        return key;
    }

    private void checkWritable(Site site) {
        if (readOnly) {
            throw refusal(site, "Attempt to modify a readonly table");
        }
    }

    private static LuaError refusal(Site site, String message) {
        return site.line() < 0 ? new LuaError(message) : site.error(message);
    }

    private void store(Object key, @Nullable Object value) {
        int index = key instanceof Double number ? elementIndex(number) : -1;
        if (index >= 0) {
            elements[index] = value;
        } else if (!hash.put(key, value)) {
            resizeFor(key);
            store(key, value);
        }
    }

    /** Stores the listed items of a table constructor, the first of them at {@code offset + 1}. */
    public void setElements(int offset, @Nullable Object[] values) {
        if (offset + values.length > elements.length) {
            resize(offset + values.length, hash.capacity());
        }
        System.arraycopy(values, 0, elements, offset, values.length);
    }

    private void resizeFor(Object newKey) {
        if (hash.capacity() == 0 && elements.length == 0 && !(newKey instanceof Double)) {
            resize(0, 1);
            return;
        }
        // keysByBits[b] counts the whole keys in (2^(b-1), 2^b].
        int[] keysByBits = new int[MAX_ARRAY_BITS + 1];
        int total = 1 + tallyElements(keysByBits);
        tally(newKey, keysByBits);
        for (int node = 0; node < hash.capacity(); node++) {
            if (hash.value(node) != null) {
                tally(hash.key(node), keysByBits);
                total++;
            }
        }
        int arraySize = 0;
        int keysInArray = 0;
        for (int bits = 0, keys = 0; bits <= MAX_ARRAY_BITS && (1 << bits) / 2 < total; bits++) {
            keys += keysByBits[bits];
            if (keysByBits[bits] > 0 && keys > (1 << bits) / 2) {
                arraySize = 1 << bits;
                keysInArray = keys;
            }
        }
        resize(arraySize, total - keysInArray);
    }

    private int tallyElements(int[] keysByBits) {
        int total = 0;
        for (int bits = 0, index = 0; index < elements.length && bits <= MAX_ARRAY_BITS; bits++) {
            int used = 0;
            for (int end = Math.min(1 << bits, elements.length); index < end; index++) {
                used += elements[index] == null ? 0 : 1;
            }
            keysByBits[bits] = used;
            total += used;
        }
        return total;
    }

    private static void tally(@Nullable Object key, int[] keysByBits) {
        if (key instanceof Double number && number == Math.rint(number) && number >= 1) {
            int bits = Integer.SIZE - Integer.numberOfLeadingZeros(number.intValue() - 1);
            if (bits <= MAX_ARRAY_BITS) {
                keysByBits[bits]++;
            }
        }
    }

    private void resize(int arraySize, int hashSize) {
        @Nullable Object[] oldElements = elements;
        HashPart oldHash = hash;
        // Allocate both parts before changing either, so that running out of memory loses nothing.
        HashPart newHash = HashPart.withRoomFor(hashSize);
        if (arraySize != oldElements.length) {
            elements = Arrays.copyOf(oldElements, arraySize);
        }
        hash = newHash;
        for (int index = arraySize; index < oldElements.length; index++) {
            if (oldElements[index] != null) {
                store(index + 1.0, oldElements[index]);
            }
        }
        for (int node = oldHash.capacity() - 1; node >= 0; node--) {
            Object key = oldHash.key(node);
            if (key != null && oldHash.value(node) != null) {
                store(key, oldHash.value(node));
            }
        }
    }

    /** A border: an index whose value is set, or 0, that is followed by nil. */
    public int length() {
        int size = elements.length;
        if (size > 0 && elements[size - 1] == null) {
            return borderBetween(0, size);
        } else if (hash.capacity() == 0) {
            return size;
        }
        int present = size;
        long probe = size + 1L;
        while (get((double) probe) != null) {
            present = (int) probe;
            probe *= 2;
            if (probe > Integer.MAX_VALUE) {
                return firstBorder();
            }
        }
        return borderBetween(present, (int) probe);
    }

    private int borderBetween(int present, int absent) {
        int low = present;
        int high = absent;
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (get(middle) == null) {
                high = middle;
            } else {
                low = middle;
            }
        }
        return low;
    }

    private int firstBorder() {
        int border = 0;
        while (get(border + 1) != null) {
            border++;
        }
        return border;
    }

    /** The position of the first entry, or {@link #NO_POSITION}. */
    public int first() {
        return next(NO_POSITION);
    }

    public int next(int position) {
        for (int next = position + 1; next < elements.length + hash.capacity(); next++) {
            if (valueAt(next) != null) {
                return next;
            }
        }
        return NO_POSITION;
    }

    /** Where a key is, even one whose value was just set to nil; {@link #NO_POSITION} for nil. */
    public int positionOf(@Nullable Object key) {
        if (key == null) {
            return NO_POSITION;
        }
        int index = key instanceof Double number ? elementIndex(number) : -1;
        if (index >= 0) {
            return index;
        }
        int node = hash.find(key);
        if (node < 0) {
            throw new LuaError("invalid key to 'next'");
        }
        return elements.length + node;
    }

    public @Nullable Object keyAt(int position) {
        return position < elements.length ? (Object) (position + 1.0) : hash.key(position - elements.length);
    }

    public @Nullable Object valueAt(int position) {
        return position < elements.length ? elements[position] : hash.value(position - elements.length);
    }
}
