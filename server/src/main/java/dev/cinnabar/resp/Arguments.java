package dev.cinnabar.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import java.util.Arrays;
import java.util.List;

/**
 * The words of one request, with the command's name at index 0. They point into the connection's input, and last only
 * until the command ends; {@link #copy()} makes them last.
 */
public final class Arguments {
    private static final int KEPT_SLICES = 256;

    private Slice[] slices = {};
    private int count;

    public int count() {
        return count;
    }

    public Slice get(int index) {
        if (index >= count) {
            throw new IndexOutOfBoundsException(index);
        }
        return slices[index];
    }

    /** The words from this index on. */
    public List<Slice> from(int first) {
        return Arrays.stream(slices, first, count).toList();
    }

    /** The same as strings, with one character for each byte. */
    public List<String> stringsFrom(int first) {
        return from(first).stream().map(Slice::toString).toList();
    }

    /** The length of all words together. */
    public long bytes() {
        long bytes = 0;
        for (int index = 0; index < count; index++) {
            bytes += slices[index].length();
        }
        return bytes;
    }

    /** Whether there is such an argument and it is {@code word}, which is given in upper case. */
    public boolean is(int index, String word) {
        return index < count && slices[index].is(word);
    }

    /** The argument as Redis shows one in an error text: up to its first zero byte. */
    public String text(int index) {
        return text(index, Integer.MAX_VALUE);
    }

    /** The start of {@link #text(int)}, at no cost for the rest. */
    public String text(int index, int longest) {
        Slice word = get(index);
        String text = new String(word.array(), word.offset(), Math.min(word.length(), longest), ISO_8859_1);
        return text.indexOf(0) < 0 ? text : text.substring(0, text.indexOf(0));
    }

    public long integer(int index) {
        long value = Integers.parse(get(index));
        if (!Integers.isValid(value, slices[index])) {
            throw CommandException.notAnInteger();
        }
        return value;
    }

    public long integer(int index, long min, long max) {
        long value = integer(index);
        if (value < min || value > max) {
            throw new CommandException("ERR value is out of range, value must between " + min + " and " + max);
        }
        return value;
    }

    public long integer(int index, String error) {
        return integer(index, Long.MIN_VALUE, Long.MAX_VALUE, error);
    }

    /** Gives the same error for bad text and for a number out of range. */
    public long integer(int index, long min, long max, String error) {
        long value = Integers.parse(get(index));
        if (!Integers.isValid(value, slices[index]) || value < min || value > max) {
            throw new CommandException(error);
        }
        return value;
    }

    public long nonNegative(int index) {
        return integer(index, 0, Long.MAX_VALUE, "ERR value is out of range, must be positive");
    }

    public double real(int index) {
        double value = Doubles.parse(get(index));
        if (Double.isNaN(value)) {
            throw CommandException.notAFloat();
        }
        return value;
    }

    /** Their length as a request: a marker, a number and a line end before all and each, and a line end after each. */
    public long wireBytes() {
        long bytes = 3L + Integers.length(count);
        for (int index = 0; index < count; index++) {
            bytes += 5L + Integers.length(slices[index].length()) + slices[index].length();
        }
        return bytes;
    }

    public void clear() {
        count = 0;
    }

    /** Clears, and lets go of the arrays behind the words. */
    public void release() {
        count = 0;
        if (slices.length > KEPT_SLICES) {
            slices = new Slice[0];
        }
        for (Slice slice : slices) {
            slice.clear();
        }
    }

    public void add(byte[] array, int offset, int length) {
        if (count == slices.length) {
            grow();
        }
        slices[count++].wrap(array, offset, length);
    }

    public void add(Slice word) {
        add(word.array(), word.offset(), word.length());
    }

    /** Makes these words themselves last, by moving them out of the connection's input. */
    public void detach() {
        for (int index = 0; index < count; index++) {
            slices[index].wrap(slices[index].copy());
        }
    }

    public Arguments copy() {
        Arguments copy = new Arguments();
        copy.count = count;
        copy.slices = new Slice[count];
        Arrays.setAll(copy.slices, index -> slices[index].copy());
        return copy;
    }

    private void grow() {
        Slice[] grown = Arrays.copyOf(slices, Math.max(4, 2 * count));
        for (int index = count; index < grown.length; index++) {
            grown[index] = new Slice();
        }
        slices = grown; // Last, so that a full heap leaves nothing half made.
    }
}
