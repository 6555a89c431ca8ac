package dev.cinnabar.commands.streams;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Layout;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.Table;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamRelocation;

/** A stream's parts that expire are the receipts of its idempotent producers, and what removed consumers have left. */
final class StreamLayout implements Layout {
    /** A deadline that has long passed. */
    static final long AT_ONCE = 1;

    private final Keyspace keys;
    private final Stream stream;
    private final Stream copy;

    StreamLayout(Workspace workspace) {
        keys = workspace.keys();
        Table table = workspace.newTable();
        stream = new Stream(workspace.allocator(), table);
        copy = new Stream(workspace.allocator(), table);
    }

    @Override
    public boolean release(Payload value, Budget budget) {
        return stream.open(value.address()).release(budget);
    }

    @Override
    public void copy(Payload source, Payload target) {
        copy.create(target.address()).copyFrom(stream.open(source.address()));
    }

    @Override
    public Relocation relocation(Mover mover) {
        return new StreamRelocation(stream, mover);
    }

    @Override
    public long bytes(Payload value, long samples) {
        return stream.open(value.address()).bytes();
    }

    @Override
    public long nextDeadline(Payload value) {
        return stream.open(value.address()).groups().isUntidy()
                ? AT_ONCE
                : stream.producers().nextDeadline();
    }

    @Override
    public void expireParts(Entry entry, Budget budget) {
        stream.open(entry.address()).groups().tidy(budget);
        stream.producers().expire(keys.now(), budget);
    }
}
