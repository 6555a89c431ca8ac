package dev.cinnabar.commands;

import dev.cinnabar.keyspace.Store;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * CLIENT PAUSE. A pause starts under every lock, and a command asks about it under its own, so no write is still on its
 * way when the pause is confirmed. A held client's request stays in its input, and is read again afterwards.
 */
public final class Pause {
    private static final byte[] NO_REPLY = {};

    private final Store store;
    private final Set<Client> held = new LinkedHashSet<>();
    private final Set<Object> writeHolders = new HashSet<>();
    private volatile boolean active;
    private boolean timed;
    private boolean readsToo;
    private long endMillis;
    private @Nullable Future<?> timer;

    Pause(Store store) {
        this.store = store;
    }

    /** A pause that is under way only ever gets longer or stricter. For roaming commands. */
    public void start(Workspace workspace, long millis, boolean includingReads) {
        workspace.keys().guard().requireAll();
        long end = workspace.keys().now() + millis;
        synchronized (this) {
            readsToo |= includingReads;
            if (!timed || end > endMillis) {
                cancelTimer();
                endMillis = end;
                timer = workspace.loop().roamAfter(millis, () -> endIfDueAt(end));
            }
            timed = true;
            update();
        }
    }

    /** A pause of writes that only its holder ends. It is turned on under every stripe. */
    public synchronized void holdWrites(Object holder, boolean on) {
        if (on) {
            writeHolders.add(holder);
            update();
        } else if (writeHolders.remove(holder)) {
            release();
        }
    }

    public synchronized void end() {
        cancelTimer();
        timed = false;
        readsToo = false;
        release();
    }

    private void update() {
        active = timed || !writeHolders.isEmpty();
        store.setExpiryPaused(active);
    }

    /** A client that another pause applies to is held again. */
    private void release() {
        update();
        for (Client client : held) {
            client.detach(Held.class);
            client.link().resume(NO_REPLY);
        }
        held.clear();
    }

    public boolean isActive() {
        return active;
    }

    /** Suspends the client, and returns true, if the pause applies to a command that may write, or to one that cannot. */
    public synchronized boolean holds(Client client, boolean mayWrite) {
        if (!active || !(readsToo || mayWrite) || client.isReplica()) {
            return false;
        }
        held.add(client);
        client.attach(Held.class, new Held(client));
        client.link().suspend();
        return true;
    }

    public synchronized int heldCount() {
        return held.size();
    }

    /** A timer that has fired may still be waiting for the token when the pause is lengthened. */
    private synchronized void endIfDueAt(long end) {
        if (end == endMillis) {
            end();
        }
    }

    private synchronized void forget(Client client) {
        held.remove(client);
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel(false);
        }
    }

    private record Held(Client client) implements Client.State {
        @Override
        public void release(Workspace workspace) {
            workspace.server().pause().forget(client);
        }

        @Override
        public void describe(ClientLine line) {
            line.flag('b');
        }
    }
}
