package dev.cinnabar.commands;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.resp.Arguments;
import java.util.Set;
import java.util.function.IntConsumer;

/** Where some of a command's keys stand among its arguments, in the terms of Redis's key specifications. */
public record KeySpec(Start start, Extent extent, Set<KeyUse> uses) {
    /** Where the search for keys begins. */
    public sealed interface Start {}

    /** Which arguments are keys, counted from the start. */
    public sealed interface Extent {}

    public record Index(int index) implements Start {}

    /** After the keyword, which is sought from {@code from} on, or backwards from the end if that is negative. */
    public record Keyword(String keyword, int from) implements Start {}

    /** A negative {@code last} counts from the end; {@code limit} 2 then means only the first half of the rest. */
    public record Range(int last, int step, int limit) implements Extent {}

    public record Counted(int countOffset, int firstOffset, int step) implements Extent {}

    public record Unknown() implements Start, Extent {}

    public KeySpec(Start start, Extent extent, KeyUse... uses) {
        this(start, extent, KeyUse.setOf(uses));
    }

    /** Whether {@link #forEachIndex} surely finds all the keys that the handler will use. */
    boolean isReliable() {
        return start instanceof Index && !(extent instanceof Unknown);
    }

    /** Visits the indexes of the keys. Arguments that make no sense give fewer keys, or none. */
    public void forEachIndex(Arguments args, IntConsumer visitor) {
        int begin = begin(args);
        for (int index = first(begin), last = last(begin, args), step = step(); index <= last; index += step) {
            visitor.accept(index);
        }
    }

    /** Whether the number of keys is no number, is not positive, or is more than there are. */
    boolean hasBadCount(Arguments args) {
        if (extent instanceof Counted counted && start instanceof Index(int begin)) {
            long count = Integers.parse(args.get(begin + counted.countOffset));
            return count < 1 || count > Math.ceilDiv(args.count() - first(begin), counted.step);
        }
        return false;
    }

    int first(int begin) {
        return extent instanceof Counted counted ? begin + counted.firstOffset : begin;
    }

    /** No key stands after this index, which is within the request. */
    int last(int begin, Arguments args) {
        int last = -1;
        if (extent instanceof Range range) {
            int end = range.limit == 0 ? args.count() : begin + (args.count() - begin) / range.limit;
            last = range.last >= 0 ? begin + range.last : end + range.last;
        } else if (extent instanceof Counted counted && begin + counted.countOffset < args.count()) {
            int count = Math.clamp(Integers.parse(args.get(begin + counted.countOffset)), 0, args.count());
            last = first(begin) + (count - 1) * counted.step;
        }
        return Math.min(last, args.count() - 1);
    }

    int step() {
        return extent instanceof Range range ? range.step : extent instanceof Counted counted ? counted.step : 1;
    }

    int begin(Arguments args) {
        if (start instanceof Index fixed) {
            return fixed.index;
        }
        if (start instanceof Keyword(String keyword, int from)) {
            int index = from > 0 ? from : args.count() + from;
            for (; index > 0 && index < args.count(); index += Integer.signum(from)) {
                if (args.is(index, keyword)) {
                    return index + 1;
                }
            }
        }
        return args.count();
    }
}
