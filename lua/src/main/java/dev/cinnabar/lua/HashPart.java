package dev.cinnabar.lua;

import org.jspecify.annotations.Nullable;

/**
 * The keyed part of a table: a scatter table of fixed capacity, chained through its own nodes, with Brent's variation.
 * Hashes and placement are those of Lua 5.1, so that {@code pairs} gives the order it gives in Redis.
 *
 * <p>Node n has its key at {@code entries[2n]} and its value after it. {@code links[n]} is one more than the next node
 * of its chain, or 0. A key that is not at its home node is on the chain that starts there. A key stays when its value
 * is set to nil, so that a traversal can go on from it.
 */
final class HashPart {
    private static final HashPart EMPTY = new HashPart(0);

    private final @Nullable Object[] entries;
    private final int[] links;
    /** No node from here up is unused. */
    private int unusedBelow;

    private HashPart(int capacity) {
        entries = new Object[capacity * 2];
        links = new int[capacity];
        unusedBelow = capacity;
    }

    static HashPart withRoomFor(int keys) {
        return keys == 0 ? EMPTY : new HashPart(Integer.highestOneBit(keys * 2 - 1));
    }

    int capacity() {
        return links.length;
    }

    @Nullable
    Object key(int node) {
        return entries[node * 2];
    }

    @Nullable
    Object value(int node) {
        return entries[node * 2 + 1];
    }

    @Nullable
    Object get(Object key) {
        int node = find(key);
        return node < 0 ? null : value(node);
    }

    /** The key's node, or -1. */
    int find(Object key) {
        if (capacity() == 0) {
            return -1;
        }
        int node = home(key);
        while (node >= 0 && !matches(key, key(node))) {
            node = links[node] - 1;
        }
        return node;
    }

    private static boolean matches(Object key, @Nullable Object candidate) {
        if (key instanceof LuaString string) {
            return candidate instanceof LuaString other
                    && string.hashCode() == other.hashCode()
                    && string.equals(other);
        }
        return Values.rawEquals(key, candidate);
    }

    private int home(@Nullable Object key) {
        int mask = capacity() - 1;
        if (key instanceof LuaString string) {
            return string.hashCode() & mask;
        } else if (key instanceof Double number) {
            long bits = Double.doubleToRawLongBits(number + 0.0); // the sum turns -0 into 0
            return Integer.remainderUnsigned((int) bits + (int) (bits >>> 32), mask | 1);
        } else if (key instanceof Boolean truth) {
            return truth ? 1 & mask : 0;
        }
        return System.identityHashCode(key) & mask;
    }

    /** False if the key is new and there is no room for it. */
    boolean put(Object key, @Nullable Object value) {
        int node = find(key);
        if (node < 0) {
            node = capacity() == 0 ? -1 : claimNode(home(key));
            if (node < 0) {
                return false;
            }
            entries[node * 2] = key;
        }
        entries[node * 2 + 1] = value;
        return true;
    }

    private int claimNode(int home) {
        if (value(home) == null) {
            return home;
        }
        int spare = takeUnused();
        if (spare < 0) {
            return -1;
        }
        links[spare] = links[home];
        int occupantsHome = home(key(home));
        if (occupantsHome == home) {
            links[home] = spare + 1;
            return spare;
        }
        int previous = occupantsHome;
        while (links[previous] != home + 1) {
            previous = links[previous] - 1;
        }
        links[previous] = spare + 1;
        links[home] = 0;
        entries[spare * 2] = key(home);
        entries[spare * 2 + 1] = value(home);
        return home;
    }

    private int takeUnused() {
        while (unusedBelow > 0) {
            if (key(--unusedBelow) == null) {
                return unusedBelow;
            }
        }
        return -1;
    }
}
