package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Repairs;
import dev.cinnabar.app.cluster.plan.Slots;
import dev.cinnabar.cluster.bus.SlotSet;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fix", description = "Finish interrupted moves, and give every slot one owner.")
final class Fix implements Job {
    @Mixin
    final Entrance entrance = new Entrance();

    @Option(names = Check.SEARCH, description = Check.SEARCH_SUMMARY)
    boolean searches;

    @Option(
            names = "--cluster-fix-with-unreachable-masters",
            description = "Take slots from primaries that do not answer, without their keys.")
    boolean abandonsAbsent;

    @Mixin
    final MoveOptions options = new MoveOptions();

    @Override
    public void run(Nodes nodes, Report report) {
        Layout layout = nodes.survey(entrance.address());
        report.warnOfAbsent(layout, nodes);
        for (Member node : layout.absent()) {
            require(
                    abandonsAbsent || !layout.isNeeded(node),
                    node + " may hold keys; bring it back, fail over to its replica, or give up its keys with"
                            + " --cluster-fix-with-unreachable-masters");
        }
        SlotSet slots = searches ? SlotSet.ALL : Repairs.troubled(layout);
        List<Repairs.Step> steps = Repairs.plan(layout, slots, nodes.countKeys(layout.primaries(), slots));
        KeyMover mover = new KeyMover(nodes, layout, options);
        report.say(steps.isEmpty() ? "No slot needs repair." : "Plan:");
        steps.forEach(step -> report.say("  " + step));
        if (!layout.uncovered().isEmpty()) {
            report.confirm();
        }
        for (int index = 0; index < steps.size(); index++) {
            report.terminal().showProgress(index, steps.size(), "steps");
            take(steps.get(index), layout, nodes, mover);
        }
        Layout repaired = nodes.await(
                "the cluster is sound", layout.members(), now -> now.problems().isEmpty());
        report.say("The cluster is sound:");
        report.draw(repaired.primaries(), _ -> "");
    }

    private static void take(Repairs.Step step, Layout layout, Nodes nodes, KeyMover mover) {
        switch (step.action()) {
            case RELEASE -> reassign(step, nodes, Nodes.setSlots(step.slots(), "NODE", step.other()));
            case CLAIM ->
                reassign(
                        step,
                        nodes,
                        List.of(
                                Slots.command(step.slots(), "CLUSTER", "ADDSLOTSRANGE"),
                                List.of("CLUSTER", "BUMPEPOCH")));
            case CLOSE -> mover.close(step.node(), step.slots());
            case FINISH -> {
                nodes.awaitServing(layout.primaries());
                mover.moveSlots(step.move(), _ -> {});
            }
            case RETURN_KEYS -> {
                nodes.awaitServing(layout.primaries());
                mover.returnKeys(step.move());
            }
        }
    }

    /** The node forgets the slots' owners first. In a transaction, gossip cannot bring those back in between. */
    private static void reassign(Repairs.Step step, Nodes nodes, List<List<?>> assignment) {
        SlotSet assigned = step.slots().within(nodes.view(step.node().address()).assigned());
        List<List<?>> commands = new ArrayList<>();
        commands.add(List.of("MULTI"));
        if (!assigned.isEmpty()) {
            commands.add(Slots.command(assigned, "CLUSTER", "DELSLOTSRANGE"));
        }
        commands.addAll(assignment);
        commands.add(List.of("EXEC"));
        Connection node = nodes.of(step.node());
        node.callAll(commands).getLast().items().forEach(reply -> node.accept("CLUSTER", reply));
    }
}
