package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Walker;
import dev.cinnabar.resp.Arguments;
import java.util.function.IntConsumer;

/**
 * Tells one loop, during a snapshot, whether a request would have to write out a giant value before changing it. Such a
 * request is put off until the walk has done that, so that only its own client waits.
 */
public final class Readiness {
    private final Walker walker;
    private final IntConsumer keyChecker = this::checkKey;
    private final Arguments queued = new Arguments();
    private Arguments args = new Arguments();
    private int database;
    private boolean writing;
    private boolean ready;

    public Readiness(Workspace workspace) {
        walker = workspace.keys().walker();
    }

    /** The request's locks are held. */
    public boolean allows(Client client, Command command, Arguments request) {
        database = client.database();
        ready = true;
        Transaction transaction = client.transaction();
        if (transaction != null && Transaction.isExec(command)) {
            for (int index = 0, position = 0; index < transaction.size(); index++) {
                position = transaction.read(position, queued);
                check(transaction.command(index), queued);
            }
            queued.release();
        } else {
            check(command, request);
        }
        return ready;
    }

    private void check(Command command, Arguments request) {
        args = request;
        writing = command.has(CommandFlag.WRITE) || command.has(CommandFlag.MAY_REPLICATE);
        command.forEachKeyIndex(request, keyChecker);
    }

    private void checkKey(int index) {
        ready = ready && walker.isReady(database, args.get(index), writing);
    }
}
