package dev.cinnabar.commands.bloom;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.bloom.BloomFilter;
import dev.cinnabar.structures.bloom.BloomFilter.Shape;
import org.jspecify.annotations.Nullable;

/** Reads the shape of a new filter from BF.RESERVE and BF.INSERT, whose errors differ. */
final class Shapes {
    static final Shape DEFAULT = new Shape(0.01, 100, 2);

    private static final long MAX_CAPACITY = 1L << 30;

    /** A higher rate is accepted and lowered to this. */
    private static final double MAX_ERROR_RATE = 0.25;

    /** @param shape null if the filter must exist already */
    record Insertion(@Nullable Shape shape, int firstItem) {}

    private Shapes() {}

    static Shape ofReserve(Arguments args) {
        if (args.count() > 7) {
            throw CommandException.wrongArity("bf.reserve");
        }
        double errorRate =
                errorRate(args, 2, "ERR bad error rate", "ERR error rate must be in the range (0.000000, 1.000000)");
        args.integer(3, "ERR bad capacity");
        long capacity = args.integer(3, 1, MAX_CAPACITY, "ERR capacity must be in the range [1, 1073741824]");
        boolean scaling = true;
        int expansion = -1;
        for (int index = 4; index < args.count(); index++) {
            if (args.is(index, "NONSCALING")) {
                scaling = false;
            } else if (args.is(index, "EXPANSION")) {
                expansion = reservedExpansion(args, ++index);
            } else {
                throw CommandException.syntax();
            }
        }
        if (!scaling && expansion > 0) {
            throw new CommandException("Nonscaling filters cannot expand");
        }
        return new Shape(errorRate, capacity, !scaling ? 0 : expansion < 0 ? DEFAULT.expansion() : expansion);
    }

    private static int reservedExpansion(Arguments args, int index) {
        if (index == args.count()) {
            throw new CommandException("ERR no expansion");
        }
        args.integer(index, "ERR bad expansion");
        return (int) args.integer(index, 0, BloomFilter.MAX_EXPANSION, "ERR expansion must be in the range [0, 32768]");
    }

    static Insertion ofInsert(Arguments args) {
        double errorRate = DEFAULT.errorRate();
        long capacity = DEFAULT.capacity();
        int expansion = DEFAULT.expansion();
        boolean scaling = true;
        boolean creating = true;
        for (int index = 2; index + 1 < args.count(); index++) {
            if (args.is(index, "ITEMS")) {
                return new Insertion(
                        creating ? new Shape(errorRate, capacity, scaling ? expansion : 0) : null, index + 1);
            } else if (args.is(index, "ERROR")) {
                errorRate = errorRate(args, ++index, "Bad error rate", "Bad error rate");
            } else if (args.is(index, "CAPACITY")) {
                capacity = args.integer(++index, 1, MAX_CAPACITY, "Bad capacity");
            } else if (args.is(index, "EXPANSION")) {
                expansion = (int) args.integer(++index, 0, BloomFilter.MAX_EXPANSION, "Bad expansion");
            } else if (args.is(index, "NONSCALING")) {
                scaling = false;
            } else if (args.is(index, "NOCREATE")) {
                creating = false;
            } else {
                throw new CommandException("Unknown argument received");
            }
        }
        throw CommandException.wrongArity("bf.insert");
    }

    private static double errorRate(Arguments args, int index, String notANumber, String outOfRange) {
        double rate = Doubles.parse(args.get(index));
        if (!(rate > 0 && rate < 1)) {
            throw new CommandException(Double.isNaN(rate) ? notANumber : outOfRange);
        }
        return Math.min(rate, MAX_ERROR_RATE);
    }
}
