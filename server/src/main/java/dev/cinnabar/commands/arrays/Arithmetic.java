package dev.cinnabar.commands.arrays;

import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.array.Reals;
import org.jspecify.annotations.Nullable;

/**
 * The sum, least or greatest of the elements that are numbers, in the long doubles that Redis uses. Those hold every long
 * exactly, so the result stays a long for as long as it can.
 */
final class Arithmetic implements Reduction {
    enum Operation {
        SUM,
        MIN,
        MAX
    }

    private final Operation operation;
    private boolean any;
    private long whole;
    private @Nullable LongDouble real;

    // The two values that a LongDouble lacks.
    private boolean isMinusZero;
    private boolean isNotANumber;

    Arithmetic(Operation operation) {
        this.operation = operation;
    }

    /** Null for text that is no number. */
    static @Nullable LongDouble number(Slice text) {
        if (text.isEmpty() || "0123456789+-.iI".indexOf(text.byteAt(0)) < 0) {
            return null;
        }
        LongDouble precise = LongDouble.parse(text);
        double held = precise == null || precise.fitsInDouble() ? Double.NaN : Reals.parse(text);
        return Double.isNaN(held) ? precise : LongDouble.of(held);
    }

    @Override
    public void takeAll(ArrayCursor elements) {
        while (elements.next()) {
            if (elements.isInteger()) {
                take(elements.integer());
                continue;
            }
            Slice text = elements.item().text();
            LongDouble number = number(text);
            if (number != null) {
                take(number, number.isZero() && text.byteAt(0) == '-');
            }
        }
    }

    private void take(long number) {
        long sum = whole + number;
        if (real != null || (operation == Operation.SUM && ((whole ^ sum) & (number ^ sum)) < 0)) {
            take(LongDouble.of(number), false);
            return;
        }
        if (operation == Operation.SUM || !any) {
            whole = sum;
        } else {
            whole = operation == Operation.MIN ? Math.min(whole, number) : Math.max(whole, number);
        }
        any = true;
    }

    private void take(LongDouble number, boolean minusZero) {
        LongDouble result = real == null ? LongDouble.of(whole) : real;
        if (!any || (operation != Operation.SUM && isBetter(number, result))) {
            result = number;
            isMinusZero = minusZero;
        } else if (operation == Operation.SUM) {
            result = add(result, number);
            isMinusZero &= minusZero;
        }
        real = result;
        any = true;
    }

    private boolean isBetter(LongDouble number, LongDouble best) {
        return operation == Operation.MIN ? best.exceeds(number) : number.exceeds(best);
    }

    private LongDouble add(LongDouble sum, LongDouble term) {
        if (sum.isFinite()) {
            return term.isFinite() ? sum.plus(term) : term;
        }
        isNotANumber |= !term.isFinite() && term.exceeds(LongDouble.ZERO) != sum.exceeds(LongDouble.ZERO);
        return sum;
    }

    @Override
    public void reply(ReplyWriter reply) {
        if (!any) {
            reply.nil();
        } else if (isNotANumber || isMinusZero) {
            reply.bulk(isNotANumber ? "nan" : "-0");
        } else {
            reply.bulk((real == null ? LongDouble.of(whole) : real).significantDigits());
        }
    }
}
