package dev.cinnabar.commands.transactions;

import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientLine;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.keyspace.Keyspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A client's watches, from its first WATCH until they all end. Its own loop uses it; any loop may trip it. */
public final class Watcher implements Client.State {
    private final List<Watch> watches = new ArrayList<>();
    private final WatchedKeys index;
    private final AtomicBoolean tripped = new AtomicBoolean();
    private long bytes;

    Watcher(WatchedKeys index) {
        this.index = index;
        index.watchers.incrementAndGet();
    }

    /** Ends the client's watches, if it has any. It needs no lock beforehand, but may leave some held. */
    public static void dismiss(Client client, Workspace workspace) {
        Watcher watcher = client.state(Watcher.class);
        if (watcher != null) {
            client.detach(Watcher.class);
            watcher.release(workspace);
        }
    }

    public boolean tryLock(Guard guard) {
        for (Watch watch : watches) {
            if (!guard.tryLock(watch.key)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void release(Workspace workspace) {
        trip();
        Guard guard = workspace.keys().guard();
        if (tryLock(guard)) {
            leaveIndex(guard);
        } else {
            workspace.loop().roam(() -> leaveIndex(guard));
        }
    }

    @Override
    public void describe(ClientLine line) {
        if (isTripped()) {
            line.flag('d');
        } else {
            line.field("watch", watches.size());
        }
    }

    @Override
    public long bytes() {
        return bytes;
    }

    void add(Watch watch) {
        watches.add(watch);
        bytes += Client.State.bytesFor(watch.key);
    }

    boolean isTripped() {
        return tripped.get();
    }

    /** Whether no key has changed or expired. That stays so until the command ends, because it locks them all. */
    boolean isIntact(Keyspace keys) {
        for (Watch watch : watches) {
            keys.guard().require(watch.key);
            if (watch.hasExpired(keys.now())) {
                return false;
            }
        }
        return !isTripped();
    }

    void trip() {
        if (!tripped.getAndSet(true)) {
            index.watchers.decrementAndGet();
        }
    }

    private void leaveIndex(Guard guard) {
        for (Watch watch : watches) {
            guard.require(watch.key);
            index.remove(this, watch);
        }
    }
}
