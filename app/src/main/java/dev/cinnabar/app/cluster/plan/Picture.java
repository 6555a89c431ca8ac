package dev.cinnabar.app.cluster.plan;

import dev.cinnabar.cluster.bus.SlotSet;
import java.util.List;

/** Shows who holds which slots: a row for each primary, in which a cell stands for 512 slots. */
public final class Picture {
    private static final int CELLS = 32;
    private static final int CELL_SLOTS = SlotSet.SLOTS / CELLS;

    private final int nameWidth;

    public Picture(List<Member> primaries) {
        nameWidth = primaries.stream()
                .mapToInt(node -> node.toString().length())
                .max()
                .orElse(1);
    }

    public String row(Member primary) {
        int[] held = new int[CELLS];
        primary.slots().forEach(slot -> held[slot / CELL_SLOTS]++);
        StringBuilder row = new StringBuilder(primary.toString());
        row.repeat(' ', nameWidth + 2 - row.length());
        for (int count : held) {
            row.append(count == CELL_SLOTS ? '█' : count > 0 ? '▒' : '·');
        }
        return row + " %5d slots".formatted(primary.slots().size());
    }
}
