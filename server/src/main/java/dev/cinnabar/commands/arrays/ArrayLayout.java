package dev.cinnabar.commands.arrays;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Layout;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.array.SparseArray;

/** Frees, copies and measures the tree of an array. */
final class ArrayLayout implements Layout {
    private final SparseArray array;

    ArrayLayout(Workspace workspace) {
        array = new SparseArray(workspace.allocator());
    }

    @Override
    public boolean release(Payload value, Budget budget) {
        return array.open(value).release(budget);
    }

    @Override
    public void copy(Payload source, Payload target) {
        array.open(target).detach();
    }

    @Override
    public Relocation relocation(Mover mover) {
        return Relocation.byCursor((value, cursor) -> array.open(value).relocate(cursor, mover));
    }

    @Override
    public long bytes(Payload value, long samples) {
        return array.open(value).bytes();
    }
}
