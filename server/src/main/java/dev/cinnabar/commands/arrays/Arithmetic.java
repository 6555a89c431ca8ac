package dev.cinnabar.commands.arrays;

import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/**
 * The sum, least or greatest of the elements that are numbers, in the long doubles that Redis uses. Those hold every long
 * exactly, so the result stays a long for as long as it can.
 */
final class Arithmetic extends NumericReduction {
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

    @Override
    void take(long[] numbers, int count) {
        if (real == null && operation != Operation.SUM) {
            pickBest(numbers, count);
        } else if (real != null || !trySum(numbers, count)) {
            for (int i = 0; i < count; i++) {
                take(LongDouble.of(numbers[i]), false);
            }
        }
        any = true;
    }

    /** Gives up on an overflow. */
    private boolean trySum(long[] numbers, int count) {
        long sum = whole;
        long overflows = 0;
        for (int i = 0; i < count; i++) {
            long next = sum + numbers[i];
            overflows |= (sum ^ next) & (numbers[i] ^ next);
            sum = next;
        }
        whole = overflows < 0 ? whole : sum;
        return overflows >= 0;
    }

    private void pickBest(long[] numbers, int count) {
        long best = any ? whole : numbers[0];
        for (int i = 0; i < count; i++) {
            best = operation == Operation.MIN ? Math.min(best, numbers[i]) : Math.max(best, numbers[i]);
        }
        whole = best;
    }

    @Override
    void take(LongDouble number, boolean minusZero) {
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
