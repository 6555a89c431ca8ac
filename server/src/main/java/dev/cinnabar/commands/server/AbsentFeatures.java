package dev.cinnabar.commands.server;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.NO_ASYNC_LOADING;

import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.resp.CommandException;

/** The commands about modules. They get the answers of a Redis that has none and can load none. */
public final class AbsentFeatures {
    private AbsentFeatures() {}

    public static void declare(Declarations all) {
        Family<AbsentFeatures> modules = all.family("server", _ -> new AbsentFeatures());
        modules.container("module").since("4.0.0").summary("Commands about modules.");
        modules.help("module").since("5.0.0");
        modules.add("module|list", 2, (_, call) -> call.reply().array(0))
                .flags(ADMIN, NOSCRIPT)
                .tips("nondeterministic_output_order")
                .since("4.0.0")
                .summary("Returns no modules, as none can be loaded.");
        refused(modules, "load", -3).since("4.0.0").syntax("path [arg]...");
        refused(modules, "loadex", -3).since("7.0.0").syntax("path [CONFIG name value]... [ARGS arg...]");
        refused(modules, "unload", 3).since("4.0.0").syntax("name");
    }

    private static Declaration refused(Family<AbsentFeatures> modules, String subcommand, int arity) {
        return modules.add("module|" + subcommand, arity, (_, _) -> {
                    throw new CommandException("ERR MODULE command not allowed: Cinnabar does not load modules");
                })
                .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING)
                .summary("Is always refused.");
    }
}
