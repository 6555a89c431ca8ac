package dev.cinnabar.engine;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Blocking;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.KeyObserver;

/** Passes each of one loop's changes to the features that follow keys. */
final class Changes implements KeyObserver {
    private final Blocking blocking;

    Changes(Workspace workspace) {
        blocking = workspace.blocking();
    }

    @Override
    public void modified(int database, Slice key) {
        blocking.keyChanged(database, key);
    }

    @Override
    public void announced(int database, Slice key, Event event) {}

    @Override
    public void replacing(int database, int replacement) {
        blocking.databaseChanged(database);
    }
}
