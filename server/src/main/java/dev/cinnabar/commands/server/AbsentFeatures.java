package dev.cinnabar.commands.server;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;

import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;

/** The commands with which tools ask for modules. They get the answers of a Redis that has none. */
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
    }
}
