package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.cluster.plan.Layout;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "call", description = "Run a command on every node.")
final class Call implements Job {
    @Parameters(index = "0", paramLabel = Entrance.LABEL, description = Entrance.SUMMARY)
    String entrance = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "<word>",
            description = "The command. After '--', no word is taken for an option.")
    List<String> words = List.of();

    @Option(names = "--cluster-only-masters", description = "Only on primaries.")
    boolean onlyPrimaries;

    @Option(names = "--cluster-only-replicas", description = "Only on replicas.")
    boolean onlyReplicas;

    @Override
    public void run(Nodes nodes, Report report) {
        require(!onlyPrimaries || !onlyReplicas, "--cluster-only-masters and --cluster-only-replicas leave no node");
        Layout layout = nodes.survey(Address.parse(entrance));
        nodes.visitAll(layout, node -> node.isPrimary() ? !onlyReplicas : !onlyPrimaries, report, node -> {
            node.setPatience(Duration.ZERO);
            return node.call(words.toArray()).text();
        });
    }
}
