package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Slots;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "del-node", description = "Remove a node that has no slots. It keeps running, on its own.")
final class DelNode implements Job {
    @Parameters(index = "0", paramLabel = Entrance.LABEL, description = Entrance.SUMMARY)
    String entrance = "";

    @Parameters(index = "1", paramLabel = "<node>", description = "The node to remove, which may be down.")
    String name = "";

    @Override
    public void run(Nodes nodes, Report report) {
        Layout layout = nodes.survey(Address.parse(entrance));
        Member leaver = layout.find(name);
        require(
                leaver.slots().isEmpty(),
                leaver + " still has " + Slots.describe(leaver.slots()) + "; move them with 'reshard' or 'rebalance'");
        report.warnOfAbsent(layout, nodes);
        report.say("Removing " + leaver + ", id " + leaver.id());
        List<Member> heirs =
                layout.primaries().stream().filter(node -> !node.is(leaver)).toList();
        for (Member orphan : layout.replicasOf(leaver)) {
            Member heir = nodes.survey(orphan.address()).neediest(heirs);
            report.say("Its replica " + orphan + " goes to " + heir);
            nodes.of(orphan).call("CLUSTER", "REPLICATE", heir.id());
        }
        // This comes first, since a primary that still holds keys refuses it.
        if (!layout.absent().contains(leaver)) {
            nodes.of(leaver).call("CLUSTER", "RESET", "SOFT");
        }
        for (Member node : layout.members()) {
            if (!node.is(leaver)) {
                forget(leaver, nodes.of(node));
            }
        }
        report.say("It has left.");
    }

    /** Gossip may have brought the news first. */
    private static void forget(Member leaver, Connection node) {
        Reply reply = node.attempt("CLUSTER", "FORGET", leaver.id());
        if (!reply.text().contains("Unknown node")) {
            node.accept("CLUSTER FORGET", reply);
        }
    }
}
