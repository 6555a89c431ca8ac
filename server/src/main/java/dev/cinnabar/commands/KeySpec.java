package dev.cinnabar.commands;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.resp.Arguments;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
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
        this(start, extent, Collections.unmodifiableSet(EnumSet.copyOf(List.of(uses))));
    }

    /** Whether {@link #forEachIndex} surely finds all the keys that the handler will use. */
    boolean isReliable() {
        return start instanceof Index && !(extent instanceof Unknown);
    }

    /** Visits the indexes of the keys. Arguments that make no sense give fewer keys, or none. */
    public void forEachIndex(Arguments args, IntConsumer visitor) {
        int first = begin(args);
        int last = -1;
        int step = 1;
        if (extent instanceof Range range) {
            int end = range.limit == 0 ? args.count() : first + (args.count() - first) / range.limit;
            last = range.last >= 0 ? first + range.last : end + range.last;
            step = range.step;
        } else if (extent instanceof Counted counted && first + counted.countOffset < args.count()) {
            int count = Math.clamp(Integers.parse(args.get(first + counted.countOffset)), 0, args.count());
            first += counted.firstOffset;
            step = counted.step;
            last = first + (count - 1) * step;
        }
        for (int index = first; index <= last && index < args.count(); index += step) {
            visitor.accept(index);
        }
    }

    private int begin(Arguments args) {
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
