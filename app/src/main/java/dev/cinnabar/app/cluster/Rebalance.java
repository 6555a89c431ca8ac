package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.cluster.plan.Balance;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "rebalance", description = "Even out the primaries' slots, or share them by weight.")
final class Rebalance implements Job {
    @Mixin
    final Entrance entrance = new Entrance();

    @Option(
            names = "--cluster-weight",
            arity = "1..*",
            paramLabel = "<node=weight>",
            description = "Weights other than 1; 0 empties a node.")
    List<String> weights = new ArrayList<>();

    @Option(names = "--cluster-use-empty-masters", description = "Include primaries that have no slots.")
    boolean includesEmpty;

    @Option(
            names = "--cluster-threshold",
            paramLabel = "<percent>",
            description = "Do nothing if every node is this close to its share (default 2).")
    double threshold = 2;

    @Option(names = "--cluster-simulate", description = "Only show the plan.")
    boolean simulates;

    @Mixin
    final Relocation relocation = new Relocation();

    @Override
    public void run(Nodes nodes, Report report) {
        require(threshold >= 0, "--cluster-threshold cannot be negative");
        Layout layout = nodes.surveySound(entrance.address());
        Map<Member, Double> given = parseWeights(layout);
        List<Member> sharers = layout.primaries().stream()
                .filter(node -> includesEmpty || !node.slots().isEmpty() || given.containsKey(node))
                .toList();
        List<Move> moves = Balance.rebalance(sharers, node -> given.getOrDefault(node, 1.0), threshold);
        if (moves.isEmpty()) {
            report.draw(
                    layout.primaries(),
                    node -> sharers.contains(node) ? "" : ", left out without --cluster-use-empty-masters");
            report.say("Nothing to move: the nodes are within " + threshold + "% of their shares.");
            return;
        }
        report.showPlan(layout, moves);
        if (!simulates) {
            relocation.carryOut(moves, layout, nodes, report);
        }
    }

    private Map<Member, Double> parseWeights(Layout layout) {
        Map<Member, Double> given = new HashMap<>();
        for (String weight : weights) {
            require(weight.matches("[^=]+=\\d*\\.?\\d+"), "'" + weight + "' is not of the form node=weight");
            String[] halves = weight.split("=", 2);
            given.put(layout.findPrimary(halves[0]), Double.parseDouble(halves[1]));
        }
        return given;
    }
}
