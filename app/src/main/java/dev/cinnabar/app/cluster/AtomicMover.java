package dev.cinnabar.app.cluster;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Move;
import dev.cinnabar.app.cluster.plan.Slots;
import dev.cinnabar.cluster.bus.SlotSet;
import java.time.Duration;
import java.util.List;
import java.util.function.IntConsumer;

/** Moves whole slots with CLUSTER MIGRATION. The nodes do the work, and finish a task even if the tool is stopped. */
final class AtomicMover {
    /** A task tells nothing of its progress, and holds its keys twice until it ends, so a large move is several. */
    private static final long TASK_KEYS = 500_000;

    private final Nodes nodes;

    AtomicMover(Nodes nodes) {
        this.nodes = nodes;
    }

    boolean worksOn(Member node) {
        return allTasks(node) instanceof Reply.Array;
    }

    /** Those in which it is the source or the target. */
    List<Reply> unfinishedTasks(Member node) {
        return allTasks(node) instanceof Reply.Array tasks
                ? tasks.items().stream().filter(task -> !isOver(task)).toList()
                : List.of();
    }

    /** Reports the slots of each task. A task that fails retries by itself, and is cancelled once patience has run out. */
    void moveSlots(Move move, Duration patience, IntConsumer moved) {
        long owned = nodes.view(move.source().address()).self().slots().size();
        long slotsEach = owned * TASK_KEYS / Math.max(nodes.countKeys(move.source()), 1);
        for (Move task : move.split(Math.clamp(slotsEach, 1, SlotSet.SLOTS))) {
            run(task, patience);
            moved.accept(task.slots().size());
        }
    }

    /** A source keeps a task that failed, until the next replaces it. Only a target retries. */
    private static boolean isOver(Reply task) {
        return switch (task.field("state").text()) {
            case "completed", "canceled" -> true;
            case "failed" -> task.field("operation").text().equals("migrate");
            default -> false;
        };
    }

    private void run(Move move, Duration patience) {
        Connection target = nodes.of(move.target());
        String id = target.call(Slots.command(move.slots(), "CLUSTER", "MIGRATION", "IMPORT")
                        .toArray())
                .text();
        long start = System.nanoTime();
        Reply task = status(target, id);
        for (; !isOver(task); task = status(target, id)) {
            if (task.field("state").text().equals("failed") && System.nanoTime() - start > patience.toNanos()) {
                target.call("CLUSTER", "MIGRATION", "CANCEL", "ID", id);
                throw new ToolException("gave up moving " + move + ": "
                        + task.field("last_error").text());
            }
            Nodes.pause();
        }
        ToolException.require(
                task.field("state").text().equals("completed"),
                "the move of " + move + " was cancelled: "
                        + task.field("last_error").text());
        Nodes.await(
                move.source() + " has let go",
                () -> unfinishedTasks(move.source()).isEmpty());
    }

    private static Reply status(Connection target, String id) {
        List<Reply> tasks =
                target.call("CLUSTER", "MIGRATION", "STATUS", "ID", id).items();
        ToolException.require(!tasks.isEmpty(), target.address() + " has forgotten the move");
        return tasks.getFirst();
    }

    private Reply allTasks(Member node) {
        return nodes.of(node).attempt("CLUSTER", "MIGRATION", "STATUS", "ALL");
    }
}
