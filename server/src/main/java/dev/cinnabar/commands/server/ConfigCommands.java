package dev.cinnabar.commands.server;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.commands.limits.LimitFigures;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.resp.CommandException;
import java.util.Map;

/** CONFIG. Changes roam, so that they happen one at a time and their listeners may touch shared state. */
public final class ConfigCommands {
    private ConfigCommands() {}

    public static void declare(Declarations all) {
        Family<ConfigCommands> family = all.family("server", _ -> new ConfigCommands());
        family.container("config").since("2.0.0").summary("Commands about settings.");
        family.help("config").since("5.0.0");
        family.add("config|get", -3, ConfigCommands::get)
                .flags(ADMIN, NOSCRIPT, LOADING, STALE)
                .since("2.0.0")
                .syntax("parameter...")
                .summary("Returns the settings that match the names or patterns.");
        change(family.add("config|set", -4, ConfigCommands::set))
                .secrets((args, index) -> index > 2 && Settings.isSecret(args.text(index - 1)))
                .syntax("(parameter value)...")
                .summary("Changes all of the settings, or none.");
        change(family.add("config|rewrite", 2, ConfigCommands::rewrite))
                .since("2.8.0")
                .summary("Writes the present settings to the configuration file.");
        change(family.add("config|resetstat", 2, ConfigCommands::resetstat)).summary("Sets INFO's counts to zero.");
    }

    private static Declaration change(Declaration subcommand) {
        return subcommand
                .flags(ADMIN, NOSCRIPT, LOADING, STALE)
                .roaming()
                .tips("request_policy:all_nodes", "response_policy:all_succeeded")
                .since("2.0.0");
    }

    private void get(Call call) {
        Map<String, String> found = call.server().config().matching(call.args().stringsFrom(2));
        call.reply().map(found.size());
        found.forEach((name, value) -> {
            call.reply().bulk(name);
            call.reply().bulk(value);
        });
    }

    private void set(Call call) {
        if (call.args().count() % 2 != 0) {
            throw CommandException.syntax();
        }
        try {
            call.server()
                    .config()
                    .change(call.args().stringsFrom(2), call.client().link().isLocal());
        } catch (ConfigException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
        call.reply().ok();
    }

    private void rewrite(Call call) {
        try {
            call.server().config().rewrite();
        } catch (ConfigException e) {
            String cause = String.valueOf(e.getMessage());
            call.server().log().log(WARNING, "CONFIG REWRITE failed: " + cause);
            throw new CommandException("ERR " + ByteText.encode(cause));
        }
        call.server().log().log(INFO, "CONFIG REWRITE executed with success.");
        call.reply().ok();
    }

    private void resetstat(Call call) {
        call.server().statistics().reset();
        LimitFigures.reset(call.server());
        Timing.of(call.server()).resetStatistics();
        call.reply().ok();
    }
}
