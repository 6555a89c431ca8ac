package dev.cinnabar.engine;

import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.Waiters;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.transactions.Watcher;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.resp.Arguments;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Takes the locks that a command needs before it starts: its keys' stripes, or else the roaming token. */
final class Locker {
    private final Guard guard;
    private final Waiters waiters;
    private final IntConsumer keyLocker = this::lockKey;
    private final Arguments queuedArgs = new Arguments();
    private Arguments args = new Arguments();
    private boolean failed;

    Locker(Workspace workspace) {
        guard = workspace.keys().guard();
        waiters = workspace.server().waiters();
    }

    /**
     * Adds the command's locks to those that are held. After a failure the caller releases them all.
     *
     * @param starving whether to take the token instead, whose holder may wait for each stripe in turn
     */
    boolean tryLock(Client client, Command command, Arguments request, boolean starving) {
        if (guard.isRoaming()) {
            return true;
        }
        if (starving || command.isRoaming()) {
            return guard.tryRoam();
        }
        Transaction transaction = client.transaction();
        if (transaction != null && Transaction.isExec(command)) {
            return transaction.isRoaming() ? guard.tryRoam() : tryLock(transaction, client.state(Watcher.class));
        }
        return tryLockKeys(command, request) && (!command.has(CommandFlag.WRITE) || prepareToServeWaiters());
    }

    private boolean tryLock(Transaction transaction, @Nullable Watcher watcher) {
        boolean locked = watcher == null || watcher.tryLock(guard);
        for (int index = 0, position = 0; locked && index < transaction.size(); index++) {
            position = transaction.read(position, queuedArgs);
            locked = tryLockKeys(transaction.command(index), queuedArgs);
        }
        if (!transaction.isWorthReusing()) {
            queuedArgs.release();
        }
        return locked && (!transaction.has(CommandFlag.WRITE) || prepareToServeWaiters());
    }

    private boolean tryLockKeys(Command command, Arguments request) {
        args = request;
        failed = false;
        command.forEachKeyIndex(request, keyLocker);
        return !failed;
    }

    private boolean prepareToServeWaiters() {
        return !waiters.mayNeedToken(guard) || guard.tryRoam();
    }

    private void lockKey(int index) {
        failed = failed || !guard.tryLock(args.get(index));
    }
}
