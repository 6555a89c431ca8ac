package dev.cinnabar.cluster;

import static dev.cinnabar.cluster.Operands.VARIES;
import static dev.cinnabar.cluster.Operands.looking;
import static dev.cinnabar.commands.CommandFlag.ADMIN;

import dev.cinnabar.cluster.moves.Moves;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Help;
import dev.cinnabar.commands.Workspace;
import java.util.function.Consumer;

/** Declares CLUSTER, and its subcommands that show what the node knows. */
final class ViewCommands {
    private final Cluster cluster;

    private ViewCommands(Workspace workspace) {
        cluster = Cluster.of(workspace.server());
    }

    static void declare(Declarations all) {
        Family<ViewCommands> family = all.family("cluster", ViewCommands::new);
        family.container("cluster").since("3.0.0").summary("Commands about a cluster.");
        looking(family.add("cluster|help", 2, ViewCommands::help))
                .since("5.0.0")
                .summary("Lists the subcommands.");
        view(family, "myid", 2, View::myId).summary("Returns this node's ID.");
        view(family, "myshardid", 2, View::myShardId)
                .tips(VARIES)
                .since("7.2.0")
                .summary("Returns the ID of this node's shard.");
        looking(family.add("cluster|info", 2, ViewCommands::info))
                .tips(VARIES)
                .summary("Returns the cluster's state, and counts of slots and packets.");
        view(family, "nodes", 2, View::nodes).tips(VARIES).summary("Returns a line for each node.");
        view(family, "slots", 2, View::slots)
                .tips(VARIES)
                .deprecated("7.0.0", "CLUSTER SHARDS")
                .summary("Returns each range of slots with the nodes that serve it.");
        view(family, "shards", 2, View::shards)
                .tips(VARIES)
                .since("7.0.0")
                .summary("Returns each shard's slots and nodes.");
        view(family, "links", 2, View::links)
                .tips(VARIES)
                .since("7.0.0")
                .summary("Returns this node's connections on the bus.");
        aboutNode(family, "replicas", View::replicas)
                .since("5.0.0")
                .summary("Returns a line for each replica of a primary.");
        aboutNode(family, "slaves", View::replicas)
                .deprecated("5.0.0", "CLUSTER REPLICAS")
                .summary("The older name of CLUSTER REPLICAS.");
        aboutNode(family, "count-failure-reports", View::failureReports)
                .summary("Tells how many primaries have lately said that they cannot reach a node.");
    }

    private static Declaration aboutNode(Family<ViewCommands> family, String name, Consumer<View> part) {
        return view(family, name, 3, part).flags(ADMIN).tips(VARIES).syntax("node-id");
    }

    private static Declaration view(Family<ViewCommands> family, String name, int arity, Consumer<View> part) {
        return looking(family.add(
                "cluster|" + name,
                arity,
                (self, call) -> self.cluster.turn(node -> part.accept(new View(node, call)))));
    }

    private void info(Call call) {
        Moves moves = Moves.of(call.server());
        cluster.turn(node -> new View(node, call).info(moves));
    }

    private void help(Call call) {
        cluster.requireEnabled();
        Help.reply(call, "cluster");
    }
}
