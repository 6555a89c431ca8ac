package dev.cinnabar.bytes;

import java.util.Arrays;

/**
 * A reusable list of {@link Item}s, by column, so that a small collection can be checked and built in a few tight loops.
 * Each is a number, or text that lies in the list's one array and does not spell a number.
 */
public final class ItemList {
    private static final int NUMBER = -1;
    private static final int FIRST_ITEMS = 64;
    private static final int KEPT_ITEMS = 1 << 13;

    private final Slice probe = new Slice();
    private byte[] bytes = {};

    /** A number, or where the text starts. */
    private long[] cells = new long[FIRST_ITEMS];

    private int[] lengths = new int[FIRST_ITEMS];
    private int size;
    private int lengthBound;
    private long textBytes;

    /** Starts afresh, with text from this array, which must stay as it is while the list is in use. */
    public void begin(byte[] array) {
        bytes = array;
        size = 0;
        lengthBound = Integers.MAX_LENGTH;
        textBytes = 0;
        if (cells.length > KEPT_ITEMS) {
            resize(FIRST_ITEMS);
        }
    }

    public void add(long number) {
        put(number, NUMBER);
    }

    /** Returns false if the text was added as a number. */
    public boolean addText(int from, int length) {
        if (length > 0 && bytes[from] <= '9') {
            long number = Integers.parse(probe.wrap(bytes, from, length));
            if (Integers.isValid(number, probe)) {
                add(number);
                return false;
            }
        }
        put(from, length);
        textBytes += length;
        if (length > lengthBound) {
            lengthBound = length;
        }
        return true;
    }

    public int size() {
        return size;
    }

    public boolean isNumber(int index) {
        return lengths[index] == NUMBER;
    }

    public long number(int index) {
        return cells[index];
    }

    public byte[] array() {
        return bytes;
    }

    public int textOffset(int index) {
        return (int) cells[index];
    }

    public int textLength(int index) {
        return lengths[index];
    }

    /** Of the text, even of a number. */
    public int length(int index) {
        return isNumber(index) ? Integers.length(number(index)) : lengths[index];
    }

    /** It holds until the item is used again. */
    public Item get(int index, Item into) {
        return isNumber(index) ? into.of(number(index)) : into.of(text(index, into.scratch()));
    }

    /** It holds until the scratch space is used again. */
    public Slice text(int index, Scratch scratch) {
        return isNumber(index) ? scratch.text(number(index)) : scratch.show(bytes, textOffset(index), lengths[index]);
    }

    /** No item's text is longer. */
    public int lengthBound() {
        return lengthBound;
    }

    /** Of all that are not numbers. */
    public long textBytes() {
        return textBytes;
    }

    public boolean areEqual(int one, int other) {
        int length = lengths[one];
        if (length != lengths[other] || length == NUMBER) {
            return length == lengths[other] && cells[one] == cells[other];
        }
        int from = textOffset(one);
        return Arrays.equals(bytes, from, from + length, bytes, textOffset(other), textOffset(other) + length);
    }

    private void put(long cell, int length) {
        if (size == cells.length) {
            resize(Math.multiplyExact(size / 2, 3));
        }
        cells[size] = cell;
        lengths[size++] = length;
    }

    private void resize(int items) {
        lengths = Arrays.copyOf(lengths, items);
        cells = Arrays.copyOf(cells, items);
    }
}
