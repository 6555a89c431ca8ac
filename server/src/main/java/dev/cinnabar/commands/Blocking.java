package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One loop's part in blocking commands.
 *
 * <p>The loop that changes a key serves its waiters itself, after its whole command and before it unlocks, by running
 * their commands again. So nobody can get between a push and the pop that it feeds. Timeouts and departures go through
 * the same locks.
 */
public final class Blocking {
    private static final long PAUSED_RETRY_MILLIS = 100;

    private record ReadyKey(int database, Slice key) {}

    private final Workspace workspace;
    private final Waiters waiters;
    private final ReplyWriter reply;
    private final SequencedSet<ReadyKey> ready = new LinkedHashSet<>();

    Blocking(Workspace workspace, ReplyWriter reply) {
        this.workspace = workspace;
        this.reply = reply;
        waiters = workspace.server().waiters();
    }

    public void keyChanged(int database, Slice key) {
        if (waiters.all.get(database, key) != null) {
            ready.add(new ReadyKey(database, key.copy()));
        }
    }

    public void databaseChanged(int database) {
        waiters.all.keys(database).forEach(key -> ready.add(new ReadyKey(database, key)));
    }

    /** Parks the client if its command, which has just run, asked to wait. */
    public void parkIfWaiting(Call call, Command command) {
        Wait wait = call.takeWait();
        if (wait != null) {
            park(new Waiter(call, command, wait));
        }
    }

    /** Serves the waiters of the keys that have changed. */
    void serve() {
        while (!ready.isEmpty()) {
            serve(ready.removeFirst());
            workspace.effects().commit();
            workspace.outbox().send();
        }
    }

    /** Ends a client's wait as a timeout does, or with an error. Tells whether it was waiting. For roaming commands. */
    public boolean unblock(Client client, @Nullable String error) {
        Waiter waiter = client.state(Waiter.class);
        return waiter != null && interrupt(waiter, error);
    }

    /** Ends a client's wait with an error, and then its connection. For roaming commands. */
    public void dismiss(Client client, String error) {
        if (unblock(client, error)) {
            Loop owner = workspace
                    .server()
                    .workspaces()
                    .get(client.link().loopIndex())
                    .loop();
            owner.execute(client.link()::closeAfterReply);
        }
    }

    void serveConditional() {
        for (Waiter waiter : List.copyOf(waiters.conditional)) {
            if (waiter.wait.condition != null && waiter.wait.condition.getAsBoolean()) {
                runAgain(waiter);
            }
        }
    }

    /** Gives an error for a waiter on the key, or null to leave it waiting. */
    public interface Objection {
        @Nullable
        String to(Client client, Slice key, boolean writes);
    }

    /** Ends the waits that there is an objection to. The caller holds every stripe. */
    public void unblockIf(Objection objection) {
        if (waiters.count() == 0) {
            return;
        }
        for (Client client : workspace.server().clients().all()) {
            Waiter waiter = client.state(Waiter.class);
            if (waiter != null && !waiter.allKeys.isEmpty()) {
                String error = objection.to(client, waiter.allKeys.getFirst(), waiter.command.has(CommandFlag.WRITE));
                if (error != null) {
                    interrupt(waiter, error);
                }
            }
        }
    }

    void cancel(Waiter waiter) {
        lock(waiter);
        if (!waiter.ended) {
            end(waiter);
        }
    }

    private void park(Waiter waiter) {
        waiter.client.attach(Waiter.class, waiter); // First, so that CLIENT UNBLOCK finds whoever INFO counts.
        waiters.add(waiter);
        waiter.client.link().suspend();
        if (waiter.wait.timeoutMillis != Wait.FOR_EVER) {
            waiter.timeout = workspace.loop().roamAfter(waiter.wait.timeoutMillis, () -> interrupt(waiter, null));
        }
        scheduleRetry(waiter, waiter.wait);
        if (waiter.wait.condition != null) {
            waiters.reconsider(workspace.server()); // It may have come true since the command looked.
        }
    }

    private void serve(ReadyKey changed) {
        SequencedSet<Waiter> queue = waiters.all.get(changed.database, changed.key);
        if (queue == null) {
            return;
        }
        // Most pushes satisfy the first waiter and leave nothing, so the rest of a long queue is not even copied.
        boolean goesOn = offer(queue.getFirst(), changed);
        if (goesOn && !queue.isEmpty() && (liveEntry(changed) != null || waitsForLoss(queue))) {
            for (Waiter waiter : List.copyOf(queue)) {
                if (!offer(waiter, changed)) {
                    return;
                }
            }
        }
    }

    /** As in Redis, a dead key is left for whoever meets it next. */
    private @Nullable Entry liveEntry(ReadyKey changed) {
        Keyspace keys = workspace.keys();
        Entry entry = keys.peek(changed.database, changed.key);
        return entry == null || entry.isDead(keys.now()) ? null : entry;
    }

    private static boolean waitsForLoss(SequencedSet<Waiter> queue) {
        for (Waiter waiter : queue) {
            if (waiter.wait.wakesOnLoss) {
                return true;
            }
        }
        return false;
    }

    /** Returns false if the rest of the queue has been put off until this loop has the token. */
    private boolean offer(Waiter waiter, ReadyKey changed) {
        Keyspace keys = workspace.keys();
        Entry entry = liveEntry(changed);
        if (!waiter.wait.wakesOnLoss && (entry == null || entry.type() != waiter.wait.type)) {
            return true;
        }
        Guard guard = keys.guard();
        if (waiter.needsToken() && !guard.tryRoam()) {
            // Writes have taken the token beforehand. This is an expiry, met by a read or by the sweeper.
            workspace.loop().roam(() -> {
                guard.require(changed.key);
                ready.add(changed);
            });
            return false;
        }
        runAgain(waiter);
        return true;
    }

    private void runAgain(Waiter waiter) {
        lock(waiter);
        if (waiter.ended || waiter.client.hasLeft()) {
            return;
        }
        String denial = waiter.client.denial(workspace, waiter.command, waiter.args, Restrictions.Occasion.REQUEST);
        if (denial != null) {
            workspace.runner().reject(waiter.command, reply, denial);
            answer(waiter);
            return;
        }
        Call call = retryOf(waiter);
        workspace.runner().run(waiter.command, call);
        workspace.effects().commit();
        Wait further = call.takeWait();
        if (further == null) {
            answer(waiter);
        } else {
            scheduleRetry(waiter, further);
        }
    }

    private boolean interrupt(Waiter waiter, @Nullable String error) {
        lock(waiter);
        if (waiter.ended) {
            return false;
        }
        reply.setResp3(waiter.client.isResp3());
        if (error == null) {
            waiter.wait.atTimeout.accept(reply);
        } else {
            reply.error(error);
        }
        workspace.runner().countInterrupted(waiter.command, retryOf(waiter), error != null);
        answer(waiter);
        return true;
    }

    private Call retryOf(Waiter waiter) {
        return new Call(workspace, waiter.client, waiter.args, reply)
                .allowWaiting()
                .asRetry();
    }

    private void scheduleRetry(Waiter waiter, Wait wait) {
        cancel(waiter.retry);
        if (wait.retryMillis != Wait.FOR_EVER) {
            retryAfter(waiter, wait.retryMillis);
        }
    }

    /** A retry may write, so it waits out a pause. */
    private void retryAfter(Waiter waiter, long millis) {
        waiter.retry = workspace.loop().roamAfter(millis, () -> {
            lock(waiter);
            if (!waiter.ended && workspace.server().pause().isActive()) {
                retryAfter(waiter, PAUSED_RETRY_MILLIS);
            } else {
                runAgain(waiter);
            }
        });
    }

    private void answer(Waiter waiter) {
        end(waiter);
        waiter.client.link().resume(takeReply());
    }

    private byte[] takeReply() {
        try {
            return reply.take();
        } catch (OutOfMemoryError noRoomForCopy) {
            reply.reset();
            reply.error(CommandException.replyTooLarge().text());
            return reply.take();
        }
    }

    private void end(Waiter waiter) {
        waiter.ended = true;
        waiters.remove(waiter);
        waiter.client.detach(Waiter.class);
        cancel(waiter.timeout);
        cancel(waiter.retry);
    }

    private void lock(Waiter waiter) {
        waiter.allKeys.forEach(workspace.keys().guard()::require);
    }

    private static void cancel(@Nullable Future<?> timer) {
        if (timer != null) {
            timer.cancel(false);
        }
    }
}
