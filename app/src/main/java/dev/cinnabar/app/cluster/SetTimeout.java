package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Reply;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "set-timeout", description = "Set cluster-node-timeout on every node, and in its config file.")
final class SetTimeout implements Job {
    private static final int SHORTEST_MILLIS = 100;

    @Parameters(index = "0", paramLabel = Entrance.LABEL, description = Entrance.SUMMARY)
    String entrance = "";

    @Parameters(index = "1", paramLabel = "<ms>", description = "The silence after which a node counts as failing.")
    int millis;

    @Override
    public void run(Nodes nodes, Report report) {
        require(millis >= SHORTEST_MILLIS, "the timeout must be at least " + SHORTEST_MILLIS + " ms");
        nodes.visitAll(nodes.survey(Address.parse(entrance)), _ -> true, report, node -> {
            node.call("CONFIG", "SET", "cluster-node-timeout", millis);
            Reply saved = node.attempt("CONFIG", "REWRITE");
            if (saved.text().contains("without a config file")) {
                return "set until it restarts, as it has no config file";
            }
            node.accept("CONFIG REWRITE", saved);
            return "set and saved";
        });
    }
}
