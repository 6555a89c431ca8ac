package dev.cinnabar.commands.bloom;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Layout;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.bloom.BloomFilter;

/** A Bloom filter owns one block for each of its layers, which are few. */
final class BloomLayout implements Layout {
    private final BloomFilter filter;

    BloomLayout(Workspace workspace) {
        filter = new BloomFilter(workspace.allocator());
    }

    @Override
    public boolean release(Payload value, Budget budget) {
        budget.spend(filter.at(value).layers());
        filter.free();
        return true;
    }

    @Override
    public void copy(Payload source, Payload target) {
        filter.at(target).detach();
    }

    @Override
    public Relocation relocation(Mover mover) {
        return Relocation.byCursor((value, cursor) -> filter.at(value).relocate(cursor, mover));
    }

    @Override
    public long bytes(Payload value, long samples) {
        return filter.at(value).bitBytes();
    }
}
