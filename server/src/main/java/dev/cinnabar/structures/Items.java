package dev.cinnabar.structures;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;

/**
 * Stores an {@link Item} in few bytes. The first of them is its head:
 *
 * <pre>
 *   0..127   text of that length follows
 * 128..245   an integer from 0 to 117
 * 246..253   an integer of 1 to 8 bytes follows
 *      254   never a head, so an owner may use it as a mark
 *      255   a 4-byte length and text follow
 * </pre>
 *
 * <p>Every item has one coding, so items with different heads differ.
 */
public final class Items {
    public static final int MARK = 254;

    /** The most that an item takes beyond its text. */
    static final int MOST_EXTRA_BYTES = 1 + Long.BYTES;

    private static final int SMALL_NUMBER = 128;
    private static final int WIDE_NUMBER = 246;
    private static final int LONG_TEXT = 255;

    private Items() {}

    public static int head(Item item) {
        return item.isNumber() ? headOfNumber(item.number()) : headOfText(item.length());
    }

    public static int size(Item item) {
        int head = head(item);
        return head == LONG_TEXT ? 1 + Integer.BYTES + item.length() : 1 + bodyBytes(head);
    }

    public static long end(Memory memory, long at) {
        int head = memory.getByte(at);
        return head == LONG_TEXT ? at + 1 + Integer.BYTES + memory.getInt(at + 1) : at + 1 + bodyBytes(head);
    }

    /** As {@link #end}. Items in a run tend to be like the one sought, and a step of a known size need not wait for a load. */
    public static long endExpecting(Memory memory, long at, int head, int size) {
        return memory.getByte(at) == head && head != LONG_TEXT ? at + size : end(memory, at);
    }

    public static void write(Memory memory, long at, Item item) {
        if (item.isNumber()) {
            writeNumber(memory, at, item.number());
        } else {
            Slice text = item.text();
            writeText(memory, at, text.array(), text.offset(), text.length());
        }
    }

    /** Returns the address after them. */
    static long write(Memory memory, long start, ItemList items) {
        long at = start;
        for (int i = 0; i < items.size(); i++) {
            at = items.isNumber(i)
                    ? writeNumber(memory, at, items.number(i))
                    : writeText(memory, at, items.array(), items.textOffset(i), items.textLength(i));
        }
        return at;
    }

    /** Whether the item at {@code at} equals {@code item}, whose {@link #head} a search works out once. */
    public static boolean equals(Memory memory, long at, int head, Item item) {
        if (memory.getByte(at) != head) {
            return false;
        }
        return isNumber(head)
                ? number(memory, at) == item.number()
                : textLength(memory, at) == item.length() && memory.holds(textAddress(at, head), item.text());
    }

    /** The address of the item in a run of items, or NULL. */
    public static long find(Memory memory, long start, long end, Item item) {
        int head = head(item);
        int size = size(item);
        for (long at = start; at < end; ) {
            if (equals(memory, at, head, item)) {
                return at;
            }
            at = endExpecting(memory, at, head, size);
        }
        return Memory.NULL;
    }

    public static Slice read(Memory memory, long at, Scratch scratch) {
        return isNumber(memory, at)
                ? scratch.text(number(memory, at))
                : memory.read(textAddress(at, memory.getByte(at)), textLength(memory, at), scratch);
    }

    /** Returns the address after the item. */
    public static long send(Memory memory, long at, StringSink sink) {
        int head = memory.getByte(at);
        if (isNumber(head)) {
            sink.bulk(number(memory, at));
            return at + 1 + bodyBytes(head);
        }
        int length = head == LONG_TEXT ? memory.getInt(at + 1) : head;
        sink.bulk(memory, textAddress(at, head), length);
        return textAddress(at, head) + length;
    }

    public static boolean isNumber(Memory memory, long at) {
        return isNumber(memory.getByte(at));
    }

    /** Of a stored number. */
    public static long number(Memory memory, long at) {
        int head = memory.getByte(at);
        return head < WIDE_NUMBER ? head - SMALL_NUMBER : memory.getSigned(at + 1, bodyBytes(head));
    }

    /** Of stored text. */
    public static int textLength(Memory memory, long at) {
        int head = memory.getByte(at);
        return head == LONG_TEXT ? memory.getInt(at + 1) : head;
    }

    private static long writeNumber(Memory memory, long at, long number) {
        int head = headOfNumber(number);
        memory.putByte(at, head);
        if (head < WIDE_NUMBER) {
            return at + 1;
        }
        memory.putSigned(at + 1, bodyBytes(head), number);
        return at + 1 + bodyBytes(head);
    }

    private static long writeText(Memory memory, long at, byte[] bytes, int from, int length) {
        int head = headOfText(length);
        memory.putByte(at, head);
        if (head == LONG_TEXT) {
            memory.putInt(at + 1, length);
        }
        memory.write(textAddress(at, head), bytes, from, length);
        return textAddress(at, head) + length;
    }

    private static int headOfNumber(long number) {
        return number >= 0 && number < WIDE_NUMBER - SMALL_NUMBER
                ? SMALL_NUMBER + (int) number
                : WIDE_NUMBER - 1 + Memory.signedWidth(number);
    }

    private static int headOfText(int length) {
        return length < SMALL_NUMBER ? length : LONG_TEXT;
    }

    private static boolean isNumber(int head) {
        return head >= SMALL_NUMBER && head != LONG_TEXT;
    }

    private static long textAddress(long at, int head) {
        return head == LONG_TEXT ? at + 1 + Integer.BYTES : at + 1;
    }

    private static int bodyBytes(int head) {
        return head < SMALL_NUMBER ? head : head < WIDE_NUMBER ? 0 : head - (WIDE_NUMBER - 1);
    }
}
