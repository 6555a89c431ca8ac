package dev.cinnabar.app.cluster;

import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "info", description = "Show each primary's slots, keys and replicas.")
final class Info implements Job {
    @Mixin
    final Entrance entrance = new Entrance();

    @Override
    public void run(Nodes nodes, Report report) {
        Layout layout = nodes.survey(entrance.address());
        Map<Member, Long> keys = new HashMap<>();
        layout.primaries().forEach(primary -> keys.put(primary, nodes.countKeys(primary)));
        report.draw(
                layout.primaries(),
                primary -> ", " + Report.count(keys.getOrDefault(primary, 0L), "key") + ", "
                        + Report.count(layout.replicasOf(primary).size(), "replica"));
        report.warnOfAbsent(layout, nodes);
        report.say(
                Report.count(keys.values().stream().mapToLong(Long::longValue).sum(), "key") + " in all.");
    }
}
