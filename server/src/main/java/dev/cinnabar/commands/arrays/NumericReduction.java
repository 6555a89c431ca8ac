package dev.cinnabar.commands.arrays;

import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.array.Reals;
import org.jspecify.annotations.Nullable;

/** A reduction of the elements that are numbers. */
abstract class NumericReduction implements Reduction {
    @Override
    public final void takeAll(ArrayCursor elements) {
        long[] run = new long[ArrayCursor.LONGEST_RUN];
        while (elements.next()) {
            if (elements.isInteger()) {
                take(run, elements.takeIntegers(run));
                continue;
            }
            Slice text = elements.item().text();
            LongDouble number = parse(text);
            if (number != null) {
                take(number, number.isZero() && text.byteAt(0) == '-');
            }
        }
    }

    abstract void take(long[] integers, int count);

    abstract void take(LongDouble number, boolean minusZero);

    private static @Nullable LongDouble parse(Slice text) {
        if (text.isEmpty() || "0123456789+-.iI".indexOf(text.byteAt(0)) < 0) {
            return null;
        }
        double held = Reals.parse(text);
        return Double.isNaN(held) ? LongDouble.parse(text) : LongDouble.of(held);
    }
}
