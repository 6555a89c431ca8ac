package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "add-node", description = "Add an empty node, as a primary without slots or as a replica.")
final class AddNode implements Job {
    @Parameters(index = "0", paramLabel = "<new-host:port>", description = "The new node.")
    String address = "";

    @Parameters(index = "1", paramLabel = Entrance.LABEL, description = Entrance.SUMMARY)
    String entrance = "";

    @Option(
            names = {"--cluster-slave", "--cluster-replica"},
            description = "Make it a replica.")
    boolean asReplica;

    @Option(
            names = "--cluster-master-id",
            paramLabel = "<node>",
            description = "Its primary (default: one with the fewest replicas).")
    @Nullable
    String primaryName;

    @Override
    public void run(Nodes nodes, Report report) {
        require(asReplica || primaryName == null, "--cluster-master-id needs --cluster-slave");
        Layout layout = nodes.surveySound(Address.parse(entrance));
        Member newcomer = nodes.newcomer(Address.parse(address));
        Member primary = primaryName == null ? layout.neediest(layout.primaries()) : layout.findPrimary(primaryName);
        report.say("Adding " + newcomer + (asReplica ? " as a replica of " + primary : " as a primary without slots"));
        if (!asReplica) {
            copyFunctions(nodes.of(primary), nodes.of(newcomer));
        }
        List<Member> members =
                Stream.concat(layout.members().stream(), Stream.of(newcomer)).toList();
        nodes.introduce(newcomer, layout.members());
        nodes.awaitAgreement(members);
        if (asReplica) {
            nodes.of(newcomer).call("CLUSTER", "REPLICATE", primary.id());
            nodes.awaitAgreement(members);
        }
        nodes.awaitServing(List.of(newcomer));
        report.say("It has joined, with id " + newcomer.id() + ".");
    }

    /** Functions belong to no slot, so no move would bring them. Redis before 7 has none. */
    private static void copyFunctions(Connection from, Connection to) {
        Reply libraries = from.attempt("FUNCTION", "LIST");
        if (libraries instanceof Reply.Array && !libraries.items().isEmpty()) {
            to.call("FUNCTION", "RESTORE", from.call("FUNCTION", "DUMP"));
        }
    }
}
