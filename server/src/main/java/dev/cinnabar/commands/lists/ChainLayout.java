package dev.cinnabar.commands.lists;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Layout;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.list.ListView;

/** Frees, copies and measures the blocks of a large list. */
final class ChainLayout implements Layout {
    private final ListView list;

    ChainLayout(Workspace workspace) {
        list = new ListView(workspace.allocator());
    }

    @Override
    public boolean release(Payload value, Budget budget) {
        return list.open(value, true).release(budget);
    }

    @Override
    public void copy(Payload source, Payload target) {
        list.open(source, true).copyBlocksTo(target);
    }

    @Override
    public Relocation relocation(Mover mover) {
        return Relocation.byCursor((value, cursor) -> list.open(value, true).relocate(cursor, mover));
    }

    @Override
    public long bytes(Payload value, long samples) {
        return list.open(value, true).usedBytes();
    }
}
