package dev.cinnabar.commands.keys;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Link;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Garbage;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.Budget;
import java.util.function.Consumer;

/** Commands on whole databases. */
public final class DatabaseCommands {
    /** A synchronous flush of more than this leaves the rest to the background, and only its own client waits. */
    private static final int UNITS_FREED_AT_ONCE = 5000;

    private final Databases databases;

    private DatabaseCommands(Workspace workspace) {
        databases = new Databases(workspace.keys());
    }

    /** FLUSHALL concerns parts of the server that lie above this one, so their step is passed in. */
    public static void declare(Declarations all, Consumer<Call> afterFlushAll) {
        Family<DatabaseCommands> family = all.family("server", DatabaseCommands::new, Category.KEYSPACE);
        family.add("dbsize", 1, (self, call) -> call.reply().integer(self.databases.size()))
                .flags(READONLY, FAST)
                .roaming()
                .tips("request_policy:all_shards", "response_policy:agg_sum")
                .summary("Counts the keys of the selected database.");
        flush(family.add("flushdb", -1, DatabaseCommands::flushdb)).summary("Empties the selected database.");
        Declaration flushall = family.add("flushall", -1, (self, call) -> {
            self.flush(call, 0, call.server().store().databaseCount());
            afterFlushAll.accept(call);
        });
        flush(flushall).summary("Empties all databases.");
        family.add("swapdb", 3, DatabaseCommands::swapdb)
                .flags(WRITE, FAST)
                .categories(Category.KEYSPACE, Category.DANGEROUS)
                .roaming()
                .since("4.0.0")
                .syntax("index1:int index2:int")
                .summary("Exchanges the contents of two databases.");
    }

    private static Declaration flush(Declaration command) {
        return command.flags(WRITE)
                .categories(Category.KEYSPACE, Category.DANGEROUS)
                .roaming()
                .tips("request_policy:all_shards", "response_policy:all_succeeded")
                .syntax("[ASYNC | SYNC]");
    }

    private void swapdb(Call call) {
        call.server().refuseInCluster("ERR SWAPDB is not allowed in cluster mode");
        long first = call.args().integer(1, Integer.MIN_VALUE, Integer.MAX_VALUE, "ERR invalid first DB index");
        long second = call.args().integer(2, Integer.MIN_VALUE, Integer.MAX_VALUE, "ERR invalid second DB index");
        if (call.server().requireDatabase(first) != call.server().requireDatabase(second)) {
            databases.swap((int) first, (int) second);
        }
        call.reply().ok();
    }

    private void flushdb(Call call) {
        flush(call, call.keys().database(), call.keys().database() + 1);
    }

    private void flush(Call call, int from, int to) {
        Arguments args = call.args();
        boolean async = args.is(1, "ASYNC");
        if (args.count() > (async || args.is(1, "SYNC") ? 2 : 1)) {
            throw CommandException.syntax();
        }
        for (int database = from; database < to; database++) {
            databases.flush(database);
        }
        Garbage garbage = call.keys().garbage();
        if (!async) {
            call.replyWithPushes(); // As in Redis, a client that waits for the flush hears of it first.
            garbage.collect(new Budget().refill(UNITS_FREED_AT_ONCE));
        }
        if (async || garbage.isEmpty() || !call.mayWait()) {
            call.reply().ok();
        } else {
            Link link = call.client().link();
            link.suspend();
            garbage.afterwards(() -> link.resume("+OK\r\n".getBytes(US_ASCII)));
        }
    }
}
