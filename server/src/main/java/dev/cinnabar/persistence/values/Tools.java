package dev.cinnabar.persistence.values;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Table;
import java.time.InstantSource;

/** All that one thread needs to build and walk values. No keyspace is among it. */
public record Tools(Allocator allocator, KeyHasher hasher, Config config, InstantSource clock) {
    public static Tools of(Workspace workspace) {
        return new Tools(
                workspace.allocator(),
                workspace.server().store().hasher(),
                workspace.config(),
                workspace.server().store().clock());
    }

    Memory memory() {
        return allocator.memory();
    }

    public Table newTable() {
        return new Table(allocator, hasher);
    }
}
