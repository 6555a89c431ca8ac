package dev.cinnabar.commands.connection;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** CLIENT UNBLOCK. */
public final class UnblockCommand {
    private UnblockCommand() {}

    public static void declare(Declarations all) {
        all.family("connection", _ -> new UnblockCommand(), Category.CONNECTION)
                .add("client|unblock", -3, UnblockCommand::unblock)
                .flags(ADMIN, NOSCRIPT, LOADING, STALE)
                .roaming()
                .since("5.0.0")
                .syntax("client-id:int [TIMEOUT | ERROR]")
                .summary("Ends another client's blocking command, as a timeout would or with an error.");
    }

    private void unblock(Call call) {
        Arguments args = call.args();
        if (args.count() > 4) {
            throw CommandException.badSubcommand(args, "CLIENT");
        }
        if (args.count() == 4 && !args.is(3, "TIMEOUT") && !args.is(3, "ERROR")) {
            throw new CommandException("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
        }
        String error = args.is(3, "ERROR") ? "UNBLOCKED client unblocked via CLIENT UNBLOCK" : null;
        Client client = call.server().clients().find(args.integer(2));
        call.reply().flag(client != null && call.workspace().blocking().unblock(client, error));
    }
}
