package dev.cinnabar.cluster;

import static dev.cinnabar.resp.CommandException.require;

import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Link;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.Member.Health;
import dev.cinnabar.cluster.bus.NodesFile;
import dev.cinnabar.cluster.bus.PacketType;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.cluster.moves.Moves;
import dev.cinnabar.commands.Call;
import dev.cinnabar.replication.Replication;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Describes the cluster to one client, in one turn. */
final class View {
    private final ClusterNode node;
    private final Topology topology;
    private final Call call;
    private final ReplyWriter reply;
    private final Endpoints endpoints;

    View(ClusterNode node, Call call) {
        this.node = node;
        this.call = call;
        node.adoptOptions();
        topology = node.topology();
        reply = call.reply();
        endpoints = new Endpoints(call.server().config(), call.client());
    }

    void myId() {
        reply.bulk(topology.myself().id());
    }

    void myShardId() {
        reply.bulk(topology.myself().shardId());
    }

    void info(Moves moves) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("cluster_state", node.isUp() ? "ok" : "fail");
        fields.put("cluster_slots_assigned", topology.assignedSlots());
        fields.put("cluster_slots_ok", slotsOfOwners(Health.WELL));
        fields.put("cluster_slots_pfail", slotsOfOwners(Health.SUSPECTED));
        fields.put("cluster_slots_fail", slotsOfOwners(Health.FAILED));
        fields.put("cluster_known_nodes", topology.members().size());
        fields.put("cluster_size", topology.voterCount());
        fields.put("cluster_current_epoch", topology.currentEpoch());
        fields.put("cluster_my_epoch", topology.myself().epoch());
        addPacketCounts(fields, "sent", node.traffic()::sent);
        addPacketCounts(fields, "received", node.traffic()::received);
        fields.put("total_cluster_links_buffer_limit_exceeded", node.traffic().linksOverLimit());
        moves.addInfo(fields);
        StringBuilder text = new StringBuilder();
        fields.forEach(
                (name, value) -> text.append(name).append(':').append(value).append("\r\n"));
        reply.verbatim("txt", text.toString());
    }

    private int slotsOfOwners(Health health) {
        return topology.members().stream()
                .filter(member -> member.health() == health)
                .mapToInt(member -> member.slots().size())
                .sum();
    }

    private static void addPacketCounts(Map<String, Object> fields, String way, ToLongFunction<PacketType> count) {
        long total = 0;
        for (PacketType type : PacketType.values()) {
            total += count.applyAsLong(type);
            if (count.applyAsLong(type) > 0) {
                fields.put("cluster_stats_messages_" + type.label + "_" + way, count.applyAsLong(type));
            }
        }
        fields.put("cluster_stats_messages_" + way, total);
    }

    void nodes() {
        StringBuilder text = new StringBuilder();
        topology.members().forEach(member -> text.append(line(member)).append('\n'));
        reply.verbatim("txt", text.toString());
    }

    void replicas() {
        Member primary = Operands.member(node, call.args(), 2);
        require(!primary.isReplica(), "ERR The specified node is not a master");
        reply.array(primary.replicas().size());
        primary.replicas().forEach(replica -> reply.bulk(line(replica)));
    }

    private String line(Member member) {
        return NodesFile.describe(topology, member, endpoints.tls);
    }

    void failureReports() {
        reply.integer(node.countFailureReports(Operands.member(node, call.args(), 2)));
    }

    void slots() {
        record Range(int last, Member owner) {}
        Map<Integer, Range> ranges = new TreeMap<>();
        for (Member member : topology.members()) {
            for (int range = 0; range < member.slots().rangeCount(); range++) {
                ranges.put(member.slots().first(range), new Range(member.slots().last(range), member));
            }
        }
        reply.array(ranges.size());
        ranges.forEach((first, range) -> {
            // A replica with no data yet would answer reads wrongly.
            List<Member> replicas = range.owner.replicas().stream()
                    .filter(replica -> replica.health() != Health.FAILED && offsetOf(replica) != 0)
                    .toList();
            reply.array(3L + replicas.size());
            reply.integer(first);
            reply.integer(range.last);
            slotServer(range.owner);
            replicas.forEach(this::slotServer);
        });
    }

    private void slotServer(Member member) {
        String host = endpoints.host(Routing.Destination.of(member));
        reply.array(4);
        if (host == null) {
            reply.nil();
        } else {
            reply.bulk(host);
        }
        reply.integer(member.contact().port(endpoints.tls));
        reply.bulk(member.id());
        Map<String, Object> otherNames = new LinkedHashMap<>();
        if (!endpoints.type.equals("ip")) {
            otherNames.put("ip", member.contact().ip());
        }
        if (!endpoints.type.equals("hostname") && !member.hostname().isEmpty()) {
            otherNames.put("hostname", member.hostname());
        }
        map(otherNames);
    }

    void shards() {
        Map<String, List<Member>> shards = new LinkedHashMap<>();
        topology.members().stream()
                .filter(member -> !member.isInHandshake())
                .forEach(member -> shards.computeIfAbsent(member.shardId(), _ -> new ArrayList<>())
                        .add(member));
        reply.array(shards.size());
        for (List<Member> shard : shards.values()) {
            SlotSet slots = shard.stream().map(Member::slots).reduce(SlotSet.NONE, SlotSet::plus);
            reply.map(2);
            reply.bulk("slots");
            reply.array(2L * slots.rangeCount());
            for (int range = 0; range < slots.rangeCount(); range++) {
                reply.integer(slots.first(range));
                reply.integer(slots.last(range));
            }
            reply.bulk("nodes");
            reply.array(shard.size());
            shard.forEach(this::shardMember);
        }
    }

    private void shardMember(Member member) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("id", member.id());
        if (member.contact().tcpPort() != 0) {
            fields.put("port", member.contact().tcpPort());
        }
        if (member.contact().tlsPort() != 0) {
            fields.put("tls-port", member.contact().tlsPort());
        }
        fields.put("ip", member.contact().ip());
        fields.put("endpoint", Objects.requireNonNullElse(endpoints.host(Routing.Destination.of(member)), ""));
        if (!member.hostname().isEmpty()) {
            fields.put("hostname", member.hostname());
        }
        long offset = offsetOf(member);
        fields.put("role", member.isReplica() ? "replica" : "master");
        fields.put("replication-offset", offset);
        boolean empty = member.isReplica() && offset == 0;
        fields.put("health", member.health() == Health.FAILED ? "fail" : empty ? "loading" : "online");
        map(fields);
    }

    void links() {
        int opened = reply.open();
        int count = 0;
        for (Member member : topology.members()) {
            for (String direction : List.of("to", "from")) {
                Link link = node.link(member, direction.equals("from"));
                if (link != null) {
                    count++;
                    link(link, direction, member);
                }
            }
        }
        reply.closeArray(opened, count);
    }

    private void link(Link link, String direction, Member member) {
        long unsent = link.unsentBytes();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("direction", direction);
        fields.put("node", member.id());
        fields.put("create-time", link.createdAt());
        fields.put("events", unsent > 0 ? "rw" : "r");
        fields.put("send-buffer-allocated", unsent);
        fields.put("send-buffer-used", unsent);
        map(fields);
    }

    private long offsetOf(Member member) {
        return topology.isMe(member) ? Replication.of(call.server()).offset() : member.replicationOffset();
    }

    private void map(Map<String, Object> fields) {
        reply.map(fields.size());
        fields.forEach((name, value) -> {
            reply.bulk(name);
            if (value instanceof Number number) {
                reply.integer(number.longValue());
            } else {
                reply.bulk(value.toString());
            }
        });
    }
}
