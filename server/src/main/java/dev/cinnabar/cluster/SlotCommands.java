package dev.cinnabar.cluster;

import static dev.cinnabar.cluster.Operands.VARIES;
import static dev.cinnabar.cluster.Operands.changing;
import static dev.cinnabar.cluster.Operands.looking;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static dev.cinnabar.resp.CommandException.require;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.cluster.moves.Moves;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;

/** The subcommands of CLUSTER that assign slots and look into them. */
final class SlotCommands {
    private static final String RANGES = "(start-slot:int end-slot:int)...";

    private final Cluster cluster;
    private final Databases keys;
    private final Moves moves;

    private SlotCommands(Workspace workspace) {
        cluster = Cluster.of(workspace.server());
        keys = new Databases(workspace.keys());
        moves = Moves.of(workspace.server());
    }

    static void declare(Declarations all) {
        Family<SlotCommands> family = all.family("cluster", SlotCommands::new);
        assigning(family, "addslots", true, 1)
                .syntax("slot:int...")
                .summary("Gives this node slots that have no owner.");
        assigning(family, "addslotsrange", true, 2)
                .since("7.0.0")
                .syntax(RANGES)
                .summary("ADDSLOTS for ranges of slots.");
        assigning(family, "delslots", false, 1).syntax("slot:int...").summary("Makes this node forget who owns slots.");
        assigning(family, "delslotsrange", false, 2)
                .since("7.0.0")
                .syntax(RANGES)
                .summary("DELSLOTS for ranges of slots.");
        changing(family.add("cluster|flushslots", 2, SlotCommands::flushSlots))
                .summary("Has this node give up all its slots.");
        changing(family.add("cluster|setslot", -4, SlotCommands::setSlot))
                .syntax("slot:int <IMPORTING importing | MIGRATING migrating | NODE node | STABLE>")
                .summary("Starts, ends or abandons the move of a slot.");
        looking(family.add("cluster|keyslot", 3, SlotCommands::keySlot))
                .syntax("name")
                .summary("Returns the slot of a key.");
        inSlot(family.add("cluster|countkeysinslot", 3, SlotCommands::countKeys))
                .syntax("slot:int")
                .summary("Counts this node's keys in a slot.");
        inSlot(family.add("cluster|getkeysinslot", 4, SlotCommands::listKeys))
                .tips(VARIES)
                .syntax("slot:int count:int")
                .summary("Returns some of this node's keys in a slot.");
    }

    private static Declaration assigning(Family<SlotCommands> family, String name, boolean adding, int wordsEach) {
        return changing(
                family.add("cluster|" + name, -2 - wordsEach, (self, call) -> self.assign(call, adding, wordsEach)));
    }

    private static Declaration inSlot(Declaration command) {
        return command.flags(STALE).roaming().since("3.0.0");
    }

    private void assign(Call call, boolean adding, int wordsEach) {
        cluster.order(call.workspace(), node -> {
            SlotSet slots = parseSlots(call.args(), wordsEach, node.topology(), adding);
            if (adding) {
                require(!node.topology().myself().isReplica(), "ERR A replica cannot have slots");
                node.orders().addSlots(slots);
            } else {
                node.orders().deleteSlots(slots);
            }
        });
        call.reply().ok();
    }

    private static SlotSet parseSlots(Arguments args, int wordsEach, Topology topology, boolean mustBeFree) {
        if (args.count() % wordsEach != 0) {
            throw CommandException.wrongArity("cluster|" + args.text(1).toLowerCase(Locale.ROOT));
        }
        BitSet slots = new BitSet();
        for (int index = 2; index < args.count(); index += wordsEach) {
            int first = Operands.slot(args, index);
            int last = Operands.slot(args, index + wordsEach - 1);
            require(first <= last, "ERR start slot number " + first + " is greater than end slot number " + last);
            for (int slot = first; slot <= last; slot++) {
                if ((topology.owner(slot) == null) != mustBeFree) {
                    throw new CommandException(
                            "ERR Slot " + slot + " is already " + (mustBeFree ? "busy" : "unassigned"));
                } else if (slots.get(slot)) {
                    throw new CommandException("ERR Slot " + slot + " specified multiple times");
                }
                slots.set(slot);
            }
        }
        return SlotSet.of(slots);
    }

    private void flushSlots(Call call) {
        cluster.order(call.workspace(), node -> {
            require(keys.size() == 0, "ERR DB must be empty to perform CLUSTER FLUSHSLOTS.");
            node.orders().deleteSlots(node.topology().myself().slots());
        });
        call.reply().ok();
    }

    private void setSlot(Call call) {
        cluster.turn(SlotCommands::requirePrimary); // This error comes before that of a bad slot.
        int slot = Operands.slot(call.args(), 2);
        cluster.orderAbout(slot, call.workspace(), node -> setSlot(node, slot, call.args()));
        call.reply().ok();
    }

    private void setSlot(ClusterNode node, int slot, Arguments args) {
        Topology topology = node.topology();
        requirePrimary(node);
        require(
                !moves.isMoving(slot),
                "ERR Slot " + slot
                        + " is currently in an active atomic slot migration. CLUSTER SETSLOT cannot be used at this time. To perform a legacy slot migration instead, first cancel the ongoing task with CLUSTER MIGRATION CANCEL");
        boolean mine = topology.isMe(topology.owner(slot));
        if (args.count() == 4 && args.is(3, "STABLE")) {
            node.orders().stabilise(slot);
        } else if (args.count() == 5 && args.is(3, "MIGRATING")) {
            require(mine, "ERR I'm not the owner of hash slot " + slot);
            node.orders().migrate(slot, primary(node, args, "ERR I don't know about node "));
        } else if (args.count() == 5 && args.is(3, "IMPORTING")) {
            require(!mine, "ERR I'm already the owner of hash slot " + slot);
            node.orders().importFrom(slot, primary(node, args, "ERR I don't know about node "));
        } else if (args.count() == 5 && args.is(3, "NODE")) {
            Member owner = primary(node, args, "ERR Unknown node ");
            require(
                    !mine || topology.isMe(owner) || keys.sizeOfSlot(slot) == 0,
                    "ERR Can't assign hashslot " + slot
                            + " to a different node while I still hold keys for this hash slot.");
            node.orders().setOwner(slot, owner);
        } else {
            throw new CommandException("ERR Invalid CLUSTER SETSLOT action or number of arguments. Try CLUSTER HELP");
        }
    }

    private static void requirePrimary(ClusterNode node) {
        require(!node.topology().myself().isReplica(), "ERR Please use SETSLOT only with masters.");
    }

    private static Member primary(ClusterNode node, Arguments args, String ifUnknown) {
        Member member = Operands.member(node, args, 4, ifUnknown);
        require(!member.isReplica(), "ERR Target node is not a master");
        return member;
    }

    private void keySlot(Call call) {
        cluster.requireEnabled();
        call.reply().integer(HashSlots.of(call.args().get(2)));
    }

    private void countKeys(Call call) {
        cluster.requireEnabled();
        long slot = call.args().integer(2);
        require(slot >= 0 && slot < SlotSet.SLOTS, "ERR Invalid slot");
        call.reply().integer(keys.sizeOfSlot((int) slot));
    }

    private void listKeys(Call call) {
        cluster.requireEnabled();
        long slot = call.args().integer(2);
        long most = call.args().integer(3);
        require(slot >= 0 && slot < SlotSet.SLOTS && most >= 0, "ERR Invalid slot or number of keys");
        List<Slice> names = keys.keysOfSlot((int) slot, most);
        call.reply().array(names.size());
        names.forEach(call.reply()::bulk);
    }
}
