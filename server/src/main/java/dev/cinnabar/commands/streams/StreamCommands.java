package dev.cinnabar.commands.streams;

import dev.cinnabar.commands.Declarations;
import dev.cinnabar.keyspace.Kind;

/** Declares everything about streams. */
public final class StreamCommands {
    private StreamCommands() {}

    public static void declare(Declarations all) {
        all.layout(Kind.STREAM, StreamLayout::new);
        AddCommands.declare(all);
        RangeCommands.declare(all);
        RemovalCommands.declare(all);
        ReadCommands.declare(all);
        GroupCommands.declare(all);
        PendingCommands.declare(all);
        ClaimCommands.declare(all);
        IdempotenceCommands.declare(all);
        InfoCommands.declare(all);
    }
}
