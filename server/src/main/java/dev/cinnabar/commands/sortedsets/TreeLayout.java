package dev.cinnabar.commands.sortedsets;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Layout;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.sorted.SortedSet;

/** Frees, copies and measures large sorted sets for the keyspace. */
final class TreeLayout implements Layout {
    private final SortedSet view;

    TreeLayout(Workspace workspace) {
        view = new SortedSet(workspace.allocator(), workspace.server().store().hasher());
    }

    @Override
    public boolean release(Payload value, Budget budget) {
        return view.open(value, false).release(budget);
    }

    @Override
    public void copy(Payload source, Payload target) {
        view.open(source, false).copyTo(target);
    }

    @Override
    public Relocation relocation(Mover mover) {
        return Relocation.byCursor((value, cursor) -> view.open(value, false).relocate(cursor, mover));
    }

    @Override
    public long bytes(Payload value, long samples) {
        return view.open(value, false).bytes();
    }
}
