package dev.cinnabar.commands.sets;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Layout;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.set.MemberSet;
import dev.cinnabar.structures.set.MemberSet.Encoding;

/** Tells the keyspace about the sets that are tables. */
final class SetLayout implements Layout {
    private final MemberSet view;

    SetLayout(Workspace workspace) {
        view = new MemberSet(workspace.allocator(), workspace.newTable(), new ConfiguredSetLimits(workspace.config()));
    }

    @Override
    public boolean release(Payload value, Budget budget) {
        return view.open(value, Encoding.TABLE).release(budget);
    }

    @Override
    public void copy(Payload source, Payload target) {
        view.open(source, Encoding.TABLE).copyTo(target);
    }

    @Override
    public Relocation relocation(Mover mover) {
        return Relocation.byCursor(
                (value, cursor) -> view.open(value, Encoding.TABLE).relocate(cursor, mover));
    }

    @Override
    public long bytes(Payload value, long samples) {
        return view.open(value, Encoding.TABLE).bytes();
    }
}
