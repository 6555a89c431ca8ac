package dev.cinnabar.cluster;

import static dev.cinnabar.cluster.Operands.VARIES;
import static dev.cinnabar.cluster.Operands.changing;
import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static dev.cinnabar.resp.CommandException.require;

import dev.cinnabar.cluster.bus.BusOptions;
import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.Orders.Failover;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.function.BiConsumer;

/** The subcommands of CLUSTER that change who belongs to it, and in which role. */
final class NodeCommands {
    private final Cluster cluster;

    private NodeCommands(Workspace workspace) {
        cluster = Cluster.of(workspace.server());
    }

    static void declare(Declarations all) {
        Family<NodeCommands> family = all.family("cluster", NodeCommands::new);
        order(family, "meet", -4, NodeCommands::meet)
                .syntax("ip port:int [cluster-bus-port:int]")
                .summary("Joins this node's cluster and another node's.");
        order(family, "forget", 3, NodeCommands::forget).syntax("node-id").summary("Removes a node from the cluster.");
        order(family, "replicate", 3, NodeCommands::replicate)
                .syntax("node-id")
                .summary("Makes this node a replica of another.");
        order(family, "failover", -2, NodeCommands::failover)
                .syntax("[FORCE | TAKEOVER]")
                .summary("Has this replica replace its primary.");
        order(family, "set-config-epoch", 3, NodeCommands::setEpoch)
                .syntax("config-epoch:int")
                .summary("Gives a new node its first epoch.");
        changing(family.add("cluster|saveconfig", 2, NodeCommands::saveConfig)).summary("Writes the node's file.");
        changing(family.add("cluster|bumpepoch", 2, NodeCommands::bumpEpoch))
                .tips(VARIES)
                .summary("Gives this node the greatest epoch, unless it has that.");
        family.add("cluster|reset", -2, NodeCommands::reset)
                .flags(ADMIN, NOSCRIPT, STALE)
                .roaming()
                .since("3.0.0")
                .syntax("[HARD | SOFT]")
                .summary("Makes this node forget the cluster, and with HARD its own ID too.");
    }

    private static Declaration order(
            Family<NodeCommands> family, String name, int arity, BiConsumer<ClusterNode, Call> step) {
        return changing(family.add("cluster|" + name, arity, (self, call) -> {
            self.cluster.order(call.workspace(), node -> step.accept(node, call));
            call.reply().ok();
        }));
    }

    private static void meet(ClusterNode node, Call call) {
        Operands.requireWellFormed(call.args().count() <= 5, call);
        Arguments args = call.args();
        long port = number(args, 3, "ERR Invalid base port specified: ");
        long busPort = args.count() == 5
                ? number(args, 4, "ERR Invalid bus port specified: ")
                : port + BusOptions.BUS_PORT_OFFSET;
        InetAddress ip = NetUtil.createInetAddressFromIpAddressString(args.text(2));
        if (ip == null || Math.min(port, busPort) <= 0 || Math.max(port, busPort) > Character.MAX_VALUE) {
            throw new CommandException("ERR Invalid node address specified: " + args.text(2) + ":" + args.text(3));
        }
        node.orders().meet(NetUtil.toAddressString(ip), (int) port, (int) busPort);
    }

    private static long number(Arguments args, int index, String complaint) {
        return args.integer(index, complaint + args.text(index));
    }

    private static void forget(ClusterNode node, Call call) {
        if (node.orders().wasForgotten(call.args().text(2))) {
            return; // Another node has passed the word on.
        }
        Member member = Operands.member(node, call.args(), 2);
        require(!node.topology().isMe(member), "ERR I tried hard but I can't forget myself...");
        require(!member.equals(node.topology().myself().primary()), "ERR Can't forget my master!");
        node.orders().forget(member);
    }

    private static void replicate(ClusterNode node, Call call) {
        Member primary = Operands.member(node, call.args(), 2);
        Member me = node.topology().myself();
        require(!primary.equals(me), "ERR Can't replicate myself");
        require(!primary.isReplica(), "ERR I can only replicate a master, not a replica.");
        require(
                me.isReplica() || (me.slots().isEmpty() && new Databases(call.keys()).size() == 0),
                "ERR To set a master the node must be empty and without assigned slots.");
        node.orders().replicate(primary);
    }

    private static void failover(ClusterNode node, Call call) {
        Operands.requireWellFormed(call.args().count() <= 3, call);
        Arguments args = call.args();
        Failover how =
                args.is(2, "FORCE") ? Failover.FORCE : args.is(2, "TAKEOVER") ? Failover.TAKEOVER : Failover.PLANNED;
        require(
                args.count() == 2 || how != Failover.PLANNED,
                CommandException.syntax().text());
        Member me = node.topology().myself();
        require(me.isReplica(), "ERR You should send CLUSTER FAILOVER to a replica");
        require(me.primary() != null, "ERR I'm a replica but my master is unknown to me");
        Member primary = me.primaryOrSelf();
        require(
                how != Failover.PLANNED
                        || (primary.health() != Member.Health.FAILED && node.link(primary, false) != null),
                "ERR Master is down or failed, please use CLUSTER FAILOVER FORCE");
        node.orders().failOver(primary, how);
    }

    private static void setEpoch(ClusterNode node, Call call) {
        long epoch = call.args().integer(2);
        require(epoch >= 0 && epoch <= Integer.MAX_VALUE, "ERR Invalid config epoch specified: " + epoch);
        require(
                node.topology().members().size() == 1,
                "ERR The user can assign a config epoch only when the node does not know any other node.");
        require(node.topology().myself().epoch() == 0, "ERR Node config epoch is already non-zero");
        node.orders().setEpoch(epoch);
    }

    private void saveConfig(Call call) {
        cluster.order(call.workspace(), node -> {
            node.orders().save();
            cluster.file.catchUp();
        });
        call.reply().ok();
    }

    private void bumpEpoch(Call call) {
        cluster.order(call.workspace(), node -> {
            String outcome = node.orders().bumpEpoch() ? "BUMPED " : "STILL ";
            call.reply().status(outcome + node.topology().myself().epoch());
        });
    }

    private void reset(Call call) {
        Databases keys = new Databases(call.keys());
        cluster.order(call.workspace(), node -> {
            Operands.requireWellFormed(call.args().count() <= 3, call);
            boolean hard = call.args().is(2, "HARD");
            require(
                    call.args().count() == 2 || hard || call.args().is(2, "SOFT"),
                    CommandException.syntax().text());
            require(
                    node.topology().myself().isReplica() || keys.size() == 0,
                    "ERR CLUSTER RESET can't be called with master nodes containing keys");
            node.orders().reset(hard);
        });
        if (keys.size() > 0) {
            keys.flush(0);
            call.effects().instead("FLUSHALL").log();
        }
        call.reply().ok();
    }
}
