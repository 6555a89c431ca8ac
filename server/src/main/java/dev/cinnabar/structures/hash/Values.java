package dev.cinnabar.structures.hash;

import static dev.cinnabar.structures.Table.NEVER;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Items;

/**
 * What follows a field's name in either form of a hash: the value as one of the {@link Items}, and before it, if the field
 * has a deadline, {@link Items#MARK} and six bytes of Unix milliseconds. So a field without one pays nothing.
 */
final class Values {
    static final int DEADLINE_BYTES = 7;

    /** Stands where a deadline has been cleared but its room kept. */
    private static final long CLEARED = -1;

    private Values() {}

    static boolean hasDeadlineRoom(Memory memory, long at) {
        return memory.getByte(at) == Items.MARK;
    }

    static long deadline(Memory memory, long at) {
        if (!hasDeadlineRoom(memory, at)) {
            return NEVER;
        }
        long stored = memory.getLong(at) << Byte.SIZE >> Short.SIZE; // The eighth byte is the item's head.
        return stored == CLEARED ? NEVER : stored;
    }

    static void putDeadline(Memory memory, long at, long deadline) {
        memory.putByte(at, Items.MARK);
        memory.putSigned(at + 1, DEADLINE_BYTES - 1, deadline == NEVER ? CLEARED : deadline);
    }

    static long item(Memory memory, long at) {
        return hasDeadlineRoom(memory, at) ? at + DEADLINE_BYTES : at;
    }

    static long end(Memory memory, long at) {
        return Items.end(memory, item(memory, at));
    }

    static int size(Item value, long deadline) {
        return (deadline == NEVER ? 0 : DEADLINE_BYTES) + Items.size(value);
    }

    static void write(Memory memory, long at, Item value, long deadline) {
        if (deadline != NEVER) {
            putDeadline(memory, at, deadline);
        }
        Items.write(memory, deadline == NEVER ? at : at + DEADLINE_BYTES, value);
    }
}
