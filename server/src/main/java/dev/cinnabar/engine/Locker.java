package dev.cinnabar.engine;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Waiters;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.resp.Arguments;
import java.util.function.IntConsumer;

/** Takes the locks that a command needs before it starts: its keys' stripes, or else the roaming token. */
final class Locker {
    private final Guard guard;
    private final Waiters waiters;
    private final IntConsumer keyLocker = this::lockKey;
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
    boolean tryLock(Command command, Arguments request, boolean starving) {
        if (guard.isRoaming()) {
            return true;
        }
        if (starving || command.isRoaming()) {
            return guard.tryRoam();
        }
        args = request;
        failed = false;
        command.forEachKeyIndex(request, keyLocker);
        return !failed && (!command.has(CommandFlag.WRITE) || !waiters.mayNeedToken(guard) || guard.tryRoam());
    }

    private void lockKey(int index) {
        failed = failed || !guard.tryLock(args.get(index));
    }
}
