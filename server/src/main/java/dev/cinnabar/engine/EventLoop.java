package dev.cinnabar.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Loop;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Upstream;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.net.Dialer;
import dev.cinnabar.net.Wire;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One thread that owns some connections and runs their commands to completion. Each turn has four phases: read what has
 * arrived, run it in batches, write the replies, and do a slice of housekeeping.
 */
final class EventLoop extends SocketOwner implements Loop {
    /** After this many requests the replies go out, so that clients can work while the loop does. */
    private static final int REQUESTS_PER_TURN = 4096;

    /** Fewer keys than a slice of housekeeping can remove, so that it keeps up with any load. */
    private static final int REQUESTS_PER_BUSY_TURN = 1024;

    /** A lock is usually free again at once, or as soon as its holder gets the core back. */
    private static final int EAGER_RETRIES = 2000;

    /** For this many turns, enough to starve and take the token, a request that missed a lock goes before housekeeping. */
    private static final int HURRIED_RETRIES = 100;

    /** While data loads, clients are answered only this often. Otherwise those who keep asking would slow the load. */
    private static final long LOADING_REST_MILLIS = 15;

    private static final long RETRY_NANOS = MILLISECONDS.toNanos(1);
    private static final long LONGEST_TIMER_MILLIS = Long.MAX_VALUE / 4_000_000;

    private final int index;
    private final Workspace workspace;
    private final Batch batch;
    private final Housekeeping housekeeping;
    private final Replies replies;
    private final Dialer dialer;
    private final ReplyWriter inboxWriter;
    private final ArrayPool queryArrays = new ArrayPool();
    private final Baton baton;

    private final Set<Connection> connections = new HashSet<>();
    private final Queue<Connection> toServe = new ArrayDeque<>();
    private final Queue<Connection> toRetry = new ArrayDeque<>();
    private final Queue<Connection> toFlush = new ArrayDeque<>();
    private final Queue<Runnable> roamingTasks = new ArrayDeque<>();
    private int turnsWithRetries;
    private boolean resting;
    private @Nullable Batch nestedBatch;
    /** While the loop serves others from inside a long script, the connection that sent the script. */
    private @Nullable Connection interrupted;

    EventLoop(int index, int loops, Server server, Transport transport) {
        this(index, loops, server, transport, new Baton());
    }

    private EventLoop(int index, int loops, Server server, Transport transport, Baton baton) {
        super(
                server,
                "cinnabar-loop-" + index,
                LuaState.THREAD_STACK_BYTES,
                transport == Transport.NIO
                        ? baton.around(transport.newHandlerFactory())
                        : transport.newHandlerFactory());
        this.index = index;
        this.baton = baton;
        workspace = new Workspace(server, this, Changes::new);
        batch = new Batch(this, workspace, false);
        replies = new Replies(this, server.writeLog());
        inboxWriter = workspace.newReplyWriter();
        housekeeping = new Housekeeping(workspace, loops);
        dialer = new SocketDialer(this, transport, Settings.TLS.replication);
    }

    @Override
    public int index() {
        return index;
    }

    @Override
    public void roam(Runnable task) {
        roamingTasks.add(task);
    }

    @Override
    public Future<?> roamAfter(long millis, Runnable task) {
        return executeAfter(millis, () -> roam(task));
    }

    @Override
    public Future<?> executeAfter(long millis, Runnable task) {
        return io.schedule(task, Math.min(millis, LONGEST_TIMER_MILLIS), MILLISECONDS);
    }

    @Override
    public Dialer dialer() {
        return dialer;
    }

    @Override
    public Client attend(Wire wire, Upstream upstream) {
        readClock();
        Connection connection = ((SocketWire) wire).newConnection(this);
        connection.replayer = new Replayer(connection, upstream);
        server.clients().add(connection.client, Long.MAX_VALUE);
        return connection.client;
    }

    @Override
    public void serveWhileBusy() {
        Connection owner = batch.cutShort();
        if (nestedBatch == null) {
            nestedBatch = new Batch(this, workspace, true);
        }
        interrupted = owner;
        try {
            io.runNow();
            takeRetries();
            serve(nestedBatch);
            flush();
        } finally {
            interrupted = null;
            nestedBatch.release();
        }
        flushLater(owner);
    }

    /** Time stands still while a script runs. */
    void readClock() {
        if (interrupted == null) {
            workspace.keys().readClock();
        }
    }

    void wake() {
        io.wakeup();
    }

    /** It guards nothing unless the transport is NIO. */
    Baton baton() {
        return baton;
    }

    boolean isInsideScript() {
        return interrupted != null;
    }

    boolean hasWork() {
        return !toServe.isEmpty() || !toFlush.isEmpty() || !roamingTasks.isEmpty() || housekeeping.isBusy();
    }

    Housekeeping housekeeping() {
        return housekeeping;
    }

    Workspace workspace() {
        return workspace;
    }

    ArrayPool queryArrays() {
        return queryArrays;
    }

    @Override
    public boolean isCurrent() {
        return io.inEventLoop();
    }

    void adopt(Connection connection) {
        connections.add(connection);
    }

    /** A connection is inspected until its socket closes, as it may never read its last replies. */
    void forget(Connection connection) {
        connections.remove(connection);
    }

    void retire(Connection connection) {
        server.clients().remove(connection.client);
        roam(() -> {
            connection.client.releaseStates(workspace);
            connection.input.discard();
        });
    }

    void serveLater(Connection connection) {
        enqueue(connection, toServe);
    }

    /** For a connection whose next request cannot run yet. */
    void retryLater(Connection connection) {
        enqueue(connection, toRetry);
    }

    void flushLater(Connection connection) {
        if (!connection.unflushed) {
            connection.unflushed = true;
            toFlush.add(connection);
        }
    }

    void collectInbox(Connection connection) {
        if (!connection.client.inbox().isEmpty() && !connection.isHeld()) {
            inboxWriter.switchTo(connection);
            server.post().collect(connection.client, inboxWriter);
            inboxWriter.switchTo(null);
        }
    }

    private static void enqueue(Connection connection, Queue<Connection> queue) {
        if (!connection.queued && connection.isRunning()) {
            connection.queued = true;
            queue.add(connection);
        }
    }

    @Override
    void begin() {
        scheduleTick();
    }

    @Override
    void turn() {
        read();
        workspace.runner().stopwatch().startTurn();
        runRoamingTasks();
        if (hasClientsToServe()) {
            restIfLoading();
            serve(batch);
        }
        flush();
        if (housekeeping.isBusy()
                && (toRetry.isEmpty() || turnsWithRetries > HURRIED_RETRIES || housekeeping.isPressing())) {
            housekeeping.work();
            server.writeLog().drain();
        }
        workspace.runner().stopwatch().endTurn();
    }

    private void read() {
        boolean retrying = !toRetry.isEmpty();
        turnsWithRetries = retrying || !roamingTasks.isEmpty() ? turnsWithRetries + 1 : 0;
        workspace.keys().guard().startTurn(turnsWithRetries > 0);
        if (hasClientsToServe() || !toFlush.isEmpty() || housekeeping.isBusy()) {
            io.runNow();
        } else if (turnsWithRetries == 0) {
            io.run(0);
        } else if (turnsWithRetries > EAGER_RETRIES) {
            io.run(RETRY_NANOS);
        } else if (io.runNow() == 0) {
            Guard.yieldCore();
        }
        takeRetries();
    }

    private boolean hasClientsToServe() {
        return !toServe.isEmpty() && !resting;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void restIfLoading() {
        if (server.store().isLoading()) {
            resting = true;
            executeAfter(LOADING_REST_MILLIS, () -> resting = false);
        }
    }

    private void takeRetries() {
        while (!toRetry.isEmpty()) {
            toServe.add(toRetry.remove());
        }
    }

    private void serve(Batch batch) {
        int limit = housekeeping.isBusy() ? REQUESTS_PER_BUSY_TURN : REQUESTS_PER_TURN;
        for (int requests = 0; requests < limit && !toServe.isEmpty(); ) {
            while (!batch.isFull() && !toServe.isEmpty()) {
                Connection connection = toServe.remove();
                connection.queued = false;
                if (connection.isRunning() && !connection.isHeld() && !connection.equals(interrupted)) {
                    batch.add(connection);
                }
            }
            requests += batch.run();
        }
    }

    private void flush() {
        while (!toFlush.isEmpty()) {
            Connection connection = toFlush.remove();
            if (connection.equals(interrupted)) {
                connection.unflushed = false; // Its pushes must not overtake the replies that the batch still holds.
                continue;
            }
            collectInbox(connection);
            connection.unflushed = false;
            if (!connection.isHeld()) {
                replies.add(connection);
            }
        }
        replies.send();
    }

    private void runRoamingTasks() {
        Guard guard = workspace.keys().guard();
        while (!roamingTasks.isEmpty() && guard.tryRoam()) {
            workspace.keys().readClock();
            roamingTasks.remove().run();
            workspace.settle();
            guard.releaseAll();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void scheduleTick() {
        io.schedule(this::tick, housekeeping.tickMillis(), MILLISECONDS);
    }

    private void tick() {
        scheduleTick();
        if (interrupted == null && housekeeping.tick()) {
            batch.release();
            queryArrays.trim();
            workspace.keys().readClock();
            int idleLimitSeconds = server.config().get(Settings.TIMEOUT);
            List<Connection> open = new ArrayList<>(connections);
            open.forEach(connection -> connection.inspect(workspace.keys().now(), idleLimitSeconds));
        }
    }
}
