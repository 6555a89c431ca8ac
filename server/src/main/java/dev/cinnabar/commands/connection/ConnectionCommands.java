package dev.cinnabar.commands.connection;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.resp.CommandException;

/** Commands that probe a connection or choose its database. */
public final class ConnectionCommands {
    private ConnectionCommands() {}

    public static void declare(Declarations all) {
        Family<ConnectionCommands> family =
                all.family("connection", _ -> new ConnectionCommands(), Category.CONNECTION);
        family.add("ping", -1, ConnectionCommands::ping)
                .flags(FAST)
                .tips("request_policy:all_shards", "response_policy:all_succeeded")
                .syntax("[message]")
                .summary("Answers PONG, or the message.");
        family.add("select", 2, ConnectionCommands::select)
                .flags(LOADING, STALE, FAST)
                .syntax("index:int")
                .summary("Chooses the database for the connection's next commands.");
    }

    private void ping(Call call) {
        switch (call.args().count()) {
            case 1 -> call.reply().status("PONG");
            case 2 -> call.reply().bulk(call.args().get(1));
            default -> throw CommandException.wrongArity("ping");
        }
    }

    private void select(Call call) {
        long index = call.args().integer(1, Integer.MIN_VALUE, Integer.MAX_VALUE);
        if (index < 0 || index >= call.server().store().databaseCount()) {
            throw new CommandException("ERR DB index is out of range");
        }
        call.client().select((int) index);
        call.reply().ok();
    }
}
