package dev.cinnabar.cluster.moves;

import dev.cinnabar.bytes.RandomIds;
import dev.cinnabar.cluster.Cluster;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.DebugSubcommand;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Predicate;

/** The commands with which an operator moves whole slots. */
public final class MoveCommands {

    private final Moves moves;
    private final Cluster cluster;

    private MoveCommands(Workspace workspace) {
        moves = Moves.of(workspace.server());
        cluster = moves.cluster;
    }

    public static void declare(Declarations all) {
        administrative(all.family("cluster", MoveCommands::new).add("cluster|migration", -4, MoveCommands::migration))
                .syntax(
                        "<IMPORT (start-slot:int end-slot:int)... | CANCEL <ID task-id | ALL> | STATUS <ID task-id | ALL>>")
                .summary("Moves whole slots to this node atomically, or follows or cancels such a move.");
        administrative(all.family("cluster", PeerCommands::new).add("cluster|syncslots", -3, PeerCommands::syncSlots))
                .tips("nondeterministic_output")
                .syntax("message...")
                .summary("What two nodes say to each other during a move. It is not for clients.");
        all.family("server", MoveCommands::new, Category.KEYSPACE, Category.DANGEROUS)
                .add("trimslots", -5, MoveCommands::trim)
                .flags(CommandFlag.WRITE)
                .roaming()
                .since("8.4.0")
                .syntax("RANGES numranges:int (startslot:int endslot:int)...")
                .summary("Deletes the keys of slots that this node does not serve.");
        all.debug(new DebugSubcommand(
                "SLOT-HANDOVER",
                3,
                3,
                "<YES | NO>",
                "With NO, this node sends slots that are asked for, but keeps them.",
                call -> {
                    Moves.of(call.server()).handsOver = call.args().is(2, "YES");
                    call.reply().ok();
                }));
    }

    private static Declaration administrative(Declaration command) {
        return command.flags(CommandFlag.ADMIN, CommandFlag.STALE, CommandFlag.NO_ASYNC_LOADING)
                .roaming()
                .since("8.4.0");
    }

    private void migration(Call call) {
        cluster.requireEnabled();
        Arguments args = call.args();
        if (args.is(2, "IMPORT")) {
            startImport(call);
        } else if (args.is(2, "STATUS")) {
            List<Move> chosen = moves.all().stream().filter(choice(args)).toList();
            chosen = args.is(3, "ID") && !chosen.isEmpty() ? chosen.subList(0, 1) : chosen;
            call.reply().array(chosen.size());
            chosen.forEach(move -> move.describe(call.reply()));
        } else if (args.is(2, "CANCEL")) {
            Predicate<Move> chosen = choice(args);
            Move move = moves.active();
            call.reply().flag(move != null && chosen.test(move) && move.cancel(call.workspace()));
        } else {
            throw new CommandException("ERR unknown argument");
        }
    }

    private static Predicate<Move> choice(Arguments args) {
        boolean all = args.is(3, "ALL");
        if (!all && !args.is(3, "ID")) {
            throw new CommandException("ERR unknown argument");
        } else if (args.count() != (all ? 4 : 5)) {
            throw CommandException.wrongArity("cluster|migration");
        }
        return move -> all || move.id.equals(args.text(4));
    }

    private void startImport(Call call) {
        if (call.args().count() % 2 == 0) {
            throw CommandException.wrongArity("cluster|migration");
        }
        SlotSet slots = SlotRanges.parse(call.args(), 3);
        Import move = cluster.ask(node -> new Import(
                moves,
                RandomIds.next(new SecureRandom()),
                slots,
                Moves.sourceOf(slots, node.topology()).id(),
                node.topology().myself().id()));
        Move other = moves.active();
        if (other instanceof Import && !other.slots.within(slots).isEmpty()) {
            throw new CommandException("ERR overlapping import exists for slot range: " + SlotRanges.format(slots));
        } else if (other != null) {
            throw new CommandException("ERR another ASM task is already in progress");
        }
        moves.start(move);
        move.wake();
        call.reply().bulk(move.id);
    }

    private void trim(Call call) {
        cluster.requireEnabled();
        Arguments args = call.args();
        if (!args.is(1, "RANGES")) {
            throw new CommandException("ERR missing ranges argument");
        } else if (args.integer(2) != (args.count() - 3) / 2 || args.count() % 2 == 0) {
            throw new CommandException("ERR invalid number of ranges");
        }
        SlotSet slots = SlotRanges.parse(args, 3);
        if (!call.client().isReplaying()) {
            requireUnused(slots);
        }
        call.keys()
                .countChanges(
                        new Databases(call.keys()).emptySlots(slots.bits()).cardinality());
        call.reply().ok();
    }

    private void requireUnused(SlotSet slots) {
        SlotSet served =
                cluster.ask(node -> node.topology().myself().primaryOrSelf().slots());
        slots.forEach(slot -> {
            if (served.contains(slot)) {
                throw new CommandException("ERR the slot " + slot + " is served by this node");
            } else if (moves.isMoving(slot)) {
                throw new CommandException("ERR the slot " + slot + " is being imported");
            }
        });
    }
}
