package dev.cinnabar.app.cluster.plan;

import dev.cinnabar.cluster.bus.SlotSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** What the tool needs of sets of slots, and a server does not. */
public final class Slots {
    private static final int MOST_RANGES_SHOWN = 8;

    private Slots() {}

    public static <T> SlotSet ofAll(Collection<T> holders, Function<T, SlotSet> slotsOf) {
        return holders.stream().map(slotsOf).reduce(SlotSet.NONE, SlotSet::plus);
    }

    public static List<Integer> list(SlotSet slots) {
        List<Integer> list = new ArrayList<>();
        slots.forEach(list::add);
        return list;
    }

    /** All of them, if there are no more. */
    public static SlotSet lowest(SlotSet slots, int count) {
        BitSet lowest = new BitSet();
        int left = count;
        for (int range = 0; range < slots.rangeCount() && left > 0; range++) {
            int taken = Math.min(left, slots.last(range) - slots.first(range) + 1);
            lowest.set(slots.first(range), slots.first(range) + taken);
            left -= taken;
        }
        return SlotSet.of(lowest);
    }

    public static List<SlotSet> split(SlotSet slots, int mostInEach) {
        List<SlotSet> pieces = new ArrayList<>();
        for (SlotSet rest = slots; !rest.isEmpty(); rest = rest.minus(pieces.getLast())) {
            pieces.add(lowest(rest, mostInEach));
        }
        return pieces;
    }

    /** A command that ends with the first and last slot of each range. */
    public static List<Object> command(SlotSet slots, String... start) {
        List<Object> words = new ArrayList<>(List.of(start));
        for (int range = 0; range < slots.rangeCount(); range++) {
            words.add(slots.first(range));
            words.add(slots.last(range));
        }
        return words;
    }

    /** Such as "slot 7" or "101 slots (0-99 105)". */
    public static String describe(SlotSet slots) {
        if (slots.size() <= 1) {
            return slots.isEmpty() ? "no slots" : "slot " + slots;
        }
        String ranges = slots.rangeCount() <= MOST_RANGES_SHOWN
                ? slots.toString()
                : slots.within(SlotSet.range(0, slots.last(MOST_RANGES_SHOWN - 1))) + " ...";
        return slots.size() + " slots (" + ranges + ")";
    }
}
