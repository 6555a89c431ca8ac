package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.cluster.plan.Allocation;
import dev.cinnabar.app.cluster.plan.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "local", description = "Run a cluster on this machine until Ctrl-C, which discards its data.")
final class Local implements Job {
    private static final int MOST_NODES = 100;

    @Option(names = "--port", description = "The first node's port (default 7000; 0 for any free ones).")
    int port = 7000;

    @Option(names = "--primaries", paramLabel = "<count>", description = "The primaries (default 3).")
    int primaries = 3;

    @Option(names = "--cluster-replicas", paramLabel = "<count>", description = "The replicas of each (default 1).")
    int replicasEach = 1;

    private final Supplier<List<String>> serverCommand;

    Local(Supplier<List<String>> serverCommand) {
        this.serverCommand = serverCommand;
    }

    @Override
    public void run(Nodes nodes, Report report) {
        int count = Math.clamp(primaries * (replicasEach + 1L), 0, Integer.MAX_VALUE);
        require(count <= MOST_NODES, "a local cluster has at most " + MOST_NODES + " nodes");
        Allocation.countPrimaries(count, replicasEach);
        try (LocalNodes local = new LocalNodes()) {
            Runtime.getRuntime().addShutdownHook(new Thread(local::close));
            report.say("Starting " + count + " nodes in " + local.directory());
            List<LocalNodes.Node> started = new ArrayList<>();
            for (int index = 0; index < count; index++) {
                started.add(local.start(serverCommand.get(), port == 0 ? 0 : port + index));
            }
            started.forEach(LocalNodes::awaitReady);
            started.forEach(node -> report.say(
                    "  " + node.address() + " is process " + node.process().pid()));
            List<Shard> shards = Allocation.plan(
                    started.stream().map(node -> nodes.newcomer(node.address())).toList(), replicasEach);
            Create.form(shards, nodes);
            Create.draw(shards, report);
            report.say("The cluster is up. Try: cinnabar cli -c -p "
                    + started.getFirst().address().port());
            report.say("Ctrl-C stops it and discards its data.");
            started.forEach(node -> node.process().onExit().join());
        }
    }
}
