package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Repairs;
import dev.cinnabar.app.cluster.plan.Slots;
import dev.cinnabar.cluster.bus.SlotSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "List the nodes, and fail unless every slot has one agreed owner.")
final class Check implements Job {
    static final String SEARCH = "--cluster-search-multiple-owners";
    static final String SEARCH_SUMMARY = "Also look for keys on nodes that do not own their slot.";

    @Mixin
    final Entrance entrance = new Entrance();

    @Option(names = SEARCH, description = SEARCH_SUMMARY)
    boolean searches;

    @Override
    public void run(Nodes nodes, Report report) {
        Layout layout = nodes.survey(entrance.address());
        report.draw(layout.primaries(), primary -> describe(primary, layout));
        report.warnOfAbsent(layout, nodes);
        List<String> problems = new ArrayList<>(layout.problems());
        for (Member primary : layout.primaries()) {
            for (Reply task : new AtomicMover(nodes).unfinishedTasks(primary)) {
                report.say("Note: %s is in an atomic move of slots %s: %s %s"
                        .formatted(
                                primary,
                                task.field("slots").text(),
                                task.field("state").text(),
                                task.field("last_error").text()));
            }
        }
        if (searches) {
            Repairs.KeyCounts keys = nodes.countKeys(layout.primaries(), SlotSet.ALL);
            layout.primaries().forEach(primary -> problems.addAll(strayKeys(primary, keys)));
        }
        problems.forEach(problem -> report.say("Problem: " + problem + "."));
        require(
                problems.isEmpty(),
                "found " + Report.count(problems.size(), "problem") + "; try 'cinnabar cluster fix'");
        report.say("All " + SlotSet.SLOTS + " slots are served, and the nodes agree.");
    }

    private static String describe(Member primary, Layout layout) {
        StringBuilder text = new StringBuilder("\n      id " + primary.id() + ", " + Slots.describe(primary.slots()));
        layout.replicasOf(primary)
                .forEach(replica -> text.append("\n      replica " + replica + ", id " + replica.id()));
        return text.toString();
    }

    private static List<String> strayKeys(Member primary, Repairs.KeyCounts keys) {
        BitSet strays = new BitSet();
        SlotSet.ALL.minus(primary.slots()).forEach(slot -> strays.set(slot, keys.of(primary, slot) > 0));
        return strays.isEmpty()
                ? List.of()
                : List.of(primary + " holds keys in " + Slots.describe(SlotSet.of(strays)) + ", which it does not own");
    }
}
