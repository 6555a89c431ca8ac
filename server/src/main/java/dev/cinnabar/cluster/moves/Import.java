package dev.cinnabar.cluster.moves;

import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Contact;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.persistence.aof.AppendOnly;
import dev.cinnabar.resp.CommandException;
import java.net.ProtocolException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's side of a move. It makes attempts until one succeeds or it is cancelled. The slots are hidden while an
 * attempt fills them, and emptied before it and after its failure. They become this node's only when they are whole.
 */
final class Import extends Move {
    private static final long RETRY_MILLIS = 1000;

    private static final long NOT_WHOLE = -1;

    private final Workspace home;
    private final AtomicBoolean awake = new AtomicBoolean();
    private @Nullable Intake intake;
    private long nextAttemptMillis;

    /** Where this node's log stood when the attempt had all the keys. */
    private long wholePosition;

    Import(Moves moves, String id, SlotSet slots, String sourceId, String targetId) {
        super(moves, id, slots, sourceId, targetId, State.CONNECTING);
        home = server.workspaces().getFirst();
    }

    @Override
    String operation() {
        return "import";
    }

    /** Has it take a step soon. Any thread may call it. */
    void wake() {
        if (awake.compareAndSet(false, true)) {
            server.roam(_ -> {
                awake.set(false);
                step(false);
            });
        }
    }

    @Override
    void tick(Workspace workspace) {
        if (intake != null) {
            announceAgainIfDue(State.CONNECTING);
        }
        step(true);
    }

    @Override
    void review(Workspace workspace, Standing standing) {
        if (standing.isReplica() || !slots.within(standing.ownSlots()).isEmpty()) {
            giveUp(workspace, "Cancelled, as this node's role or slots have changed");
        }
    }

    @Override
    boolean cancel(Workspace workspace) {
        giveUp(workspace, "Cancelled due to user request");
        return true;
    }

    private void step(boolean ticking) {
        if (!moves.isActive(this)) {
            return;
        }
        try {
            Intake present = intake;
            if (present == null) {
                attemptIfDue();
                return;
            } else if (ticking) {
                present.tick();
            }
            switch (present.step()) {
                case WHOLE -> takeOver(present);
                case MORE -> wake();
                case WAITING -> {}
            }
        } catch (ProtocolException | CommandException problem) {
            noteError(String.valueOf(problem.getMessage()));
            endAttempt(home);
            state = State.FAILED;
            nextAttemptMillis = now() + RETRY_MILLIS;
        }
    }

    private void attemptIfDue() {
        if (now() < nextAttemptMillis || server.pause().isActive()) {
            return;
        }
        retries += state == State.FAILED ? 1 : 0;
        state = State.CONNECTING;
        startMillis = now();
        Member source = moves.cluster.ask(node -> Moves.sourceOf(slots, node.topology()));
        sourceId = source.id();
        Contact contact = moves.cluster.ask(_ -> source.contact());
        // After a restart, only the file can tell that keys of these slots are another node's.
        moves.cluster.turn(node -> node.orders().save());
        moves.trimForeign(home, slots);
        moves.hide(home, slots);
        announce(State.CONNECTING);
        wholePosition = NOT_WHOLE;
        intake = new Intake(this, home, moves.cluster.addressOf(contact), moves.cluster.ask(ClusterNode::secret));
    }

    /** The source drops the keys when it hears the claim, so a power cut here must no longer be able to. */
    private boolean isOnDisk() {
        AppendOnly file = AppendOnly.of(server);
        if (file.isOn() && wholePosition == NOT_WHOLE) {
            wholePosition = server.writeLog().file().position();
            server.lifetime().startThread("cinnabar-import-sync", () -> {
                file.sync();
                wake();
            });
        }
        return !file.isOn() || file.syncedPosition() >= wholePosition;
    }

    private void takeOver(Intake whole) {
        if (!isOnDisk()) {
            return;
        }
        moves.cluster.order(home, node -> {
            Member source = Moves.sourceOf(slots, node.topology());
            if (!source.id().equals(sourceId)) {
                throw new CommandException("The slots have changed hands");
            } else if (node.mayBeReplaced(source)) {
                throw new CommandException("The source may be failing over");
            }
            node.orders().takeSlots(slots, source);
            moves.archive(this, State.COMPLETED);
        });
        whole.close();
        intake = null;
        moves.hide(home, SlotSet.NONE);
        announce(State.COMPLETED);
        log("completed");
    }

    private void giveUp(Workspace workspace, String cause) {
        noteError(cause);
        endAttempt(workspace);
        moves.archive(this, State.CANCELED);
    }

    private void endAttempt(Workspace workspace) {
        if (intake != null) {
            intake.close();
            intake = null;
            moves.dropUnfinished(workspace, slots);
            moves.hide(workspace, SlotSet.NONE);
            announce(State.FAILED);
        }
    }
}
