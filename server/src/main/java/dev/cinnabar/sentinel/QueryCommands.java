package dev.cinnabar.sentinel;

import static dev.cinnabar.sentinel.SentinelCatalog.add;
import static dev.cinnabar.sentinel.SentinelCatalog.group;
import static dev.cinnabar.sentinel.SentinelCatalog.word;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Family;
import dev.cinnabar.net.Address;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The subcommands of SENTINEL that change nothing. */
final class QueryCommands {
    private QueryCommands() {}

    static void declare(Family<Sentinel> family) {
        add(family, "get-master-addr-by-name", 3, QueryCommands::address)
                .syntax("master-name")
                .summary("Returns the host and the port of a group's primary.");
        add(
                        family,
                        "masters",
                        2,
                        (sentinel, call) -> list(
                                call,
                                sentinel.groups().stream().map(Group::primary).toList()))
                .summary("Describes the primary of each group.");
        add(
                        family,
                        "master",
                        3,
                        (sentinel, call) ->
                                describe(call.reply(), group(sentinel, call).primary()))
                .syntax("master-name")
                .summary("Describes a group's primary.");
        add(family, "replicas", 3, QueryCommands::replicas)
                .since("5.0.0")
                .syntax("master-name")
                .summary("Describes a group's replicas, but for those with replica-announced off.");
        add(family, "slaves", 3, QueryCommands::replicas)
                .since("2.8.0")
                .syntax("master-name")
                .summary("The old name of SENTINEL REPLICAS.");
        add(family, "sentinels", 3, (sentinel, call) -> list(call, group(sentinel, call).peers))
                .syntax("master-name")
                .summary("Describes a group's other sentinels.");
        add(family, "ckquorum", 3, QueryCommands::checkQuorum)
                .syntax("master-name")
                .summary("Tells whether enough sentinels are up for a failover.");
        add(family, "info-cache", -3, QueryCommands::infoCache)
                .since("3.2.0")
                .syntax("nodename...")
                .summary("Returns the last INFO of each server of these groups, and its age.");
        add(family, "myid", 2, (sentinel, call) -> call.reply().bulk(sentinel.id))
                .since("6.2.0")
                .summary("Returns this sentinel's id.");
        add(family, "pending-scripts", 2, QueryCommands::pendingScripts).summary("Lists the scripts that run or wait.");
    }

    private static void address(Sentinel sentinel, Call call) {
        Group group = sentinel.group(word(call, 2));
        if (group == null) {
            call.reply().nilArray();
            return;
        }
        Address address = group.announced().address;
        call.reply().array(2);
        call.reply().bulk(sentinel.names.shown(address));
        call.reply().bulk(address.port());
    }

    private static void replicas(Sentinel sentinel, Call call) {
        list(
                call,
                group(sentinel, call).replicas.stream()
                        .filter(replica -> replica.report.announced())
                        .toList());
    }

    private static void list(Call call, List<? extends Instance> instances) {
        call.reply().array(instances.size());
        instances.forEach(instance -> describe(call.reply(), instance));
    }

    private static void describe(ReplyWriter reply, Instance instance) {
        Map<String, Object> fields = Descriptions.of(instance);
        reply.map(fields.size());
        fields.forEach((name, value) -> field(reply, name, value));
    }

    static void field(ReplyWriter reply, String name, Object value) {
        reply.bulk(name);
        reply.bulk(value.toString());
    }

    private static void checkQuorum(Sentinel sentinel, Call call) {
        Group group = group(sentinel, call);
        long usable = 1 + group.peers.stream().filter(peer -> !peer.isDown()).count();
        List<String> lacks = new ArrayList<>();
        if (usable < group.quorum()) {
            lacks.add("Not enough available Sentinels to reach the specified quorum for this master");
        }
        if (usable < group.ballot.majority()) {
            lacks.add("Not enough available Sentinels to reach the majority and authorize a failover");
        }
        if (!lacks.isEmpty()) {
            throw new CommandException("NOQUORUM " + usable + " usable Sentinels. " + String.join(". ", lacks));
        }
        call.reply().status("OK " + usable + " usable Sentinels. Quorum and failover authorization can be reached");
    }

    private static void infoCache(Sentinel sentinel, Call call) {
        List<Group> groups = IntStream.range(2, call.args().count())
                .mapToObj(index -> sentinel.group(word(call, index)))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        ReplyWriter reply = call.reply();
        reply.array(2L * groups.size());
        for (Group group : groups) {
            reply.bulk(group.name);
            reply.array(group.members().size());
            for (Member member : group.members()) {
                reply.array(2);
                reply.integer(sentinel.clock.age(member.reportedAt));
                if (member.info.isEmpty()) {
                    reply.nil();
                } else {
                    reply.bulk(member.info);
                }
            }
        }
    }

    private static void pendingScripts(Sentinel sentinel, Call call) {
        ReplyWriter reply = call.reply();
        reply.array(sentinel.scripts.jobs.size());
        for (Scripts.Job job : sentinel.scripts.jobs) {
            long since = sentinel.clock.since(job.startAt);
            reply.map(5);
            reply.bulk("argv");
            reply.array(job.command.size());
            job.command.forEach(reply::bulk);
            field(reply, "flags", job.child == null ? "scheduled" : "running");
            field(reply, "pid", job.child == null ? 0 : job.child.pid());
            field(reply, job.child == null ? "run-delay" : "run-time", job.child == null ? Math.max(0, -since) : since);
            field(reply, "retry-num", job.attempts);
        }
    }
}
