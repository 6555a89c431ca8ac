package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.cluster.plan.Allocation;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Shard;
import dev.cinnabar.app.cluster.plan.Slots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "create", description = "Form a cluster from empty nodes.")
final class Create implements Job {
    @Parameters(arity = "1..*", paramLabel = Entrance.LABEL, description = "The nodes.")
    List<String> addresses = List.of();

    @Option(
            names = "--cluster-replicas",
            paramLabel = "<count>",
            description = "The replicas of each primary (default 0).")
    int replicasEach;

    @Override
    public void run(Nodes nodes, Report report) {
        List<Member> members =
                addresses.stream().map(Address::parse).map(nodes::newcomer).toList();
        require(members.stream().map(Member::id).distinct().count() == members.size(), "a node is named twice");
        List<Shard> shards = Allocation.plan(members, replicasEach);
        report.say("Plan:");
        draw(shards, report);
        if (shards.stream().anyMatch(Shard::sharesHost)) {
            report.say("Warning: a replica is on the same host as its primary.");
        }
        report.confirm();
        form(shards, nodes);
        report.say("The cluster is up.");
    }

    static void draw(List<Shard> shards, Report report) {
        Map<Member, String> remarks = new HashMap<>();
        for (Shard shard : shards) {
            shard.replicas().forEach(replica -> remarks.merge(shard.primary(), ", replica " + replica, String::concat));
        }
        report.draw(shards.stream().map(Shard::primary).toList(), primary -> remarks.getOrDefault(primary, ""));
    }

    /** Returns once every node serves. */
    static void form(List<Shard> shards, Nodes nodes) {
        List<Member> members = new ArrayList<>();
        for (Shard shard : shards) {
            nodes.of(shard.primary())
                    .call(Slots.command(shard.primary().slots(), "CLUSTER", "ADDSLOTSRANGE")
                            .toArray());
            members.add(shard.primary());
            members.addAll(shard.replicas());
        }
        for (int index = 0; index < members.size(); index++) {
            // Distinct epochs only save time. A node that has one from an earlier cluster refuses, and keeps it.
            nodes.of(members.get(index)).attempt("CLUSTER", "SET-CONFIG-EPOCH", index + 1);
            nodes.introduce(members.get(index), members.subList(0, index));
        }
        nodes.awaitAgreement(members);
        for (Shard shard : shards) {
            shard.replicas()
                    .forEach(replica -> nodes.of(replica)
                            .call("CLUSTER", "REPLICATE", shard.primary().id()));
        }
        nodes.awaitAgreement(members);
        nodes.awaitServing(members);
    }
}
