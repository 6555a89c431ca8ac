package dev.cinnabar.engine;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Blocking;
import dev.cinnabar.commands.Effects;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.pubsub.Announcer;
import dev.cinnabar.commands.tracking.Invalidator;
import dev.cinnabar.commands.transactions.WatchedKeys;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.KeyObserver;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.replication.LocalDeadlines;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import java.util.List;

/** Passes each of one loop's changes to the features that follow keys. */
final class Changes implements KeyObserver {
    private final Workspace workspace;
    private final Blocking blocking;
    private final WatchedKeys watchedKeys;
    private final Announcer announcer;
    private final Invalidator invalidator;
    private final Counters counters;
    private final Effects effects;
    private final Store store;
    private final LocalDeadlines localDeadlines;

    Changes(Workspace workspace) {
        this.workspace = workspace;
        blocking = workspace.blocking();
        announcer = new Announcer(workspace);
        invalidator = Invalidator.of(workspace);
        watchedKeys = WatchedKeys.of(workspace.server());
        counters = workspace.counters();
        effects = workspace.effects();
        store = workspace.server().store();
        localDeadlines = LocalDeadlines.of(workspace.server());
    }

    @Override
    public void counted(long changes) {
        counters.add(Counter.RDB_CHANGES_SINCE_LAST_SAVE, changes);
        effects.noteChange();
    }

    @Override
    public void dropped(Slice key) {
        effects.removal("DEL").add(key).log();
    }

    @Override
    public void modified(int database, Slice key) {
        blocking.keyChanged(database, key);
        watchedKeys.modified(database, key);
        invalidator.modified(key);
        if (store.isReplica()) {
            localDeadlines.noteChange(workspace, database, key);
        }
    }

    @Override
    public void announced(int database, Slice key, Event event) {
        announcer.announce(database, key, event);
    }

    @Override
    public void announcedSubkeys(int database, Slice key, Event event, List<Slice> subkeys) {
        announcer.announceSubkeys(database, key, event, subkeys);
    }

    @Override
    public void replacing(int database, int replacement) {
        blocking.databaseChanged(database);
        watchedKeys.replacing(database, replacement, workspace.keys());
        if (replacement < 0) {
            invalidator.flushed();
        }
    }
}
