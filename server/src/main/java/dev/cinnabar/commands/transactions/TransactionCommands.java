package dev.cinnabar.commands.transactions;

import static dev.cinnabar.commands.CommandFlag.ALLOW_BUSY;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.SKIP_SLOWLOG;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static dev.cinnabar.commands.KeyUse.RO;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Restrictions.Occasion;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Commands that open, run and guard a transaction. The engine queues the requests, and takes their locks for EXEC. */
public final class TransactionCommands {
    private static final int MOST_SPARES = 128;

    private final Workspace workspace;
    private final WatchedKeys watchedKeys;
    private final Deque<Transaction> spares = new ArrayDeque<>();
    private final Arguments queuedArgs = new Arguments();
    private @Nullable Call queuedCall;

    private TransactionCommands(Workspace workspace) {
        this.workspace = workspace;
        watchedKeys = WatchedKeys.of(workspace.server());
    }

    public static void declare(Declarations all) {
        Family<TransactionCommands> family = all.family("transactions", TransactionCommands::new, Category.TRANSACTION);
        quick(family.add("multi", 1, TransactionCommands::multi))
                .unqueued()
                .since("1.2.0")
                .summary("Queues the connection's next commands, to run as one.");
        family.add("exec", 1, TransactionCommands::exec)
                .flags(NOSCRIPT, LOADING, STALE, SKIP_SLOWLOG)
                .unqueued()
                .brief()
                .since("1.2.0")
                .summary("Runs the queued commands, unless a watched key has changed.");
        quick(family.add("discard", 1, TransactionCommands::discard))
                .unqueued()
                .since("2.0.0")
                .summary("Drops the queued commands and ends all watches.");
        quick(family.add("watch", -2, TransactionCommands::watch))
                .unqueued()
                .keys(1, -1, 1, RO)
                .since("2.2.0")
                .syntax("key...")
                .summary("Makes the next EXEC fail if one of the keys changes before it.");
        quick(family.add("unwatch", 1, TransactionCommands::unwatch))
                .since("2.2.0")
                .summary("Ends all the connection's watches.");
        all.info(InfoSection.CLIENTS, (server, fields) -> {
            fields.put("watching_clients", WatchedKeys.of(server).watcherCount());
            fields.put("total_watched_keys", WatchedKeys.of(server).keyCount());
        });
    }

    private static Declaration quick(Declaration command) {
        return command.flags(NOSCRIPT, LOADING, STALE, FAST, ALLOW_BUSY);
    }

    private void multi(Call call) {
        if (call.client().transaction() != null) {
            throw new CommandException("ERR MULTI calls can not be nested");
        }
        call.client().setTransaction(spares.isEmpty() ? new Transaction() : spares.pop());
        call.reply().ok();
    }

    private void exec(Call call) {
        Client client = call.client();
        Transaction transaction = openTransaction(client, "EXEC");
        Watcher watcher = client.state(Watcher.class);
        boolean intact = transaction.isSpoiled() || watcher == null || watcher.isIntact(call.keys());
        Watcher.dismiss(client, workspace);
        if (transaction.isSpoiled()) {
            call.reply().error("EXECABORT Transaction discarded because of previous errors.");
        } else if (transaction.neededBytes() > 0 && !call.keys().hasRoomFor(transaction.neededBytes())) {
            call.reply()
                    .error("EXECABORT Transaction discarded because of: "
                            + CommandException.outOfSpace().text());
        } else if (intact) {
            run(transaction, client, call.reply());
        } else {
            call.reply().nilArray();
        }
        close(client, transaction);
    }

    private void run(Transaction transaction, Client client, ReplyWriter reply) {
        if (queuedCall == null) {
            queuedCall = new Call(workspace, client, queuedArgs, reply);
        }
        Call queued = queuedCall.pointAt(client, queuedArgs, reply);
        long errorsBefore = reply.errorCount();
        reply.array(transaction.size());
        for (int index = 0, position = 0; index < transaction.size(); index++) {
            position = transaction.read(position, queuedArgs);
            String denial = client.denial(workspace, transaction.command(index), queuedArgs, Occasion.EXEC);
            if (denial == null) {
                workspace.runner().run(transaction.command(index), queued);
            } else {
                reply.error(denial);
            }
        }
        reply.setErrorCount(errorsBefore); // They count against their own commands, not against EXEC.
    }

    private void discard(Call call) {
        close(call.client(), openTransaction(call.client(), "DISCARD"));
        unwatch(call);
    }

    private void watch(Call call) {
        if (call.client().transaction() != null) {
            throw new CommandException("ERR WATCH inside MULTI is not allowed");
        }
        Watcher watcher = call.client().state(Watcher.class);
        if (watcher == null) {
            watcher = new Watcher(watchedKeys);
            call.client().attach(Watcher.class, watcher);
        }
        for (int index = 1; index < call.args().count() && !watcher.isTripped(); index++) {
            watchedKeys.add(watcher, call.args().get(index), call.keys());
        }
        call.reply().ok();
    }

    private void unwatch(Call call) {
        Watcher.dismiss(call.client(), workspace);
        call.reply().ok();
    }

    private static Transaction openTransaction(Client client, String command) {
        Transaction transaction = client.transaction();
        if (transaction == null) {
            throw new CommandException("ERR " + command + " without MULTI");
        }
        return transaction;
    }

    private void close(Client client, Transaction transaction) {
        client.setTransaction(null);
        if (!transaction.isWorthReusing()) {
            queuedArgs.release();
        } else if (spares.size() < MOST_SPARES) {
            transaction.clear();
            spares.push(transaction);
        }
    }
}
