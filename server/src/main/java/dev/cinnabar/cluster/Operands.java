package dev.cinnabar.cluster;

import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** What the subcommands of CLUSTER have in common. */
final class Operands {
    static final String VARIES = "nondeterministic_output";

    private Operands() {}

    static Declaration changing(Declaration command) {
        return command.flags(CommandFlag.ADMIN, CommandFlag.STALE, CommandFlag.NO_ASYNC_LOADING)
                .roaming()
                .since("3.0.0");
    }

    static Declaration looking(Declaration command) {
        return command.flags(CommandFlag.LOADING, CommandFlag.STALE).since("3.0.0");
    }

    static Member member(ClusterNode node, Arguments args, int index) {
        return member(node, args, index, "ERR Unknown node ");
    }

    static Member member(ClusterNode node, Arguments args, int index, String complaint) {
        Member member = node.topology().find(args.get(index).toString());
        if (member == null) {
            throw new CommandException(complaint + args.text(index));
        }
        return member;
    }

    static int slot(Arguments args, int index) {
        return (int) args.integer(index, 0, SlotSet.SLOTS - 1, "ERR Invalid or out of range slot");
    }

    static void requireWellFormed(boolean holds, Call call) {
        if (!holds) {
            throw CommandException.badSubcommand(call.args(), "CLUSTER");
        }
    }
}
