package dev.cinnabar.cluster.moves;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.InternalLogin;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.Set;

/** CLUSTER SYNCSLOTS: what the receiver of a move says to its source, and a primary to its replicas. */
final class PeerCommands {
    private static final int TASK_FIELDS = 6;

    /** The node that a connection says it comes from. */
    private record Caller(String id) implements Client.State {
        @Override
        public void release(Workspace workspace) {}
    }

    private final Moves moves;
    private final InternalLogin login;

    PeerCommands(Workspace workspace) {
        moves = Moves.of(workspace.server());
        login = InternalLogin.of(workspace.server());
    }

    void syncSlots(Call call) {
        moves.cluster.requireEnabled();
        Arguments args = call.args();
        if (!call.client().isReplaying() && !(login.isInternal(call.client()) && call.mayWait())) {
            throw new CommandException("ERR CLUSTER SYNCSLOTS subcommands are only allowed for internal clients");
        } else if (args.is(2, "CONF") && args.count() % 2 == 1) {
            configure(call);
        } else if (call.client().isReplaying()) {
            call.reply().ok();
        } else if (args.is(2, "SYNC") && args.count() >= 6 && args.count() % 2 == 0) {
            startExport(call);
        } else if (args.is(2, "RDBCHANNEL") && args.count() == 4) {
            sendSnapshot(call);
        } else if ((args.is(2, "ACK") && args.count() == 5) || (args.is(2, "FAIL") && args.count() == 4)) {
            hearProgress(call);
        } else {
            throw CommandException.syntax();
        }
    }

    /** Other options are hints, which may be ignored. */
    private void configure(Call call) {
        Arguments args = call.args();
        for (int index = 3; index < args.count(); index += 2) {
            String value = args.get(index + 1).toString();
            if (args.is(index, "NODE-ID")) {
                call.client().attach(Caller.class, new Caller(value));
            } else if (args.is(index, "ASM-TASK") && moves.server.store().isReplica()) {
                inherit(call.workspace(), value.split(":", -1));
            }
        }
        call.reply().ok();
    }

    /** The fields are those of {@link Move#announce}. A completed export counts on, as the bus may not have told of it yet. */
    private void inherit(Workspace workspace, String[] task) {
        if (task.length < TASK_FIELDS
                || Set.of("failed", "canceled").contains(task[4])
                || (task[4].equals("completed") && task[3].equals("import"))) {
            moves.inherit(workspace, Moves.Inherited.NONE);
        } else {
            moves.inherit(workspace, new Moves.Inherited(SlotRanges.parse(task[5]), task[3].equals("import"), task[2]));
        }
    }

    private void startExport(Call call) {
        String id = call.args().text(3, 64);
        SlotSet slots = SlotRanges.parse(call.args(), 4);
        Caller caller = call.client().state(Caller.class);
        String targetId = caller == null ? "" : caller.id;
        String ownId = moves.cluster.ask(node -> {
            Topology topology = node.topology();
            Member target = topology.find(targetId);
            if (!topology.isMe(Moves.ownerOf(slots, topology))) {
                throw new CommandException("ERR This node is not the owner of the slots");
            } else if (target == null || target.isReplica() || topology.isMe(target)) {
                throw new CommandException("ERR The destination is not known here as another master");
            }
            node.orders().offer(slots, target);
            return topology.myself().id();
        });
        if (moves.active() != null) {
            throw new CommandException("ERR Another ASM task is already in progress");
        }
        Export move = new Export(moves, id, slots, ownId, targetId, new Outlet(call));
        moves.start(move);
        move.begin();
    }

    private void sendSnapshot(Call call) {
        if (!(moves.active() instanceof Export move
                && move.id.equals(call.args().text(3))
                && move.state == Move.State.WAIT_RDBCHANNEL)) {
            throw new CommandException("ERR No slot migration task waits for this channel");
        }
        move.sendSnapshot(new Outlet(call));
    }

    /** There is no reply, since the other direction carries the stream. */
    private void hearProgress(Call call) {
        Arguments args = call.args();
        if (moves.active() instanceof Export move
                && move.isMain(call.client())
                && move.state != Move.State.STREAM_EOF) {
            if (args.is(2, "FAIL")) {
                move.fail(call.workspace(), "The destination reports: " + args.text(3, 256));
            } else if (args.is(3, "WAIT-STREAM-EOF")) {
                move.acknowledged(call.workspace(), Math.max(0, Integers.parse(args.get(4))));
            }
        }
    }
}
