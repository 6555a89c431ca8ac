package dev.cinnabar.cluster;

import static dev.cinnabar.resp.CommandException.require;

import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.DebugSubcommand;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.resp.Arguments;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The subcommands of DEBUG with which tests disturb the bus. */
final class BusDebugging {
    private BusDebugging() {}

    static void declare(Declarations all) {
        all.debug(new DebugSubcommand(
                "CLUSTERLINK",
                5,
                5,
                "KILL <TO | FROM | ALL> node-id",
                "Closes links with a node, or with ALL.",
                onNode(BusDebugging::closeLinks)));
        all.debug(new DebugSubcommand(
                "DROP-CLUSTER-PACKET-FILTER",
                3,
                3,
                "type:int",
                "Ignores the packets of one type; -1 for none.",
                onNode((node, args) -> node.dropPackets((int) args.integer(2)))));
    }

    private static Consumer<Call> onNode(BiConsumer<ClusterNode, Arguments> action) {
        return call -> {
            Cluster.of(call.server()).turn(node -> action.accept(node, call.args()));
            call.reply().ok();
        };
    }

    private static void closeLinks(ClusterNode node, Arguments args) {
        List<Member> members = args.is(4, "ALL") ? node.topology().members() : List.of(Operands.member(node, args, 4));
        boolean outbound = args.is(3, "TO") || args.is(3, "ALL");
        boolean inbound = args.is(3, "FROM") || args.is(3, "ALL");
        require(args.is(2, "KILL") && (outbound || inbound), "ERR Unknown direction " + args.text(3));
        for (Member member : members) {
            node.orders().closeLink(outbound ? node.link(member, false) : null);
            node.orders().closeLink(inbound ? node.link(member, true) : null);
        }
    }
}
