package dev.cinnabar.app.cluster.plan;

import dev.cinnabar.cluster.bus.SlotSet;
import java.util.List;

/** Slots, or just their keys, that go from one primary to another. */
public record Move(Member source, Member target, SlotSet slots) {
    public List<Move> split(int mostSlots) {
        return Slots.split(slots, mostSlots).stream()
                .map(piece -> new Move(source, target, piece))
                .toList();
    }

    @Override
    public String toString() {
        return Slots.describe(slots) + " from " + source + " to " + target;
    }
}
