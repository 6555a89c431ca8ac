package dev.cinnabar.commands.bitmaps;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.CommandException;

/** The place and type of an integer inside a string. One instance is read anew for each operation. */
final class BitField {
    private static final String BAD_TYPE =
            "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.";

    private boolean signed;
    private int width;
    private long offset;

    /** Reads a type such as {@code i8}, and an offset in bits or, after {@code #}, in fields. */
    void parse(Slice type, Slice position, long maxOffset) {
        signed = startsWith(type, 'i');
        long bits = signed || startsWith(type, 'u') ? afterPrefix(type) : 0;
        if (bits < 1 || bits > (signed ? Long.SIZE : Long.SIZE - 1)) {
            throw new CommandException(BAD_TYPE);
        }
        width = (int) bits;
        boolean inFields = startsWith(position, '#');
        long number = inFields ? afterPrefix(position) : Integers.parse(position);
        offset = inFields ? number * width : number;
        if (number < 0 || number > maxOffset || offset > maxOffset) {
            throw new CommandException(Bits.BAD_OFFSET);
        }
    }

    int width() {
        return width;
    }

    long offset() {
        return offset;
    }

    /** The length that a string needs to hold the field. */
    int bytesNeeded() {
        return (int) Math.ceilDiv(offset + width, Byte.SIZE);
    }

    /** The value that the low bits of {@code number} have in this field. */
    long wrap(long number) {
        int spare = Long.SIZE - width;
        return signed ? (number << spare) >> spare : (number << spare) >>> spare;
    }

    /** The end of the range that SET goes beyond, or else the value itself. */
    long clampValue(long value) {
        // Redis reads a negative number as a huge one if the field is unsigned, or if their distance overflows.
        boolean huge = signed ? width < Long.SIZE && value < 0 && max() - value < 0 : value < 0;
        return huge ? max() : Math.clamp(value, min(), max());
    }

    /** The end of the range that INCRBY goes beyond, or else the sum. */
    long clampSum(long value, long increment) {
        long sum = value + increment;
        boolean overflows = ((value ^ sum) & (increment ^ sum)) < 0;
        return overflows ? (increment > 0 ? max() : min()) : Math.clamp(sum, min(), max());
    }

    private long max() {
        return (1L << (signed ? width - 1 : width)) - 1;
    }

    private long min() {
        return signed ? -max() - 1 : 0;
    }

    private static boolean startsWith(Slice text, char letter) {
        return !text.isEmpty() && text.byteAt(0) == letter;
    }

    private static long afterPrefix(Slice text) {
        return Integers.parse(text.array(), text.offset() + 1, text.offset() + text.length());
    }
}
