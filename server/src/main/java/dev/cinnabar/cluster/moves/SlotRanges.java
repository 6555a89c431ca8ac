package dev.cinnabar.cluster.moves;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets of slots as the commands of a move spell them: always a first and a last. */
final class SlotRanges {
    private static final String BAD_SLOT = "ERR Invalid or out of range slot";

    private SlotRanges() {}

    /** Reads pairs from this index to the end. */
    static SlotSet parse(Arguments args, int from) {
        BitSet slots = new BitSet();
        for (int index = from; index + 1 < args.count(); index += 2) {
            int first = (int) args.integer(index, 0, SlotSet.SLOTS - 1, BAD_SLOT);
            int last = (int) args.integer(index + 1, 0, SlotSet.SLOTS - 1, BAD_SLOT);
            int repeated = slots.nextSetBit(first);
            if (first > last) {
                throw new CommandException(
                        "ERR start slot number " + first + " is greater than end slot number " + last);
            } else if (repeated >= 0 && repeated <= last) {
                throw new CommandException("ERR Slot " + repeated + " specified multiple times");
            }
            slots.set(first, last + 1);
        }
        return SlotSet.of(slots);
    }

    /** The inverse of {@link #format}. */
    static SlotSet parse(String text) {
        Arguments words = new Arguments();
        Stream.of(text.split("[ -]", -1)).forEach(word -> words.add(Slice.of(word)));
        return parse(words, 0);
    }

    static List<String> words(SlotSet slots) {
        return List.of(format(slots).split("[ -]", -1));
    }

    /** As in {@code 0-99 105-105}. */
    static String format(SlotSet slots) {
        return IntStream.range(0, slots.rangeCount())
                .mapToObj(range -> slots.first(range) + "-" + slots.last(range))
                .collect(Collectors.joining(" "));
    }
}
