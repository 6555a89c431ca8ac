package dev.cinnabar.commands.connection;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.bytes.Slice;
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
        boolean echoes = call.args().count() == 2;
        if (call.args().count() > 2) {
            throw CommandException.wrongArity("ping");
        } else if (call.client().isInSubscribedMode()) {
            call.reply().array(2);
            call.reply().bulk("pong");
            call.reply().bulk(echoes ? call.args().get(1) : new Slice());
        } else if (echoes) {
            call.reply().bulk(call.args().get(1));
        } else {
            call.reply().status("PONG");
        }
    }

    private void select(Call call) {
        long index = call.args().integer(1, Integer.MIN_VALUE, Integer.MAX_VALUE);
        if (index != 0) {
            call.server().refuseInCluster("ERR SELECT is not allowed in cluster mode");
        }
        call.client().select(call.server().requireDatabase(index));
        call.reply().ok();
    }
}
