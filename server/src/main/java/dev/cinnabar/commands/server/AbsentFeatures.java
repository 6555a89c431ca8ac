package dev.cinnabar.commands.server;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.resp.CommandException;
import java.util.List;

/** The commands with which tools ask for modules and a cluster. They get the answers of a Redis that has neither. */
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

        Family<AbsentFeatures> cluster = all.family("cluster", _ -> new AbsentFeatures());
        cluster.container("cluster").since("3.0.0").summary("Commands about a cluster.");
        for (String name : List.of("info", "nodes", "slots")) {
            refused(cluster, name).tips("nondeterministic_output").since("3.0.0");
        }
        refused(cluster, "shards").tips("nondeterministic_output").since("7.0.0");
        refused(cluster, "help").since("5.0.0");
    }

    private static Declaration refused(Family<AbsentFeatures> cluster, String name) {
        return cluster.add("cluster|" + name, 2, (_, _) -> {
                    throw new CommandException("ERR This instance has cluster support disabled");
                })
                .flags(LOADING, STALE)
                .summary("Answers that this is no cluster.");
    }
}
