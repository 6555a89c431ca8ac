package dev.cinnabar.commands.arrays;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.array.ArrayCursor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One operation of AROP, with its result so far. */
interface Reduction {
    void takeAll(ArrayCursor elements);

    void reply(ReplyWriter reply);

    static Reduction parse(Arguments args) {
        Slice name = args.get(4);
        if (name.is("MATCH")) {
            if (args.count() != 6) {
                throw new CommandException("ERR MATCH requires a value argument");
            }
            return new Count(new Item().of(args.get(5)));
        }
        Reduction reduction = switch (args.text(4).toUpperCase(Locale.ROOT)) {
            case "USED" -> new Count(null);
            case "SUM" -> new Arithmetic(Arithmetic.Operation.SUM);
            case "MIN" -> new Arithmetic(Arithmetic.Operation.MIN);
            case "MAX" -> new Arithmetic(Arithmetic.Operation.MAX);
            case "AND" -> new Bitwise(Bitwise.Operation.AND);
            case "OR" -> new Bitwise(Bitwise.Operation.OR);
            case "XOR" -> new Bitwise(Bitwise.Operation.XOR);
            default -> throw new CommandException("ERR unknown operation");
        };
        if (args.count() != 5) {
            throw CommandException.wrongArity("arop");
        }
        return reduction;
    }

    /** Counts the elements that equal one value, or all. */
    final class Count implements Reduction {
        private final @Nullable Item wanted;
        private long count;

        private Count(@Nullable Item wanted) {
            this.wanted = wanted;
        }

        @Override
        public void takeAll(ArrayCursor elements) {
            if (wanted == null) {
                count = elements.countUpTo(Long.MAX_VALUE);
                return;
            }
            while (elements.next()) {
                count += elements.holds(wanted) ? 1 : 0;
            }
        }

        @Override
        public void reply(ReplyWriter reply) {
            reply.integer(count);
        }
    }

    /** Combines the whole parts of the numbers that fit in 64 bits. */
    final class Bitwise extends NumericReduction {
        private enum Operation {
            AND,
            OR,
            XOR
        }

        private final Operation operation;
        private boolean any;
        private long bits;

        private Bitwise(Operation operation) {
            this.operation = operation;
            bits = operation == Operation.AND ? -1 : 0;
        }

        @Override
        void take(LongDouble number, boolean minusZero) {
            if (number.fitsInLong()) {
                take(new long[] {number.wholePart()}, 1);
            }
        }

        @Override
        void take(long[] numbers, int count) {
            long result = bits;
            for (int i = 0; i < count; i++) {
                result = operation == Operation.AND
                        ? result & numbers[i]
                        : operation == Operation.OR ? result | numbers[i] : result ^ numbers[i];
            }
            bits = result;
            any = true;
        }

        @Override
        public void reply(ReplyWriter reply) {
            if (any) {
                reply.integer(bits);
            } else {
                reply.nil();
            }
        }
    }
}
