package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.cluster.plan.Balance;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Move;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "reshard", description = "Move slots to one primary. It asks for what the options leave out.")
final class Reshard implements Job {
    @Mixin
    final Entrance entrance = new Entrance();

    @Option(names = "--cluster-from", paramLabel = "<node,...>", description = "The sources, or 'all'.")
    @Nullable
    String from;

    @Option(names = "--cluster-to", paramLabel = "<node>", description = "The target.")
    @Nullable
    String to;

    @Option(names = "--cluster-slots", paramLabel = "<count>", description = "How many slots to move.")
    @Nullable
    Integer count;

    @Mixin
    final Relocation relocation = new Relocation();

    @Override
    public void run(Nodes nodes, Report report) {
        Layout layout = nodes.surveySound(entrance.address());
        if (count == null || to == null || from == null) {
            report.draw(layout.primaries(), primary -> ", id " + primary.id());
        }
        int slots = count != null ? count : askCount(report);
        Member target = layout.findPrimary(to != null ? to : report.terminal().ask("To which node?", "--cluster-to"));
        List<String> names = from != null ? List.of(from.split(",", -1)) : askSources(report);
        List<Member> sources = names.contains("all")
                ? layout.primaries().stream().filter(node -> !node.is(target)).toList()
                : names.stream().map(layout::findPrimary).distinct().toList();
        List<Move> moves = Balance.reshard(sources, target, slots);
        report.showPlan(layout, moves);
        report.confirm();
        relocation.carryOut(moves, layout, nodes, report);
    }

    private static int askCount(Report report) {
        String answer = report.terminal().ask("How many slots?", "--cluster-slots");
        require(answer.matches("\\d{1,9}"), "'" + answer + "' is not a number of slots");
        return Integer.parseInt(answer);
    }

    private static List<String> askSources(Report report) {
        List<String> names = new ArrayList<>();
        while (!names.contains("all")) {
            String name = report.terminal().ask("From which node ('all', or 'done' after the last)?", "--cluster-from");
            if (name.equals("done")) {
                break;
            }
            names.add(name);
        }
        return names;
    }
}
