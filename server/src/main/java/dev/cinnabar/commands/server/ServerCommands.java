package dev.cinnabar.commands.server;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Versions;
import java.time.Instant;

/** Small commands about the server as a whole. */
public final class ServerCommands {
    private ServerCommands() {}

    public static void declare(Declarations all) {
        Family<ServerCommands> family = all.family("server", _ -> new ServerCommands());
        family.add("time", 1, ServerCommands::time)
                .flags(LOADING, STALE, FAST)
                .tips("nondeterministic_output")
                .since("2.6.0")
                .summary("Returns the Unix time, as seconds and microseconds.");
        family.add("lolwut", -1, ServerCommands::lolwut)
                .flags(READONLY, FAST)
                .since("5.0.0")
                .syntax("[VERSION version:int]")
                .summary("Draws a crystal, and gives the version.");
    }

    private void time(Call call) {
        Instant time = call.workspace().requestTime();
        call.reply().array(2);
        call.reply().bulk(time.getEpochSecond());
        call.reply().bulk(time.getNano() / 1000);
    }

    private void lolwut(Call call) {
        if (call.args().count() > 2 && call.args().is(1, "VERSION")) {
            call.args().integer(2);
        }
        String crystal = """
                  /\\
                 /::\\
                 \\::/
                  \\/
                """;
        call.reply()
                .verbatim("txt", crystal + "Cinnabar " + Versions.CINNABAR + ". Redis ver. " + Versions.REDIS + "\n");
    }
}
