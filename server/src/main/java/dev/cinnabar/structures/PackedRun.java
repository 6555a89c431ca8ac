package dev.cinnabar.structures;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.memory.Memory;

/** A payload that is a 4-byte count and then that many entries back to back. Their owner knows how long each is. */
public final class PackedRun {
    /** A packed value takes another form before it passes this size, whatever the settings say. */
    public static final int MOST_BYTES = 1 << 30;

    private static final int HEADER_BYTES = Integer.BYTES;

    private PackedRun() {}

    public static void create(Memory memory, Payload run) {
        run.resize(HEADER_BYTES);
        memory.putInt(run.address(), 0);
    }

    /** Makes the payload a run of so many entries, which these {@link Items} make up. They must {@link #fit}. */
    public static void create(Memory memory, Payload run, int count, ItemList items) {
        run.resize((int) mostBytes(items));
        memory.putInt(run.address(), count);
        run.resize((int) (Items.write(memory, start(run), items) - run.address()));
    }

    public static boolean fit(ItemList items) {
        return mostBytes(items) <= MOST_BYTES;
    }

    private static long mostBytes(ItemList items) {
        return HEADER_BYTES + items.textBytes() + (long) items.size() * Items.MOST_EXTRA_BYTES;
    }

    public static int count(Memory memory, Payload run) {
        return memory.getInt(run.address());
    }

    public static void addToCount(Memory memory, Payload run, int change) {
        memory.putInt(run.address(), count(memory, run) + change);
    }

    public static long start(Payload run) {
        return run.address() + HEADER_BYTES;
    }

    public static long end(Payload run) {
        return run.address() + run.length();
    }

    /** Gives the bytes from {@code from} up to {@code to} a new length, keeping all others. Returns where they now start. */
    public static long splice(Memory memory, Payload run, long from, long to, int length) {
        long offset = from - run.address();
        long after = end(run) - to;
        int growth = (int) (length - (to - from));
        if (growth > 0) {
            run.resize(run.length() + growth);
            if (after > 0) {
                memory.copy(end(run) - after - growth, end(run) - after, after);
            }
        } else if (growth < 0) {
            memory.copy(to, to + growth, after);
            run.resize(run.length() + growth);
        }
        return run.address() + offset;
    }
}
